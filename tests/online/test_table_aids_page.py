"""The aids as players use them in Chromium, on a laptop's screen."""

import json
from dataclasses import replace
from datetime import date

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from engine.cards.catalogue import MemoryCatalogue
from engine.decks.verdict import judge
from engine.games import get_game
from engine.games.magic.table import oracle
from engine.table.dealing import seat_player
from engine.table.setup import Setup
from tests.engine.games.magic.test_table_aids import WOOD, creature
from tests.engine.games.wakfu.test_table_aids import ally
from tests.engine.table.tables import Sitting
from tests.support.online import set_position, state_of, users_of
from tests.support.table_page import Browsers, cards, choose, counter, zone

pytestmark = [pytest.mark.browser, pytest.mark.once]

LAPTOP = {"width": 1366, "height": 650}
COUNT_CLICKS = "window.clicks = 0; addEventListener('pointerdown', () => clicks++, true)"
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("#table *")]
  .filter((e) => e.checkVisibility() && [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim()))
  .map((e) => parseFloat(getComputedStyle(e).fontSize)))"""
MUTE_SOCKET = """
window.WebSocket = class extends WebSocket {
  send(frame) { if (!window.isCut) super.send(frame); }
};
"""


@pytest.fixture
def sit_at(visit, dealt):
    """`sit_at(game)` puts both players' browsers at a game that the test has prepared."""

    def sit(game, **options):
        set_position(dealt, game.state)
        pages = [
            visit(reverse("online:table", args=[dealt.key]), user, reduced_motion="reduce", **options)
            for user in users_of(dealt)
        ]
        for page in pages:
            page.set_viewport_size(LAPTOP)
            page.evaluate(COUNT_CLICKS)
        browsers = Browsers(pages)
        browsers.wait_for_deal()
        return browsers

    return sit


def real_game(shared, key, catalogue, text, format_key, day):
    game = get_game(key)
    cards = MemoryCatalogue(game.cards.read([shared / "data" / key / "cards" / catalogue]).cards)
    deck = judge(game.decks, text, game.decks.formats[format_key], cards, date.fromisoformat(day)).deck
    players = tuple(seat_player(game, name, seat, deck) for seat, name in enumerate(("Ada", "Basile")))
    return Sitting(Setup(key, format_key, "seed", players, chooser=0)).answer_all()


def bring(game, seat, to, wanted):
    """Take a card of the player's own list."""
    card = next(c for c in game.state.cards.values() if c.owner == seat and "deck" in c.zone and wanted(c.face))
    game.do(seat, "look", zone=card.zone)
    game.do(seat, "move", cards=[card.id], to=to if to in game.state.zones else f"{to}.{seat}", override=True)
    game.do(seat, "shuffle", zone=card.zone)
    return next(moved.id for moved in game.state.cards.values() if moved.serial == card.serial)


def use(browsers, seat, card, word):
    with browsers.acting(seat) as page:
        page.locator(f'.quick[data-for="{card}"]').get_by_text(word).click()


def clicks(browsers):
    return sum(page.evaluate("clicks") for page in browsers.pages)


def play_magic_turn(browsers, land, new, attacker, blocker):
    use(browsers, 0, land, "Play")
    use(browsers, 0, new, "Play")
    browsers.press(1, "Let it resolve")
    use(browsers, 0, attacker, "Attack")
    browsers.press(0, "Confirm the attack")
    use(browsers, 1, blocker, "Block")
    browsers.press(1, "Confirm the blocks")
    browsers.press(0, "Deal the damage")
    browsers.press(0, "End turn")


