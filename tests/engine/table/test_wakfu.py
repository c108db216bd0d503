import pytest

from tests.engine.table.tables import Sitting, make_setup


@pytest.fixture
def game():
    return Sitting.begun("wakfu", "constructed")


def test_missing_values_are_entered_in_view_and_each_rollback_draws_one_fewer():
    game = Sitting(make_setup("wakfu", "constructed", chooser=0))
    game.answer(0, values={"pv": 18, "pa": 7})
    assert game.said() == ["P0 enters: PV 18, PA 7, PM 3, Havre Sac size 4, Havre Sac resistance 15."]
    game.answer(1)
    game.answer(0, "0")
    sizes = []
    for _ in range(3):
        game.answer(0, "mulligan")
        sizes.append(game.size("hand.0"))
    assert sizes == [7, 6, 5]
    game.pass_to(2)
    assert game.size("hand.0") == 7


def test_the_hand_is_capped_at_all_times(game):
    game.do(1, "count", counter="pa", change=-2)
    assert [(p["seat"], p["pick"]["min"]) for p in game.state.prompts] == [(1, 2)]
    game.do(1, "count", counter="pa", change=2)
    assert game.asked() == []


def test_the_first_turn_and_the_size_of_the_havre_sac(game):
    allies = [game.fetch(0, "ally", "bag") for _ in range(3)]
    assert (
        game.refusal(0, "move", cards=allies[:1], to="world.0") == "Nothing enters the Monde on the game’s first turn."
    )
    assert game.refusal(0, "move", cards=[game.fetch(0, "ally", "discard")], to="bag.0") == "The Havre Sac is full."
    game.do(0, "move", cards=[game.fetch(0, "equipment", "discard")], to="bag.0")


def test_an_attack_is_limited_by_turn_and_pm(game):
    allies = [game.fetch(0, "ally", "world") for _ in range(4)]
    assert game.refusal(0, "command", command="attack", cards=allies[:1]) == "Nobody attacks on their first turn."
    game.pass_to(3)
    assert game.refusal(0, "command", command="attack", cards=allies) == "You may send as many cards as you have PM: 3."
    game.do(0, "command", command="attack", cards=allies[:3])
    game.pass_to(3)
    assert [game.state.cards[ally].tapped for ally in allies] == [True, True, True, False]
    assert game.refusal(0, "command", command="attack", cards=allies[3:]) == "One attack a turn."


def test_level_two_keeps_the_current_pv(game):
    game.do(0, "count", counter="pv", value=9)
    game.do(0, "count", counter="xp", value=6)
    game.answer(0, values={"max_pv": 20, "pa": 7})
    assert [game.state.count(0, key) for key in ("level", "pv", "max_pv", "pa")] == [2, 9, 20, 7]
    assert game.refusal(0, "count", counter="pv", value=21) == "A Hero’s PV cannot exceed its maximum: 20."


def test_a_havre_sac_without_resistance_is_banished(game):
    game.fetch(0, "room", "bag")
    game.do(0, "count", counter="resistance", value=0)
    kinds = [[card.kind for card in game.state.within(zone, 0)] for zone in ("banished", "discard", "world", "bag")]
    assert (kinds, game.asked()) == ([["havre_sac"], ["room"], ["hero"], []], [])


def losers(game):
    return [seat for seat, key in game.asked() if key == "verdict"]


def test_simultaneous_outcomes(game):
    for seat in (0, 1):
        game.do(seat, "count", counter="pv", value=0)
    assert ([game.state.count(seat, "pv") for seat in (0, 1)], losers(game)) == ([1, 1], [])
    for seat in (0, 1):
        game.do(seat, "count", counter="xp", value=18)
    assert losers(game) == []
    game.do(0, "count", counter="xp", change=1)
    assert losers(game) == [1]
    game.do(0, "count", counter="pv", value=0)
    assert losers(game) == [0]


def test_a_hero_that_leaves_play_loses(game):
    game.do(0, "move", cards=list(game.state.zones["bag.0"]), to="discard.0")
    assert losers(game) == [0]


def test_a_team_keeps_a_fallen_heros_xp():
    game = Sitting.begun("wakfu", "teams", (0, 0, 1, 1))
    game.do(1, "count", counter="xp", value=20)
    game.answer_all().do(1, "concede")
    assert game.state.outcome is None
    game.do(0, "count", counter="xp", value=16)
    assert game.answer_all().state.outcome["winner"] == 0
