from itertools import permutations
from random import Random

import pytest

from engine.pairing import pair_swiss
from engine.results import Outcome, Played, outcomes_of
from engine.standings import Scoring, compute_standings
from engine.standings.ranking import explain_tiebreakers

H2H = Scoring(tiebreakers=("h2h", "gw"))


def beats(winner, loser, lost_games=0):
    return Played(1, (winner, loser), outcomes_of((2, lost_games)), (2, lost_games))


def order_of(played, level, **options):
    """Rank the entries of `level`, after adjusting them to the same points."""
    points = {row.entry: row.points for row in compute_standings(level, played, H2H)}
    adjustments = {entry: 50 - own for entry, own in points.items()}
    return compute_standings(level, played, H2H, adjustments=adjustments, **options)


@pytest.mark.parametrize(
    ("played", "expected"),
    [
        ([beats("b", "a", 1), beats("a", "x"), beats("a", "y"), beats("z", "b")], "ba"),
        ([beats("c", "b"), beats("b", "a")], "cba"),
        # A cycle says nothing, so games decide.
        ([beats("a", "b", 1), beats("b", "c"), beats("c", "a", 1)], "bac"),
        # Two at +1 and two at -1: each pair's own match decides, against the games.
        (
            [
                beats("a", "b", 1),
                beats("b", "c"),
                beats("b", "d"),
                beats("a", "c", 1),
                beats("d", "a"),
                beats("c", "d", 1),
            ],
            "abcd",
        ),
    ],
)
def test_head_to_head_orders_a_tie(played, expected):
    for entries in permutations(expected):
        assert "".join(row.entry for row in order_of(played, entries, seed=len(played))) == expected


def test_only_matches_within_the_tie_count_and_are_explained():
    played = [beats("a", "b"), beats("b", "c"), beats("x", "a"), beats("x", "c")]
    rows = compute_standings("abcx", played, H2H)
    assert [(row.entry, row.tiebreakers["h2h"]) for row in rows] == [("x", 0), ("a", 1), ("b", -1), ("c", 0)]
    line = explain_tiebreakers("a", played, H2H, rows[1].tied_meetings)[0]
    assert (line.value, [(term.entry, term.value) for term in line.terms]) == (1, [("b", 1)])


def test_the_order_is_the_same_whoever_is_left_out():
    chance = Random(3)
    for seed in range(30):
        entries, played = [str(number) for number in range(10)], []
        for _round in range(3):
            played += [beats(*chance.sample(table, 2)) for table in pair_swiss(entries, played, H2H, seed)]
        whole = [row.entry for row in compute_standings(entries, played, H2H)]
        some = chance.sample(entries, 6)
        assert [row.entry for row in compute_standings(some, played, H2H)] == [one for one in whole if one in some]


def test_a_pods_winner_beat_each_of_the_others():
    pod = Played(1, ("a", "b", "c", "d"), (Outcome.LOSS, Outcome.LOSS, Outcome.WIN, Outcome.LOSS), (0, 0, 1, 0))
    assert {row.entry: row.tiebreakers["h2h"] for row in order_of([pod], "abc")} == {"c": 2, "a": -1, "b": -1}


def test_an_adjustment_changes_points_and_pairing_but_no_percentage():
    played = [beats("a", "b"), beats("c", "d"), beats("e", "f"), Played(1, ("g",), (Outcome.BYE,))]
    adjustments = {"a": -9, "d": -6, "b": 3}
    plain = {row.entry: row for row in compute_standings("abcdefg", played, Scoring())}
    for row in compute_standings("abcdefg", played, Scoring(), adjustments=adjustments):
        before = plain[row.entry]
        assert (row.points, row.tiebreakers) == (before.points + adjustments.get(row.entry, 0), before.tiebreakers)
    assert set(pair_swiss("abcdeg", played, Scoring(), 1, adjustments=adjustments)[-1]) == {"a", "d"}
    assert pair_swiss("abcdefg", played, Scoring(), 1, adjustments=adjustments)[-1] in [("a",), ("d",)]
