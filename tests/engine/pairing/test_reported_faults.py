"""Faults that users reported against other pairers."""

from random import Random

from engine.pairing import double_elimination, pair_pods, pair_swiss, single_elimination
from engine.policy import pod_presets
from engine.results import Outcome, Played, outcomes_of
from engine.standings import Scoring
from tests.support.simulation import bye, duel, names, play

SCORING = Scoring()


def seated(tables):
    return sorted(entry for table in tables for entry in table)


def test_an_odd_field_with_awarded_byes_pairs_round_one():
    for awarded, sizes in (("a", [2, 2, 2, 1]), ("ab", [2, 2, 1, 1, 1]), ("abcdefg", [1] * 7)):
        tables = pair_swiss("abcdefg", [], SCORING, 1, awarded_byes=awarded)
        assert [len(table) for table in tables] == sizes
        assert seated(tables) == list("abcdefg")
        assert tables[-len(awarded) :] == [(entry,) for entry in awarded]


def test_bye_recipients_meet_each_other_no_more_than_chance():
    entries = names(18)
    played = [bye(1, entries[0]), bye(1, entries[1]), *(duel(1, *entries[at : at + 2]) for at in range(2, 18, 2))]
    met = sum(set(entries[:2]) in map(set, pair_swiss(entries, played, SCORING, seed)) for seed in range(450))
    assert 30 < met < 70  # One time in nine.


def test_a_substitute_in_the_cut_is_placed_like_anyone_else():
    played = [duel(1, "a", "e", (0, 2)), duel(1, "b", "c"), duel(2, "e", "b")]
    bracket = single_elimination("abcd", played, dropped={"d"})
    assert (bracket.champion, bracket.placings) == ("e", ("e", "b", "a", "c"))


def test_nobody_meets_themselves_after_a_drop():
    played = [duel(1, "a", "b"), duel(1, "c", "d")]
    for seed in range(20):
        assert pair_swiss(["a", "b", "c", "c"], played, SCORING, seed) in ([("a", "c"), ("b",)], [("c", "a"), ("b",)])


def test_a_draw_adds_to_the_pairing_score():
    played = [duel(1, *pair) for pair in ("aw", "bx", "cy", "dz")]
    played += [duel(2, "a", "b", (1, 1)), duel(2, "c", "d", (1, 1)), duel(2, "w", "x"), duel(2, "y", "z")]
    assert seated(pair_swiss("abcdwxyz", played, SCORING, 1)[:2]) == list("abcd")


def test_a_drop_leaves_no_hole_in_the_losers_bracket():
    played = [duel(1, "a", "d"), duel(1, "b", "c")]
    assert double_elimination("abcd", played, dropped={"d"}).next_tables == [("a", "b"), ("c",)]
    played += [duel(2, "a", "b"), bye(2, "c")]
    assert double_elimination("abcd", played, dropped={"d"}).next_tables == [("b", "c")]


def test_a_late_entrant_is_paired_in_the_next_round():
    played = play(1, pair_swiss("abcdef", [], SCORING, 1), Random(1), draws=0)
    for missed in ([], [Played(1, ("late",), (Outcome.LOSS,))]):
        assert seated(pair_swiss([*"abcdef", "late"], played + missed, SCORING, 2)) == [*"abcdef", "late"]


def test_the_leaders_share_the_first_pod():
    entries = names(16)
    wins = (1, 0, 0, 0)
    played = [Played(1, tuple(entries[at : at + 4]), outcomes_of(wins), wins) for at in range(0, 16, 4)]
    for seed in range(5):
        assert sorted(pair_pods(entries, played, pod_presets(4)[0].scoring, seed)[0]) == entries[::4]
