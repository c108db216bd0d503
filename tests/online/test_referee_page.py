"""Refereed games in Chromium, played through the page alone."""

from random import Random
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from decklists.actions.catalogues import import_cards
from engine.referee.flow import decider
from online.actions.practice import open_practice
from tests.support.factories import make_user, owner_of
from tests.support.online import begin, make_remote_event, state_of, users_of
from tests.support.processes import serving
from tests.support.refereed import ALTERED, TRAIL, UNIQUE, add_altered_cards, make_refereed_event, reach_first_move
from tests.support.table_page import choose, press

MOST_DECISIONS = 400
DOUBLE_TAP_MS = 400
YOUR_GO = "#question [data-question], #controls [data-move], .outcome"
CUT_CAPTIONS = """[...document.querySelectorAll('.captioned .zone-name')]
    .filter((name) => name.scrollHeight > name.clientHeight + 1).map((name) => name.textContent)"""


def version_of(page):
    return int(page.locator("#table").get_attribute("data-version"))


def decide(page, chance, touch=False):
    """Make one move or answer with what the page offers, playing a card whenever one is lit."""
    version = version_of(page)

    def hit(locator):
        target = locator.nth(chance.randrange(locator.count()))
        spot = {"position": {"x": 8, "y": 14}} if "piece" in (target.get_attribute("class") or "") else {}
        if touch and not spot:
            # Sooner after another tap, it would be half of a double tap, which the table's buttons ignore.
            page.wait_for_timeout(DOUBLE_TAP_MS)
        (target.tap if touch else target.click)(**spot)

    lit, confirm = page.locator('.piece.lit:not([aria-pressed="true"])'), page.locator("#confirm")
    if not page.locator("[data-question]").count():
        if page.locator('[data-zone^="hand"] .lit, [data-zone^="reserve"] .lit').count():
            hit(lit)
            page.wait_for_selector("#question [data-move]")
        hit(page.locator("#question [data-move]" if page.locator("[data-chosen]").count() else "#controls [data-move]"))
    elif not confirm.count():
        buttons = page.locator('#question [data-key^="option"]')
        hit(buttons if buttons.count() else page.locator(".piece.lit, #decline").first)
    else:
        while confirm.is_disabled():
            hit(lit if lit.count() else page.locator('#question [aria-pressed="false"]'))
            page.wait_for_timeout(120 if touch else 10)
        hit(confirm)
    page.wait_for_function(f"() => Number(document.querySelector('#table').dataset.version) > {version}")


@pytest.mark.once
def test_the_bot_is_played_to_the_end_on_a_phone_in_french(visit):
    add_altered_cards()
    ada = make_user("Ada")
    room = open_practice(ada, "altered", "standard", TRAIL, bot=True)
    page, chance = visit(f"/rooms/{room.key}/table/", ada, phone=True, language="fr", has_touch=True), Random(1)
    for _ in range(MOST_DECISIONS):
        page.wait_for_selector(YOUR_GO)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert page.evaluate(CUT_CAPTIONS) == []
        if page.locator(".outcome").count():
            break
        decide(page, chance, touch=True)
    expect(page.locator(".outcome")).to_contain_text("Partie gagnée par")
    expect(page.locator('#log [data-kind="error"]')).to_have_count(0)


