from datetime import date
from random import Random

import pytest

from engine.cards.catalogue import MemoryCatalogue
from engine.cards.search import CardIndex, Query
from engine.decks.adding import add_card
from engine.decks.verdict import judge
from engine.errors import InputError
from engine.games import get_game
from tests.support.deck_desk import CATALOGUES
from tests.support.decks import CARDS, MAGIC, make_card

DAY = date(2026, 5, 8)
KNOWN = MemoryCatalogue([*CARDS, make_card("Test Queen", "Legendary Creature — Human", 3)])


def reader(game, format_key, catalogue):
    return lambda text: judge(game.decks, text, game.decks.formats[format_key], catalogue, DAY)


def added(text, name, section="", format_key="modern", **options):
    read, rules = reader(MAGIC, format_key, KNOWN), MAGIC.decks.formats[format_key].at(DAY)
    return add_card(MAGIC.decks, rules, read, text, read(f"1 {name}").deck.lines[0].card, section=section, **options)


@pytest.mark.parametrize(
    ("text", "name", "section", "expected"),
    [
        ("", "Test Bolt", "", "Deck\n1 Test Bolt"),
        ("// mine\n3x eclair d'essai (M12) 7\n", "Test Bolt", "", "// mine\n4x eclair d'essai (M12) 7\n"),
        ("Mountain x9", "Mountain", "", "Mountain x10"),
        ("60 Mountain\n\n2 Test Bear", "Test Bear", "", "60 Mountain\n1 Test Bear\n\n2 Test Bear"),
        ("60 Mountain\n\n2 Test Bear", "Test Bolt", "sideboard", "60 Mountain\n\n2 Test Bear\n1 Test Bolt"),
        ("4 Unknown Thing\n", "Test Bolt", "sideboard", "4 Unknown Thing\n\nSideboard\n1 Test Bolt"),
        ("Sideboard\n1 Test Bolt", "Test Bolt", "", "Sideboard\n1 Test Bolt\n\nDeck\n1 Test Bolt"),
        ("Quantity,Name\n4,Test Bear", "Test Bolt", "", "Deck\n4 Test Bear\n1 Test Bolt\n"),
    ],
)
def test_the_rest_of_the_text_stays(text, name, section, expected):
    assert added(text, name, section) == expected


def test_a_first_legend_leads_and_the_next_card_joins_the_deck():
    text = added(added("", "Test Queen", format_key="commander"), "Test Bolt", format_key="commander")
    assert text == "Commander\n1 Test Queen\n\nDeck\n1 Test Bolt"


def test_names_and_headings_are_in_the_players_language():
    assert added("", "Test Bolt", "sideboard", language="fr") == "Réserve\n1 Éclair d’essai"


def test_an_unknown_section_is_refused():
    with pytest.raises(InputError, match="no section"):
        added("", "Test Bolt", "pocket")


@pytest.mark.parametrize(
    ("key", "group", "section"),
    [
        ("altered", "hero", "hero"),
        ("wakfu", "hero", "hero"),
        ("riftbound", "rune", "runes"),
        ("mage-noir", "spell", "main"),
    ],
)
def test_real_cards_are_found_and_go_to_their_section(shared, key, group, section):
    game = get_game(key)
    cards = list(game.cards.read([shared / "data" / key / CATALOGUES[key]]).cards)
    catalogue, rules = MemoryCatalogue(cards), game.decks.formats[game.formats[0].key].at(DAY)
    read, allows = reader(game, rules.key, catalogue), game.decks.card_filter(rules, catalogue)
    index = CardIndex(cards, game.decks.groups, game.decks.trim)
    first = next(filter(allows, index.search(Query(type=game.decks.groups[group].fr))))
    text = add_card(game.decks, rules, read, "", first)
    assert read(text).deck.sections()[section] == {first.name: 1}
    for card in Random(1).sample(cards, 12):
        assert card.key in {each.key for each in index.search(Query(card.name_in("fr")))}
        before, text = read(text).deck.counts(), add_card(game.decks, rules, read, text, card, 2, language="fr")
        assert read(text).deck.counts() - before == {card.name: 2}