def test_a_magic_turn_with_a_real_list_takes_nine_clicks(shared, sit_at, dealt):
    lists = map(json.loads, (shared / "data/magic/decks/pauper.jsonl").read_text(encoding="utf-8").splitlines())
    real = next(real for real in lists if "Goblin Tomb Raider" in real["text"])
    game = real_game(shared, "magic", "composite-AtomicCards-2026-05-08.json.gz", real["text"], "pauper", real["date"])

    def is_basic(face):
        return "Basic" in oracle.read(face).types

    def is_cheap(face):
        return "Creature" in oracle.read(face).types and face.cost == "{R}"

    attacker, blocker = (bring(game, seat, "battlefield", is_cheap) for seat in (0, 1))
    game.pass_to(2)
    game.do(1, "tap", cards=[bring(game, 1, "lands", is_basic)])  # The opponent spent their mana on their own turn.
    game.pass_to(3)
    game.do(0, "move", cards=list(game.state.zones["hand.0"][:3]), to="discard.0")
    land, new = (bring(game, 0, "hand", wanted) for wanted in (is_basic, is_cheap))
    browsers = sit_at(game)
    play_magic_turn(browsers, land, new, attacker, blocker)
    state = state_of(dealt)
    assert (clicks(browsers), state.turn, [land.tapped for land in state.within("lands", 0)]) == (9, 4, [True])
    assert "deals" in browsers.pages[1].locator("#log").inner_text()


def test_a_riftbound_turn_with_a_real_list_takes_eight_clicks(shared, sit_at, dealt):
    text = (shared / "data/riftbound/decks/ornn-barcelona-rq-2026-08-23.txt").read_text(encoding="utf-8")
    game = real_game(shared, "riftbound", "gallery_flat_cards.json.gz", text, "standard", "2026-08-23")

    def is_cheap(face):
        return face.kind == "unit" and face.values["energy"] <= 3 and face.values["might"] > 0

    attacker, _ = bring(game, 0, "base", is_cheap), game.pass_to(2)
    bring(game, 1, "field1", is_cheap)
    game.pass_to(3)
    new = bring(game, 0, "hand", is_cheap)
    browsers = sit_at(game)
    use(browsers, 0, new, "Play")
    with browsers.acting(0) as page:
        page.locator(f'.quick[data-for="{attacker}"]').get_by_text("Move").click()
        page.get_by_role("menuitem").first.click()
    browsers.pass_priority(2)
    for label in ("Assign the damage", "End the combat", "End turn"):
        browsers.press(0, label)
    assert (clicks(browsers), state_of(dealt).turn) == (8, 4)
    assert "Killed" in page.locator("#log").inner_text()


def test_a_wakfu_combat_is_played_with_its_buttons_to_the_experience(sit_at, dealt):
    game = Sitting.begun("wakfu", "constructed")
    ours = [game.put(0, ally(force), "world") for force in (3, 2)]
    target, blocker = (game.put(1, ally(force, xp=force), "world") for force in (1, 2))
    game.pass_to(3)
    browsers = sit_at(game)
    first, second = browsers.pages
    with browsers.acting(0):
        first.locator(f'.quick[data-for="{ours[0]}"]').get_by_text("Attack").click()
        first.locator(f'[data-card="{target}"]').click(position={"x": 12, "y": 12})
    use(browsers, 0, ours[1], "Attack")
    browsers.press(0, "Confirm the attack")
    with browsers.acting(1):
        second.locator(f'.quick[data-for="{blocker}"]').get_by_text("Block").click()
        second.locator(f'[data-card="{ours[0]}"]').click(position={"x": 12, "y": 12})
    browsers.press(1, "Confirm the blocks")
    browsers.pass_priority(2)
    browsers.press(0, "Deal the damage")
    browsers.press(0, "End the combat")
    expect(counter(second, 0, "xp")).to_have_text("3")
    state = state_of(dealt)
    assert (state.phase, set(state.zones["discard.1"])) == ("main", {target, blocker})
    assert [state.cards[card].tapped for card in ours] == [True, True]


@pytest.fixture
def duel():
    """Turn 3 of a game of Magic with invented cards, and the cards that matter."""
    game = Sitting.begun("magic")
    ours = game.put(0, creature("3/3", name="Ram"), "battlefield")
    theirs = game.put(1, creature("2/2", name="Ewe"), "battlefield")
    for _ in range(3):
        game.put(0, WOOD, "lands")
    game.pass_to(3)
    return game, game.put(0, WOOD, "hand"), game.put(0, creature("1/1", name="Lamb"), "hand"), ours, theirs


