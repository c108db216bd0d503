import pytest

from engine.games.mage_noir.table.mana import piles
from tests.engine.table.tables import Sitting, make_setup


@pytest.fixture
def game():
    return Sitting.begun("mage-noir", "constructed")


def ether(game):
    return [{key: count for key, count in pile.items() if count} for pile in piles(game.state)]


def test_one_of_two_hands_is_kept_and_the_animal_goes_on_top():
    game = Sitting(make_setup("mage-noir", "constructed", chooser=0))
    game.answer(0, "0")
    second = [card.serial for card in game.state.within("second_hand", 0)]
    game.answer(0, "second_hand")
    assert [card.serial for card in game.state.within("hand", 0)] == second
    assert (len(second), game.size("deck.0"), game.state.within("deck", 0)[-1].face.kind) == (5, 20, "animal")


def test_gathering_alternates_from_the_smaller_pile(game):
    assert (ether(game), game.state.count(0, "air"), game.size("hand.0")) == ([{}, {"air": 1}], 2, 5)
    game.do(0, "pass")
    for element in ("fire", "water", "arcane"):
        game.answer(1, element)
    assert ether(game) == [{"fire": 1, "arcane": 1}, {"air": 1, "water": 1}]
    game.answer(1, "1")
    assert (game.state.count(1, "water"), game.size("hand.1"), game.state.phase) == (1, 6, "main")


def test_mana_under_a_card_returns_to_the_ether(game):
    spell = game.fetch(0, "spell", "prepared")
    assert game.refusal(0, "command", command="lock", cards=[spell], values={"air": 3}) == "You do not have that Mana."
    game.do(0, "command", command="lock", cards=[spell], values={"air": 2})
    game.do(0, "move", cards=[spell], to="discard.0")
    assert (ether(game), game.state.count(0, "air")) == ([{"air": 1}, {"air": 2}], 0)


def test_mana_is_traded_two_for_one(game):
    game.do(0, "command", command="adjust_ether", values={"pile": 0, "element": 1, "change": 1})
    game.do(0, "command", command="trade", values={"give": 0, "take": 1})
    assert (ether(game), game.state.count(0, "fire"), game.state.count(0, "air")) == ([{"air": 1}, {"air": 2}], 1, 0)


def test_an_animal_is_exiled_instead_of_discarded(game):
    animal = game.fetch(0, "animal", "board")
    game.do(0, "move", cards=[animal], to="discard.0")
    assert game.state.cards[animal].zone == "exile.0"


def test_only_drawing_from_an_empty_deck_loses(game):
    game.do(0, "draw", count=20)
    assert game.asked() == []
    game.do(0, "draw")
    assert game.answer_all().state.outcome["winner"] == 1
