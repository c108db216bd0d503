import pytest

from engine.table.machine import next_setup
from engine.table.parts import SERVER
from tests.engine.table.tables import Sitting, make_setup


@pytest.fixture
def game():
    return Sitting.begun("riftbound", chooser=0)


def conquer(game, seat, zone):
    unit = game.fetch(seat, "unit", zone)
    assert game.state.phase == "showdown"
    game.pass_until(lambda state: state.phase == "main")
    return unit


def test_battlefields_are_chosen_in_secret_and_used_once():
    game = Sitting(make_setup("riftbound"))
    game.answer(0, cards=[game.state.zones["sites.0"][2]])
    assert (game.said(), game.size("field1") + game.size("field2")) == (["P0 has chosen a battlefield."], 0)
    game.answer_all().do(0, "concede")
    second = Sitting(next_setup(game.state, "other", game.state.setup.players))
    assert [card.face.name.en for card in second.state.within("sites", 0)] == [
        "<0 battlefields 0>",
        "<0 battlefields 1>",
    ]


def test_406_1_b_a_drawn_game_is_played_again_on_its_battlefields():
    game = Sitting(make_setup("riftbound"))
    game.answer(0, cards=[game.state.zones["sites.0"][2]])
    game.answer_all().do(0, "offer_draw")
    assert game.answer_all().state.outcome["winner"] is None
    second = Sitting(next_setup(game.state, "other", game.state.setup.players))
    assert "battlefield" not in dict(second.asked()).values()
    assert second.answer_all().state.notes["battlefields"] == game.state.notes["battlefields"]
    second.do(0, "concede")
    third = Sitting(next_setup(second.state, "third", game.state.setup.players))
    assert (third.size("sites.0"), third.asked()) == (2, [(0, "battlefield"), (1, "battlefield")])


def test_the_mulligan_replaces_up_to_two_cards():
    game = Sitting(make_setup("riftbound", "casual", chooser=0))
    game.answer(0, "0")
    hand = game.state.within("hand", 0)
    ids = [card.id for card in hand]
    assert game.refusal(0, "answer", prompt="mulligan", option="mulligan", cards=ids[:3]) == "Choose from 1 to 2 cards."
    game.answer(0, "mulligan", cards=ids[:2])
    assert {card.serial for card in game.state.within("deck", 0)[:2]} == {card.serial for card in hand[:2]}
    assert (game.size("hand.0"), game.asked()) == (4, [(1, "mulligan")])


def test_the_second_player_channels_one_more_rune_once(game):
    game.pass_to(4)
    assert [game.size(zone) for zone in ("runes.0", "runes.1", "hand.0", "hand.1")] == [4, 5, 6, 6]


def test_conquering_then_holding_and_once_a_turn(game):
    unit = conquer(game, 0, "field1")
    game.do(0, "move", cards=[unit], to="base.0")
    conquer(game, 0, "field1")
    assert game.state.count(0, "points") == 1
    game.pass_to(3)
    assert game.state.count(0, "points") == 2


def test_the_last_point_by_conquest_needs_every_battlefield(game):
    game.do(0, "count", counter="points", value=7)
    conquer(game, 0, "field1")
    assert (game.state.count(0, "points"), game.size("hand.0")) == (7, 6)
    conquer(game, 0, "field2")
    assert game.answer_all().state.outcome["winner"] == 0


def test_holding_gives_the_last_point(game):
    conquer(game, 0, "field1")
    game.do(0, "count", counter="points", value=7)
    game.pass_until(lambda state: state.outcome)
    assert (game.state.turn, game.state.outcome["winner"]) == (3, 0)


def test_a_combat_changes_control(game):
    defender = conquer(game, 0, "field1")
    game.pass_to(2)
    game.fetch(1, "unit", "field1")
    game.pass_to(2, "combat")
    game.do(0, "move", cards=[defender], to="discard.0")
    game.pass_to(2)
    assert (game.state.notes["control.field1"], game.state.count(1, "points")) == (1, 1)


def test_recalled_attackers_conquer_nothing(game):
    conquer(game, 0, "field1")
    game.pass_to(2)
    attacker = game.fetch(1, "unit", "field1")
    game.pass_until(lambda state: state.prompts)
    game.answer(1, "attackers")
    assert (game.state.cards[attacker].zone, game.state.count(1, "points"), game.state.phase) == ("base.1", 0, "main")


def test_burning_out_recycles_the_trash_and_gives_a_point(game):
    game.do(0, "move_top", **{"from": "deck.0", "to": "discard.0", "count": 99})
    game.do(0, "draw")
    assert (game.state.count(1, "points"), game.size("deck.0"), game.size("hand.0")) == (1, 18, 6)
    game.do(0, "draw", count=19)
    assert (game.state.count(1, "points"), game.asked()) == (8, [(0, "verdict")])


def test_two_against_two():
    game = Sitting.begun("riftbound", "2v2", (0, 0, 1, 1), chooser=0)
    assert (game.state.order, game.size("hand.0")) == ([0, 2, 1, 3], 4)
    assert [game.state.within(f"field{n}")[0].owner for n in (1, 2, 3)] == [2, 1, 3]
    conquer(game, 0, "field1")
    game.do(0, "count", counter="points", value=10)
    game.pass_to(3)
    conquer(game, 1, "field2")
    assert game.state.count(1, "points") == 10
    conquer(game, 1, "field3")
    assert game.answer_all().state.outcome["winner"] == 0


@pytest.mark.parametrize(("lead", "winner"), [(1, None), (2, 1)])
def test_at_time_a_lead_of_two_wins(game, lead, winner):
    game.do(1, "count", counter="points", value=lead)
    game.do(SERVER, "call_time")
    game.pass_until(lambda state: state.outcome)
    assert (game.state.turn, game.state.outcome["winner"]) == (4, winner)
