import json
import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from accounts.actions.people import issue_setup_link
from decklists.actions.catalogues import import_cards
from tests.support.browser import choose_score
from tests.support.factories import PASSWORD
from tournaments.models import Event

pytestmark = pytest.mark.browser


def click(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).first.click()


def create_event(visit):
    page = visit(issue_setup_link())
    page.get_by_label("Name").fill("Owner")
    page.get_by_label("Email").fill("owner@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Your shop or club").fill("The Shop")
    click(page, "Create my account")
    click(page, "New event")
    page.get_by_label("Name", exact=True).fill("Friday Modern")
    page.get_by_label("Game and format").select_option("magic:modern")
    page.get_by_text("Rounds, clock and cut").click()
    page.get_by_label("Swiss rounds").fill("2")
    page.get_by_role("spinbutton", name="Cut").fill("4")
    click(page, "Create the event")
    click(page, "Publish the event")
    expect(page.get_by_role("heading", name="Registration")).to_be_visible()
    return page


def sign_up_and_register(visit, event, name, email):
    page = visit(f"/accounts/signup/?next={event.get_absolute_url()}", phone=True, language="fr")
    page.get_by_label("Nom").fill(name)
    page.locator("[name=email]").fill(email)
    page.locator("[name=password1]").fill(PASSWORD)
    click(page, "Créer mon compte")
    click(page, "S’inscrire")
    expect(page.locator("#seat")).to_contain_text("En attente de la ronde 1")
    return page


def submit_a_real_list(page, event, shared):
    """With one card too many at first, which shows at once with its line and its rule."""
    import_cards(event.game, [shared / "data/magic/cards/composite-AtomicCards-2026-05-08.json.gz"])
    real = json.loads((shared / "data/magic/decks/modern.jsonl").read_text(encoding="utf-8").splitlines()[0])
    Event.objects.update(starts_at=datetime.fromisoformat(real["date"]).replace(hour=12, tzinfo=UTC))
    click(page, "Déposer ma liste")
    page.get_by_label("Collez ou saisissez").fill(f"5 Foudre\n{real['text']}")
    expect(page.locator("#verdict .notice.error")).to_contain_text(re.compile(r"Ligne 1\s+Foudre.*100\.2a", re.S))
    page.get_by_label("Collez ou saisissez").fill(real["text"])
    click(page, "Déposer la liste")
    expect(page.locator("#my-list .badge")).to_have_text("Légale")
    click(page, "Ma table")


def publish(page, number):
    click(page, "Control")
    click(page, f"Pair round {number}")
    click(page, f"Publish round {number}")
    expect(page.get_by_text(f"Round {number} is published.")).to_be_visible()


def type_results(page, event, winner):
    """Every table at full speed: its number, then three keystrokes."""
    click(page, "Results")
    expect(page.locator("#table")).to_be_focused()
    for match in event.rounds.published().last().matches.outstanding():
        page.keyboard.type(f"{match.table}\n{4 if match.entries[1].name == winner else 1}\n")
    expect(page.get_by_text("Every result is in")).to_be_visible()


def test_an_event_runs_from_registration_to_champion(visit, shared):
    staff = create_event(visit)
    event = Event.objects.get()
    zoe = sign_up_and_register(visit, event, "Zoé", "zoe@example.org")
    malo = sign_up_and_register(visit, event, "Malo", "malo@example.org")
    submit_a_real_list(zoe, event, shared)
    click(staff, "Add players")
    staff.get_by_label("Names").fill("P1\nP2\nP3\nP4")
    click(staff, "Add")
    expect(staff.get_by_text("4 players added.")).to_be_visible()

    for number in (1, 2):
        publish(staff, number)
        expect(zoe.locator("#seat")).to_contain_text(re.compile(rf"Ronde {number}\s+Table \d\s+contre.*50:00", re.S))
        expect(zoe.locator("#seat .clock")).to_be_in_viewport()
        type_results(staff, event, "Zoé")
    click(staff, "Next step")
    click(staff, "Review the cut")
    click(staff, "Confirm the cut")
    publish(staff, 3)
    type_results(staff, event, "Zoé")
    publish(staff, 4)

    expect(zoe.locator("#seat")).to_contain_text("Ronde 4")
    choose_score(zoe, zoe.get_by_label("Zoé gagne 2–1"))
    click(zoe, "Envoyer")
    if event.rounds.published().last().seats.filter(entry__name="Malo").exists():
        click(malo, "Confirmer")
    else:
        click(staff, "Accept 1 unconfirmed report")
    click(staff, "Finish the event")

    expect(staff.locator(".hero")).to_contain_text(re.compile(r"Champion\s+Zoé"))
    click(malo, "Tableau")
    expect(malo.locator(".bracket .won").last).to_contain_text("Zoé")