def test_a_turn_can_be_read_and_followed_and_a_death_undone(sit_at, duel):
    game, _, new, ours, theirs = duel
    browsers = sit_at(game)
    first, second = browsers.pages
    expect(zone(first, "lands.0").locator(".copies")).to_have_text("×3")
    first.locator(f'[data-card="{new}"]').hover(position={"x": 12, "y": 12})
    expect(first.locator(".piece.paying")).to_have_count(2)
    use(browsers, 0, new, "Play")
    expect(second.locator("#zoom")).to_contain_text("Lamb")
    browsers.press(1, "Let it resolve")
    use(browsers, 0, ours, "Attack")
    browsers.press(0, "Confirm the attack")
    use(browsers, 1, theirs, "Block")
    browsers.press(1, "Confirm the blocks")
    expect(first.locator(".proposal")).to_have_text("Ewe 3, Ram 2")
    assert min(page.evaluate(SMALLEST_TEXT) for page in browsers.pages) >= 11
    browsers.press(0, "Deal the damage")
    expect(cards(first, "battlefield.1")).to_have_count(0)
    browsers.press(1, "Undo: Loss of Ewe")
    expect(cards(first, "battlefield.1")).to_contain_text("Kept in play")


def test_named_tokens_are_made_and_undone_with_one_click_each(sit_at, duel):
    game = duel[0]
    maker = game.put(0, creature("1/1", "When this enters, create two 1/1 white Moth creature tokens."), "battlefield")
    browsers = sit_at(game)
    use(browsers, 0, maker, "Token")
    expect(cards(browsers.pages[1], "battlefield.0")).to_have_count(4)
    browsers.press(0, "Undo: Creation of Moth")
    expect(cards(browsers.pages[1], "battlefield.0")).to_have_count(2)


def test_a_double_click_passes_once_and_escape_ends_a_search(sit_at, duel, dealt):
    page = sit_at(duel[0]).pages[0]
    page.locator("#pass").dblclick(delay=150)
    zone(page, "deck.0").click()
    choose(page, "Search")
    expect(page.locator("#tray .piece").first).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#log")).to_contain_text("shuffles")
    state = state_of(dealt)
    assert (state.phase, any(card.shown_to for card in state.within("deck", 0))) == ("attackers", False)


def test_an_unanswered_click_shows_and_a_silent_cut_is_told_within_seconds(sit_at, duel):
    game, land, *_ = duel
    page = sit_at(game).pages[0]
    page.add_init_script(MUTE_SOCKET)
    page.reload()
    expect(cards(page, "lands.0")).to_have_count(3)
    page.evaluate("window.isCut = true")
    page.locator(f'.quick[data-for="{land}"] button').click()
    expect(page.locator(f'.pending[data-card="{land}"]')).to_be_visible()
    expect(page.locator(".sending")).to_have_text("Sending… (1)")
    expect(page.locator("#link")).to_contain_text("Connection lost", timeout=8000)


def test_a_picture_is_shown_whole_with_its_credit_line_uncovered(sit_at, duel):
    game = duel[0]
    pictured = game.put(0, replace(creature("1/1", "Haste"), image="https://pictures.test/a.svg"), "battlefield")
    page = sit_at(game).pages[0]
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="488" height="680"/>'
    page.route("https://pictures.test/**", lambda route: route.fulfill(body=picture, content_type="image/svg+xml"))
    page.reload()
    piece = page.locator(f'[data-card="{pictured}"]')
    expect(piece.locator("img")).to_have_css("object-fit", "contain")
    # In one call, because the board is drawn anew at each message.
    image, *covers = page.evaluate(
        "parts => parts.map(part => document.querySelector(part).getBoundingClientRect().toJSON())",
        [f'[data-card="{pictured}"] img', f'[data-card="{pictured}"] .figures', f'.quick[data-for="{pictured}"]'],
    )
    for cover in covers:
        assert image["top"] < cover["bottom"] <= image["top"] + image["height"] * 0.9


def test_the_key_a_recycles_nothing(sit_at, dealt):
    game = Sitting.begun("riftbound", chooser=0)
    unit = game.fetch(0, "unit", "base")
    browsers = sit_at(game)
    with browsers.acting(0) as page:
        page.locator(f'[data-card="{unit}"]').hover(position={"x": 12, "y": 12})
        page.keyboard.press("a")
        page.keyboard.press("r")
    assert state_of(dealt).cards[unit].zone == "base.0"
