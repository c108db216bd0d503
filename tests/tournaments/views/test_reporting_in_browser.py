"""What a player ticks or types for a report outlasts the opponent's, and old refusals go."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import choose_score
from tests.support.factories import finish_round, make_event, make_user, owner_of, start_round
from tournaments.actions.reports import report_result
from tournaments.actions.results import enter_result
from tournaments.scores import Score

pytestmark = pytest.mark.browser


@pytest.fixture
def duel(transactional_db):
    event = make_event(players=[make_user("Ada"), make_user("Basile")], rounds=2)
    match = start_round(event).matches.get()
    return event, match, *(entry.players.get().user for entry in match.entries)


def test_the_drop_and_the_drawn_games_outlast_the_opponents_report(duel, visit):
    event, match, first, second = duel
    page = visit(f"/events/{event.slug}/seat/", first, phone=True)
    expect(page.locator("html")).to_have_attribute("data-socket", "open")
    choose_score(page, page.locator("[name=choice][value='1-0']"))
    page.get_by_label("Drawn games").fill("1")
    page.get_by_label("I drop from the event").check()
    report_result(second, match, Score.of([0, 2]))
    expect(page.get_by_role("button", name="Confirm")).to_be_visible()
    expect(page.get_by_label("I drop from the event")).to_be_checked()
    page.get_by_label("Drawn games").press("Enter")
    expect(page.get_by_text("The reports disagree")).to_be_visible()
    own = match.reports.get(entered_by=first)
    assert (str(own), own.entry.status) == ("1–0–1", "dropped")
    expect(page.get_by_label("I drop from the event")).to_have_count(0)


def test_a_refusal_goes_once_the_table_has_its_result(duel, visit):
    event, match, first, _second = duel
    page = visit(f"/events/{event.slug}/seat/", first, phone=True)
    choose_score(page, page.locator("[name=choice][value='2-0']"))
    page.locator("#report [name=seen_version]").evaluate("field => field.value = 9")
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.get_by_text("Report again.")).to_be_visible()
    enter_result(owner_of(event), match, Score.of([2, 0]))
    expect(page.get_by_text("Report again.")).to_have_count(0)


def test_the_results_page_follows_a_new_round(duel, visit):
    event, match, *_players = duel
    page = visit(f"/events/{event.slug}/results/", owner_of(event))
    expect(page.locator("html")).to_have_attribute("data-socket", "open")
    finish_round(match.round)
    start_round(event)
    expect(page.get_by_text("Table in round 2")).to_be_visible()
    page.keyboard.type("1\n1\n")
    expect(page.get_by_text("Round 2, table 1:")).to_be_visible()
    page.keyboard.type("1\n4\n")
    expect(page.get_by_text("this table already has")).to_be_visible()
    assert str(event.rounds.get(number=2).matches.get().result) == "2–0"
