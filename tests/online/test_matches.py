"""For each game, two browsers play a match from check-in to the standings. The cards are made up."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from decklists.actions.catalogues import store_cards
from engine.cards.card import Card
from engine.games import get_game
from tests.support.online import make_remote_event, state_of, users_of
from tests.support.table_page import Browsers, cards, counter, drag, press, zone

pytestmark = [pytest.mark.browser, pytest.mark.once]

NAMES = [f"Fighter {letter * 3}" for letter in "abcdefghijklmnop"]
SPARES = [f"Spare {letter * 3}" for letter in "abcd"]


def section(heading, names, copies=1):
    return "\n".join([f"{heading}:", *(f"{copies} {name}" for name in names), "", ""])


def make_cards(names, group, **details):
    return [Card(name.lower(), name, group=group, **details) for name in names]


class Match(Browsers):
    """The decks hold one kind of card, so that no test depends on the shuffle."""

    def __init__(self, visit, game, format_key, catalogue, decklist):
        store_cards(get_game(game), catalogue)
        self.event = make_remote_event(lists=[decklist] * 2, game=game, format_key=format_key)
        self.room = self.event.rooms.get()
        self.users = users_of(self.room)
        super().__init__([visit(self.room.get_absolute_url(), user, reduced_motion="reduce") for user in self.users])
        for page in self.pages:
            press(page, "I am here")
        self.wait_for_deal()

    def start_with(self, seat):
        self.answer(self.users[seat].name)

    def sideboard(self, copies):
        """Seat 1 swaps a card, after a change that the rule refuses; seat 0 keeps their deck."""
        for page in self.pages:
            page.get_by_role("link", name="Prepare the next game").click()
        press(self.pages[0], "Ready with the same deck")
        page = self.pages[1]
        page.get_by_role("link", name="Change my deck").click()
        page.get_by_label(NAMES[0], exact=True).fill(str(copies - 1))
        press(page, "Ready with this deck")
        expect(page.locator(".notice.error").first).to_be_visible()
        page.get_by_label(SPARES[0], exact=True).fill("1")
        press(page, "Ready with this deck")
        self.wait_for_deal()
        dealt = [[face.name.en for face in player.deck["main"]] for player in state_of(self.room).setup.players]
        assert [(deck.count(NAMES[0]), deck.count(SPARES[0])) for deck in dealt] == [(copies, 0), (copies - 1, 1)]

    def expect_standings(self, winner):
        page = self.pages[winner]
        expect(page.locator(".outcome")).to_contain_text(f"Game won by {self.users[winner].name}")
        page.get_by_role("link", name="See the result").click()
        page.goto(reverse("tournaments:standings", args=[self.event.slug]))
        rows = page.locator(".standings tbody tr")
        expect(rows.locator("th")).to_have_text([self.users[winner].name, self.users[1 - winner].name])
        expect(rows.locator("strong")).to_have_text(["3", "0"])


def test_magic(visit):
    catalogue = make_cards(NAMES + SPARES, "creature", type_line="Creature — Bear", facts={"stats": "2/2"})
    match = Match(visit, "magic", "modern", catalogue, section("Deck", NAMES[:15], 4) + section("Sideboard", SPARES, 3))
    first, second = match.pages
    match.start_with(0)
    match.press(0, "Take a mulligan")
    match.press(1, "Keep this hand")
    match.pick(0, "#own", 1, "Confirm")
    match.press(0, "Keep this hand")
    expect(cards(first, "hand.0")).to_have_count(6)
    expect(zone(second, "hand.0")).to_have_text("Hand 6")

    match.play(0, "battlefield.0")
    expect(cards(second, "stack")).to_contain_text("Fighter")
    match.press(1, "Let it resolve")
    with match.acting(0):
        cards(first, "battlefield.0").hover()
        first.keyboard.press("a")
    expect(cards(second, "battlefield.0")).to_contain_text("Attacking")
    match.pass_priority(4)
    match.set_counter(1, "Life", 0)
    match.press(1, "Confirm the result")

    match.sideboard(4)
    match.press(1, match.users[1].name)
    match.press(1, "Keep this hand")
    match.press(0, "Keep this hand")
    match.concede(1)
    match.expect_standings(0)


def test_riftbound(visit):
    sites, facts = ["Site one", "Site two", "Site three"], {"domains": ["Calm"], "tags": ["Hero"], "might": 2}
    catalogue = [
        *make_cards(NAMES + SPARES, "unit", facts=facts),
        *make_cards(["Hero, Chosen"], "unit", facts=facts | {"supertype": "champion"}),
        *make_cards(["Hero, Legendary"], "legend", facts=facts | {"champion": "Hero"}),
        *make_cards(["Calm Rune"], "rune", facts={"domains": ["Calm"], "tags": []}),
        *make_cards(sites, "battlefield", facts={"domains": [], "tags": []}),
    ]
    decklist = section("Legend", ["Hero, Legendary"]) + section("Champion", ["Hero, Chosen"])
    decklist += section("Main Deck", NAMES[:13], 3) + section("Battlefields", sites)
    decklist += section("Runes", ["Calm Rune"], 12) + section("Sideboard", SPARES, 2)
    match = Match(visit, "riftbound", "standard", catalogue, decklist)
    for seat in (0, 1):
        match.pick(seat, "#question", 1, "Confirm")
    starter = match.holder("form.ask")
    match.pick(starter, "#own", 2, "Replace them")
    match.answer("Keep this hand")
    if starter == 1:
        match.press(1, "End turn")
    page = match.pages[0]
    expect(cards(page, "runes.0")).to_have_count(2 + starter)

    match.play(0, "base.0")
    with match.acting(0):  # It entered exhausted, and could not move so.
        cards(page, "base.0").click(position={"x": 12, "y": 12})
    with match.acting(0):
        drag(page, cards(page, "base.0"), zone(page, "field1"))
    match.pass_priority(2)
    expect(counter(match.pages[1], 0, "points")).to_have_text("1")
    match.set_counter(0, "Points", 7)
    match.press(0, "End turn")
    match.press(1, "End turn")
    expect(page.locator("#log")).to_contain_text("holds Site one. Score: 8.")
    match.press(1, "Confirm the result")

    match.sideboard(3)
    expect(page.locator("#question .piece .title")).to_have_text(sites[1:])
    for seat in (0, 1):
        match.pick(seat, "#question", 1, "Confirm")
    match.concede(1)
    match.expect_standings(0)


def test_wakfu(visit):
    catalogue = make_cards(NAMES + SPARES, "ally", facts={"traits": []})
    catalogue += [Card("champion (heros)", "Champion", group="hero"), *make_cards(["Big Bag"], "havre_sac")]
    decklist = section("Héros", ["Champion"]) + section("Havre Sac", ["Big Bag"])
    decklist += section("Deck", NAMES, 3) + section("Réserve", SPARES, 3)
    match = Match(visit, "wakfu", "constructed", catalogue, decklist)
    first, second = match.pages
    first.get_by_label("PV", exact=True).fill("18")
    match.press(1, "Confirm")
    match.press(0, "Confirm")
    expect(counter(second, 0, "pv")).to_have_text("18")
    match.start_with(0)
    match.press(0, "Rollback: draw 6")
    match.press(0, "Rollback: draw 5")
    match.press(0, "Keep this hand")
    match.press(1, "Keep this hand")

    drag(first, cards(first, "hand.0").first, zone(first, "world.0"))
    expect(first.locator("#toasts")).to_contain_text("Nothing enters the Monde on the game’s first turn.")
    match.play(0, "bag.0")
    match.press(1, "Let it resolve")
    expect(zone(second, "bag.0")).to_contain_text("2 of 4 places")
    match.press(0, "End turn")
    expect(cards(first, "hand.0")).to_have_count(6)
    match.set_counter(0, "XP", 18)
    match.press(1, "Confirm the result")

    match.sideboard(3)
    match.concede(1)
    match.expect_standings(0)


def test_mage_noir(visit):
    decklist = section("Deck", NAMES[:10], 4) + section("Sideboard", SPARES, 2)
    match = Match(visit, "mage-noir", "constructed", make_cards(NAMES + SPARES, "spell"), decklist)
    first, second = match.pages
    match.start_with(0)
    expect(first.locator("#question .piece")).to_have_count(10)
    match.press(0, "Keep the second")
    match.press(1, "Keep the first")
    for label in ("Fire", "Water", "Fire", "Left pile"):
        match.press(0, label)
    expect(counter(second, 0, "fire")).to_have_text("2")

    match.play(0, "prepared.0")
    with match.acting(0):
        press(first, "Pay Mana")
        first.locator("dialog").get_by_label("Fire").fill("2")
        press(first, "Confirm")
    expect(second.locator(".panel .chip")).to_have_text(["1 Fire", "1 Fire", "1 Water"])
    match.set_counter(1, "HP", 0)
    match.press(1, "Confirm the result")

    match.sideboard(4)
    match.concede(1)
    match.expect_standings(0)


def test_altered(visit):
    facts = {"faction": "BR", "forest": 2, "mountain": 2, "water": 2}
    catalogue = make_cards(NAMES, "character", cost=2, facts=facts) + make_cards(["Guide"], "hero", facts=facts)
    match = Match(visit, "altered", "standard", catalogue, section("Hero", ["Guide"]) + section("Deck", NAMES[:13], 3))
    first, second = match.pages
    for seat in (0, 1):
        match.pick(seat, "#own", 3, "Confirm")
    expect(cards(second, "mana.0").locator(".back")).to_have_count(3)
    if match.holder("#pass") == 1:
        match.pass_priority()

    match.play(0, "companion_side.0")
    expect(zone(second, "mana.0")).to_contain_text("1 of 3 ready")
    match.set_counter(0, "Hero", 6)
    while match.holder("form.ask") is None:
        match.pass_priority()
    expect(counter(second, 0, "companion_side")).to_have_text("1")
    expect(cards(first, "reserve.0")).to_have_count(1)
    match.press(1, "Confirm the result")
    match.expect_standings(0)
