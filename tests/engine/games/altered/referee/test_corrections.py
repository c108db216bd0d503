import pytest

from engine.games.altered.referee.board import look
from engine.referee import flow
from engine.referee.machine import apply
from engine.referee.positions import read_position
from engine.referee.table import RefereedTable
from engine.referee.views import view
from engine.table.parts import IllegalMoveError, Person
from tests.support.altered import GAME, PLAIN, catalogue_of, position

JUDGE, ANA, BEN = Person.judge("Judy"), Person.player(0), Person.player(1)
PASS = {"kind": "pass"}


def set_up(setting):
    table = RefereedTable(read_position(GAME, catalogue_of(*PLAIN), position(setting))[0])
    flow.run(table)
    return table.state


def do(state, person, kind, **fields):
    return apply(state, person, {"type": kind, **fields}, None).state


def offered(state):
    return {each["text"]["en"]: each["key"] for each in view(state, ANA)["referee"].get("corrections", ())}


def correct(state, person, text):
    return do(state, person, "correct", change={"kind": "special", "key": offered(state)[text]})


def test_a_player_whose_pass_is_undone_plays_again():
    passed = do(set_up("- | -"), ANA, "act", move=PASS)
    proposed = correct(passed, ANA, "the pass by P0 is undone")
    assert proposed.passed == [0]
    undone = do(proposed, BEN, "answer_correction", accept=True)
    assert offered(undone) == {}
    state = do(undone, BEN, "act", move=PASS)
    assert (state.turn, state.phase, flow.decider(state)) == (2, "afternoon", 0)
    with pytest.raises(IllegalMoveError, match="not possible now"):
        do(state, JUDGE, "correct", change={"kind": "special", "key": offered(passed)["the pass by P0 is undone"]})


def test_a_terrain_marker_moves_to_a_visible_region_or_leaves():
    start = set_up("- | - | markers=0V face_down=0,1,2")
    moves = "the Forest Marker goes from region 1 to region 8"
    assert list(offered(start)) == [moves, "the Forest Marker leaves region 1"]
    moved = correct(start, JUDGE, moves)
    removed = correct(moved, JUDGE, "the Forest Marker leaves region 8")
    ends = [[len(look(RefereedTable(state)).regions[at]) for at in (0, 7)] for state in (start, moved, removed)]
    assert ends == [[1, 3], [3, 1], [3, 3]]
