import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from judging.queries.penalties import effects_of
from tests.support.judging import give_lists, open_hall

pytestmark = pytest.mark.browser


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_a_call_to_a_rescinded_game_loss(visit):
    hall = open_hall(players=2)
    offender, slug = hall.players[0], hall.event.slug
    hall.give(0, "2.5")
    hall.give(0, "2.5")
    player = visit(reverse("tournaments:seat", args=[slug]), offender.user, phone=True)
    judge = visit(reverse("judging:floor", args=[slug]), hall.judge, phone=True)

    player.get_by_label("Your question").fill("I drew too early")
    player.get_by_role("button", name="Call a judge").click()
    expect(player.get_by_text("A judge has been called.")).to_be_visible()
    player.evaluate("window.neverReloaded = true")
    expect(judge.get_by_text("I drew too early")).to_be_visible()
    expect(judge.get_by_role("link", name="1 table is calling a judge")).to_be_visible()

    # Four taps, from the table to the recorded penalty.
    judge.get_by_role("button", name="Take this call").click()
    expect(player.get_by_text("judge is coming to your table.")).to_be_visible()
    judge.locator("a.tap", has_text=offender.name).click()
    expect(judge.locator("#earlier .tap")).to_have_count(2)
    judge.get_by_label("Find an infraction").fill("RULE viol")
    expect(judge.locator("[data-infractions] .tap:visible")).to_have_count(1)
    judge.get_by_role("link", name="2.5 Game Rule Violation").click()
    expect(judge.get_by_text("Warning no. 3 for Game Rule Violation today")).to_be_visible()
    assert fits(judge)
    judge.get_by_role("button", name="Record the penalty").click()

    judge.get_by_label("Extension, in minutes").fill("4")
    judge.get_by_role("button", name="Close the call").click()
    expect(judge.get_by_text("No table is calling.")).to_be_visible()
    for words in ("+4 min", "Game Loss", "Upgraded as a repeat offence", f"{offender.name} chooses who starts"):
        expect(player.get_by_text(words)).to_be_visible()
    assert (effects_of(hall.match).wins, fits(player)) == ((0, 1), True)

    head_judge = visit(reverse("judging:penalties", args=[slug]), hall.head_judge, phone=True)
    head_judge.get_by_role("link", name="Game Loss").click()
    head_judge.get_by_label("Reason for rescinding").fill("The first warning was somebody else’s")
    head_judge.get_by_role("button", name="Rescind the penalty").click()
    expect(player.get_by_text("Rescinded")).to_be_visible()
    expect(player.get_by_text("chooses who starts")).to_have_count(0)
    assert (effects_of(hall.match).wins, player.evaluate("window.neverReloaded")) == ((0, 0), True)


def test_a_deck_check_in_french(visit):
    hall = open_hall(players=2)
    give_lists(hall)
    page = visit(reverse("judging:deck_checks", args=[hall.event.slug]), hall.judge, phone=True, language="fr")
    page.get_by_role("button", name="Tirer une table au hasard").click()
    with page.expect_response("**/tick/"):
        page.get_by_role("checkbox", name="Forest").check()
    page.get_by_text("En cours de match").click()
    page.get_by_label("Dans le deck").fill("2 Araignée")
    page.get_by_label("Absentes du deck").fill("2 Grand Ours")
    page.get_by_role("button", name="Appliquer la règle").click()
    expect(page.get_by_text("Ce deck respecte la règle de la réserve.")).to_be_visible()
    expect(page.locator("output")).to_have_text("52")
    assert fits(page)
    minutes = page.get_by_label("Temps supplémentaire")
    offered = int(minutes.input_value())
    page.evaluate("{ const now = Date.now; Date.now = () => now() + 20 * 60_000 }")
    expect(minutes).to_have_value(re.compile(f"^({offered + 20}|{offered + 21})$"))
    for _deck in range(2):
        page.get_by_label("Rien à signaler").check()
        with page.expect_navigation():
            page.get_by_role("button", name="Terminer ce deck").click()
    expect(page.get_by_text("2 sur 2")).to_be_visible()
    granted = sum(check.extension_minutes for check in hall.event.deck_checks.all())
    assert (hall.match.extension.seconds, granted > 23) == (granted * 60, True)
