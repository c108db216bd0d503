import pytest
from playwright.sync_api import expect

from tests.support.directory import next_event, walk_in
from tests.support.factories import make_event, make_user, owner_of, play_round
from tests.support.money import give_credit
from tournaments.actions.events import finish_event

pytestmark = pytest.mark.browser


def test_a_shop_finds_its_regulars_merges_two_and_bars_one(visit, settings):
    settings.MAIL_SERVER = "mail.test"
    emma = make_user("Emma Dupont", language="fr")
    first = make_event(make_user("Owner", language="fr"), players=[emma], rounds=1, cut=0)
    alex, owner = walk_in(first, "Alex Roy"), owner_of(first)
    play_round(first)
    finish_event(owner, first)
    give_credit(walk_in(next_event(first), "Emma D.").entry, 12)
    tonight = next_event(first, name="Ce soir")

    desk = visit(f"{tonight.get_absolute_url()}desk/", owner, phone=True, language="fr")
    desk.locator("#find input[name=q]").fill("dupont")
    expect(desk.locator("#known-players")).to_contain_text("1 tournoi")
    desk.locator("#known-players").get_by_role("button", name="Ajouter", exact=True).click()
    desk.locator("#walk-ins textarea").fill("alex roy\nRoy Alex")
    desk.locator("#walk-ins").get_by_role("button", name="Ajouter").click()
    expect(desk.get_by_text("Rattachés à d’anciens joueurs")).to_contain_text("alex roy")
    desk.get_by_role("link", name="Qui est qui").click()
    desk.locator("form", has_text="Reconnu au nom seul").get_by_role("button", name="C’est quelqu’un d’autre").click()
    expect(desk.get_by_text("Reconnu au nom seul")).to_have_count(0)
    assert (alex.profile.players.count(), emma.players.count()) == (1, 2)

    desk.goto(f"{first.organisation.get_absolute_url()}players/")
    desk.get_by_role("link", name="Doublons probables").click()
    desk.locator("form", has_text="Emma D.").get_by_role("button", name="Fusionner sous ce nom").click()
    expect(desk.locator("section", has_text="Avoir")).to_contain_text("12\u00a0€")
    desk.get_by_label("Note", exact=False).fill("Gauchère")
    desk.get_by_role("button", name="Ajouter la note").click()
    desk.locator("summary", has_text="Exclure").click()
    desk.locator("input[name=reason]").fill("Impayés")
    desk.get_by_role("button", name="Exclure ce joueur").click()
    expect(desk.locator("form.notice")).to_contain_text("Impayés")
    desk.get_by_role("button", name="Annuler la fusion").click()
    expect(desk.get_by_role("heading", name="Emma D.")).to_be_visible()
    expect(desk.locator("section", has_text="Avoir")).to_contain_text("12\u00a0€")

    desk.goto(f"{tonight.get_absolute_url()}desk/mail/")
    phone = visit("/profile/history/", emma, phone=True, language="fr")
    expect(phone.locator("#opponents")).to_contain_text("1–0–0")
