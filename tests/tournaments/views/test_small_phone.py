"""A player on a small phone with a poor connection."""

import gzip

import pytest
from playwright.sync_api import expect

from tests.support.factories import make_event, make_user, start_round

pytestmark = [pytest.mark.browser, pytest.mark.once]
SMALL_PHONE = {"width": 320, "height": 568}
MOST_BYTES = 100_000
NAMES = ("Éloïse de La Tour", "Jean-Baptiste Delacroix", "Marie-Charlotte Dupont", "Alexandrine Rousseau")


def seated(format_key):
    users = [make_user(name) for name in NAMES]
    event = make_event(players=users, format_key=format_key, name="Soirée du vendredi à la boutique")
    return users[0], event, start_round(event)


@pytest.mark.parametrize("format_key", ["modern", "commander"])
def test_table_opponents_and_clock_are_one_tap_away_and_need_no_scrolling(visit, format_key):
    user, _, _ = seated(format_key)
    page = visit("/", user, language="fr")
    page.set_viewport_size(SMALL_PHONE)
    page.goto(page.request.get("/manifest.webmanifest").json()["start_url"])
    link = page.get_by_role("link", name="Ma table")
    expect(link).to_be_in_viewport(ratio=1)
    link.click()
    expect(page.locator("#seat .clock")).to_be_visible()
    expect(page.locator("#seat")).to_be_in_viewport(ratio=1)


def test_a_drawn_pod_is_reported_without_javascript(visit):
    user, event, round_ = seated("commander")
    page = visit(f"/events/{event.slug}/seat/", user, phone=True, java_script_enabled=False)
    eliminated = page.get_by_role("checkbox", name=NAMES[1])
    page.get_by_role("radio", name=f"{NAMES[0]} wins").check()
    expect(eliminated).to_be_hidden()
    page.get_by_role("radio", name="Draw", exact=True).check()
    eliminated.check()
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.get_by_text("You reported “Draw between")).to_be_visible()
    match = round_.matches.get()
    assert [match.entries[seat].name for seat in match.reports.get().score.out_of_draw] == [NAMES[1]]


def test_player_pages_are_light_on_a_first_visit(visit):
    user, event, _ = seated("modern")
    page = visit("/offline/", user, phone=True, language="fr", service_workers="block")
    replies = []
    page.on("response", lambda reply: replies.append(reply.url))
    of_event = ("", "seat/", "seat/matches/", "pairings/", "standings/", "my-list/")
    weights = {}
    for path in ("/", "/join/", "/decks/check/", *(f"/events/{event.slug}/{each}" for each in of_event)):
        replies.clear()
        assert page.goto(path).status == 200
        assert any(url.endswith(".css") for url in replies)
        weights[path] = sum(len(gzip.compress(page.request.get(url).body())) for url in set(replies))
    assert max(weights.values()) < MOST_BYTES, weights
