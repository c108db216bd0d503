"""A shop's week, in French and on phones."""

from decimal import Decimal

import pytest
from playwright.sync_api import expect

from accounts.actions.organisations import create_organisation
from tests.support.api import Api
from tests.support.factories import make_user, play_round
from tests.support.stripe import KEY
from tournaments.actions.events import finish_event

pytestmark = pytest.mark.browser

FEE, PRIZE = Decimal("7.10"), Decimal("10.50")
RULES = "J’accepte le règlement de la boutique"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def set_up_fridays(till, shop):
    till.goto(f"{shop.get_absolute_url()}money/stripe/")
    till.get_by_label("Clé secrète de Stripe").fill(KEY)
    press(till, "Enregistrer")
    expect(till.get_by_text("clé de test")).to_be_visible()

    till.goto("/events/new/")
    for name, value in {"name": "Modern du vendredi", "starts_at": "2100-03-05T19:00", "venue": "À l’étage"}.items():
        till.locator(f"[name={name}]").fill(value)
    till.get_by_label("Jeu et format").select_option("magic:modern")
    press(till, "Créer le tournoi")
    home = shop.events.get().get_absolute_url()

    till.goto(f"{home}settings/registration/")
    till.locator("[name=entry_fee]").fill(str(FEE))
    till.get_by_label("Les joueurs doivent payer en ligne").check()
    press(till, "Enregistrer")
    follow(till, "Questions posées à l’inscription")
    for label, kind, choices in (
        ("Taille du t-shirt", "choice", "S\nM"),
        ("Date de naissance", "date", ""),
        (RULES, "checkbox", ""),
    ):
        till.get_by_label("Question", exact=True).fill(label)
        till.get_by_label("Type de réponse").select_option(kind)
        till.get_by_label("Choix", exact=True).fill(choices)
        till.get_by_label("Les joueurs doivent répondre").set_checked(kind != "date")
        press(till, "Ajouter la question")
    till.goto(f"{home}settings/prizes/")
    till.get_by_label("Ou pour ce nombre de victoires").fill("1")
    till.get_by_label("Montant pour chacun").fill("10,50")
    press(till, "Ajouter le lot")

    follow(till, "Répéter le tournoi")
    till.get_by_label("Jusqu’au").fill("2100-03-12")
    for button in ("Voir les dates", "Créer ces dates", "Publier toutes les dates"):
        press(till, button)
    return shop.events.order_by("starts_at")


def sign_up(phone, week, public_name):
    phone.goto("/")
    phone.get_by_role("link", name="Modern du vendredi").and_(
        phone.locator(f"[href='{week.get_absolute_url()}']")
    ).first.click()
    follow(phone, "S’inscrire")
    phone.get_by_label("Nom public").fill(public_name)
    phone.get_by_label("Taille du t-shirt").select_option("M")
    phone.get_by_label("Date de naissance").fill("2004-03-04")
    phone.get_by_label(RULES).check()
    press(phone, "S’inscrire")
    expect(phone.locator("#confirmation")).to_contain_text(f"Vendredi {week.starts_on.day} mars 2100 à 19 h")
    expect(phone.locator("#confirmation")).to_contain_text("À l’étage")


def test_a_weekly_paid_event_from_its_announcement_to_the_next_weeks_takings(visit, stripe):
    owner, malo, ada = (make_user(name, language="fr") for name in ("Owner", "Malo Le Goff", "Ada King"))
    shop = create_organisation(owner, "La Boutique")
    till, malos, adas = (visit("/profile/", user, phone=True, language="fr") for user in (owner, malo, ada))
    first, second = set_up_fridays(till, shop)
    home = first.get_absolute_url()

    sign_up(malos, first, "Malo")
    expect(malos.locator("#seat-extras")).to_contain_text("pour garder votre place")
    press(malos, "Payer en ligne")
    press(malos, "Pay")
    expect(malos.get_by_text("Paiement · En ligne")).to_be_visible()
    malos.goto(f"{home}seat/")
    press(malos, "Quitter le tournoi")
    expect(malos.locator("#seat-extras")).to_contain_text("7,10\u00a0€ à rembourser")
    assert stripe.kept() == FEE * 100
    till.goto(f"{home}money/1/")
    press(till, "Rembourser par Stripe")
    expect(till.get_by_text("Remboursement · En ligne")).to_be_visible()
    assert stripe.kept() == 0

    sign_up(adas, first, "Ada")
    till.goto(f"{home}desk/")
    till.locator("#walk-ins [name=names]").fill("Basile\nChloé\nDenis")
    press(till, "Ajouter")
    till.locator(".entries > li", has_text="Ada King").get_by_role("link", name="à payer").click()
    till.locator("#pay").get_by_label("Montant").fill("5")
    press(till, "Enregistrer le paiement")
    till.goto(f"{home}money/")
    for name in ("Ada", "Basile", "Chloé"):
        till.get_by_label(name).check()
    till.get_by_label("Moyen de paiement").select_option("card")
    press(till, "Marquer les inscriptions cochées comme payées")
    expect(till.get_by_role("row", name="Espèces")).to_contain_text("5\u00a0€")
    expect(till.get_by_role("row", name="Carte bancaire")).to_contain_text("16,30\u00a0€")

    play_round(first)
    finish_event(owner, first)
    till.goto(f"{home}payouts/")
    till.locator("#payouts form", has_text="Ada").get_by_role("button", name="Remettre").click()
    expect(till.locator("#payouts form", has_text="Ada")).to_contain_text("Remis")

    sign_up(adas, second, "Ada")
    follow(adas, "Paiements et reçu")
    press(adas, "Payer avec mon avoir")
    expect(adas.get_by_text("Paiement enregistré.")).to_be_visible()

    # Three of the four who played have paid, and Malo got his fee back.
    takings = [Api(owner).get(f"events/{week.slug}/takings/") for week in (first, second)]
    totals = [[Decimal(each[name]) for name in ("paid", "due", "to_refund")] for each in takings]
    assert totals == [[3 * FEE, FEE, 0], [FEE, 0, 0]]
    till.goto(f"{second.get_absolute_url()}money/")
    expect(till.get_by_role("row", name="Avoir")).to_contain_text("7,10\u00a0€")
    till.goto(f"{shop.get_absolute_url()}money/")
    follow(till, "Ada")
    expect(till.locator("#credit")).to_have_text(f"{PRIZE - FEE}\u00a0€".replace(".", ","))
