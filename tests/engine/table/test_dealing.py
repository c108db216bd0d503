import pytest

from engine.cards.card import Card
from engine.decks.deck import Deck, DeckLine
from engine.games import all_games, get_game
from engine.table.dealing import seat_player
from engine.text import Text


def deal(game, card, **options):
    deck = Deck((DeckLine("main", 1, card.name, card),))
    return seat_player(get_game(game), "Zoé", 0, deck, **options).deck["main"][0]


@pytest.mark.parametrize("game", all_games().values(), ids=lambda game: game.key)
def test_the_table_deals_sections_that_a_list_has(game):
    assert set(game.table.sections) <= {section.key for section in game.decks.sections}


@pytest.mark.parametrize("game", all_games())
def test_unknown_and_bare_cards_are_dealt_by_name(game):
    deck = Deck((DeckLine("main", 2, "Typo"), DeckLine("main", 1, "Bare", Card("bare", "Bare"))))
    faces = seat_player(get_game(game), "Zoé", 0, deck).deck["main"]
    assert [(face.name.fr, face.kind) for face in faces] == [("Typo", ""), ("Typo", ""), ("Bare", "")]


def test_an_image_is_dealt_only_when_allowed():
    card = Card("a", "A", image_url="https://example.org/a.jpg")
    assert (deal("magic", card).image, deal("magic", card, images=True).image) == ("", "https://example.org/a.jpg")


def test_a_magic_card_with_two_faces():
    card = Card(
        "a",
        "Pupil // Master",
        {"fr": "Élève // Maître"},
        type_line="Creature — Human // Legendary Planeswalker — Master",
        cost_text="{1}{U}",
        text="Front.\n//\nBack.",
        facts={"stats": "0/2 // 5", "identity": "U"},
    )
    face = deal("magic", card)
    assert (face.name, face.kind, face.stats, face.tone) == (Text("Pupil", "Élève"), "permanent", "0/2", "blue")
    assert (face.back.name.fr, face.back.text.en, face.back.values) == ("Maître", "Back.", {"loyalty": 5})


def test_a_riftbound_cost_shows_its_power_as_pips():
    facts = {"energy": 2, "power": 1, "might": "3", "domains": ["Calm"]}
    face = deal("riftbound", Card("a", "A", group="unit", text="{1}{Calm}: Draw.", facts=facts))
    assert (face.cost, face.stats, face.tone, face.text.en) == ("2◆", "3", "green", "{1}{Calm}: Draw.")


def test_a_wakfu_hero_has_its_second_level_on_the_back():
    face = deal("wakfu", Card("a", "A", group="hero", facts={"pv": 16, "pa": 6, "level_2": {"pv": 20}}))
    assert (face.values, face.back.values) == ({"pv": 16, "pa": 6}, {"pv": 20})


def test_an_altered_character_keeps_its_costs_and_statistics():
    facts = {"title": {"en": "Fox"}, "reserve_cost": 1, "forest": 2, "mountain": 0, "water": 3}
    face = deal("altered", Card("a", "Fox (Muna Rare)", group="character", cost=2, facts=facts))
    assert (face.name.fr, face.cost, face.stats, face.values["hand_cost"]) == ("Fox", "2/1", "2/0/3", 2)