@pytest.mark.once
def test_two_browsers_play_starter_decks_into_the_standings_across_a_killed_server(visit, env, shared, tmp_path):
    import_cards(ALTERED, [shared / "data" / "altered" / "cards"])
    lists = [path.read_text(encoding="utf-8") for path in sorted((shared / "data/altered/presets").iterdir())[:2]]
    event = make_remote_event(lists=lists, game="altered", format_key="standard", rounds=1)
    room, chance = begin(event.rooms.get()), Random(1)

    def play_until(is_done):
        for _ in range(MOST_DECISIONS):
            state = state_of(room)
            for page in pages:
                page.wait_for_selector(f'#table[data-version="{state.version}"]', timeout=60_000)
            if is_done(state):
                return
            decide(pages[decider(state)], chance)
        pytest.fail("The game went on too long.")

    with serving(env, tmp_path / "log") as (server, url):
        pages = [visit(f"{url}/rooms/{room.key}/table/", user) for user in users_of(room)]
        play_until(lambda state: state.turn > 1 and state.pause)
        server.kill()
        expect(pages[0].locator("#link")).to_be_visible()
    with serving(env, tmp_path / "log", port=urlsplit(url).port):
        for page in pages:
            expect(page.locator("#link")).to_be_hidden()
        play_until(lambda state: state.outcome)
        winner = users_of(room)[state_of(room).outcome["winner"]]
        expect(pages[0].locator(".outcome")).to_contain_text(f"Game won by {winner.name}")
        pages[0].goto(f"{url}/events/{event.slug}/standings/")
        expect(pages[0].locator("tbody tr").first).to_contain_text(winner.name)
        expect(pages[0].locator("tbody tr").first).to_contain_text("1–0")
    assert room.game.refereed
    assert not event.log.filter(change="table.referee_failed").exists()


def test_players_agree_on_a_correction_and_a_judge_asks_what_happens_if(visit):
    room = reach_first_move(begin(make_refereed_event().rooms.get()))
    seat, path = decider(state_of(room)), f"/rooms/{room.key}/table/"
    mover, other = (visit(path, users_of(room)[each]) for each in (seat, 1 - seat))
    press(mover, "Game")
    expect(mover.get_by_role("menu")).to_have_css("position", "fixed")
    assert mover.get_by_role("menu").bounding_box()["height"] < 400
    choose(mover, "Correct by hand", "A card…")
    mover.locator(f'[data-zone="hand.{seat}"] .piece').first.click()
    choose(mover, "Move to", f"Reserve ({users_of(room)[seat].name})")
    expect(other.locator("#question")).to_contain_text("proposes a correction: a card goes from Hand")
    press(other, "Accept")
    expect(other.locator(f'[data-zone="reserve.{seat}"] .piece')).to_have_count(1)

    judge = visit(path, owner_of(room.event))
    press(judge, "Judge")
    choose(judge, "See hidden zones")
    judge.goto(judge.get_by_role("link", name="What happens if?").get_attribute("href"))
    hand = judge.get_by_role("region", name=users_of(room)[seat].name).get_by_role("group", name="Hand")
    hand.get_by_role("button", name="Add a card").click()
    judge.keyboard.type("Demo Heron")
    press(judge, "+ Play")
    judge.keyboard.type("Demo Heron")
    press(judge, "Show what can happen")
    expect(judge.locator(".outcome").first).to_contain_text("Demo Heron (1 Boost)")

    expect(judge.locator("#position-editor")).not_to_contain_text("JSON")
    judge.get_by_role("group", name="Terrain Markers").get_by_role("button", name="Add").click()
    judge.get_by_role("combobox", name="Region").select_option(label="Region 1")
    judge.get_by_role("combobox", name="Terrain").select_option(label="Water")
    judge.get_by_text("Terrains, from the Hero’s end").click()
    judge.get_by_role("group", name="Region 8").get_by_label("Water").uncheck()
    uniques = judge.get_by_role("group", name="Uniques")
    uniques.get_by_role("button", name="Add").click()
    judge.keyboard.type(UNIQUE)
    uniques.get_by_label("Name").fill("Lone Lynx")
    uniques.get_by_label("Text, in English").fill("{J} I gain 3 boosts.")
    hand.get_by_role("button", name="Add a card").click()
    judge.keyboard.type(UNIQUE)
    judge.get_by_role("combobox", name="Play", exact=True).fill(UNIQUE)
    press(judge, "Show what can happen")
    expect(judge.locator(".outcome").first).to_contain_text("Lone Lynx (3 Boost")
    expect(judge.locator(".outcome").first.locator("dt").last).to_have_text("Forest and Mountain")
    expect(judge.locator(".outcome").first.get_by_text("Water", exact=True)).to_be_visible()
