"""Tests named `situation_N` follow the table of docs/organiser/event-day.md."""

from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied

from accounts.models import Role
from tests.support.factories import finish_round, make_event, make_staff, make_user, play_round, start_round
from tests.support.floor import at, draft_of, entry, layout, logged, marked, meetings, points, refused, round_of, win
from tests.support.structures import change, make_team_event
from tournaments.actions.drops import drop_entry
from tournaments.actions.repairs import (
    fix_table,
    move_match,
    pair_by_hand,
    re_pair_tables,
    set_table_ranges,
    swap_entries,
)
from tournaments.actions.reports import report_result
from tournaments.actions.results import enter_result
from tournaments.actions.rounds import extend_match, pair_round, publish_round, start_clock
from tournaments.actions.stages import make_cut
from tournaments.actions.take_back import restorable_rounds, restore_round, take_back_round
from tournaments.actions.teams import enter_seat_results
from tournaments.queries.repairs import propose_by_hand, propose_swap
from tournaments.queries.stages import current_round
from tournaments.scores import Score

pytestmark = pytest.mark.django_db


def second_round(owner, **details):
    """1, 3, 5 and 7 have won, and meet each other."""
    event = make_event(owner, walk_ins=8, rounds=3, **details)
    first = round_of(event, (1, 2), (3, 4), (5, 6), (7, 8))
    finish_round(first)
    return event, first, round_of(event, (1, 3), (5, 7), (2, 6), (4, 8))


def semifinals(owner):
    event = make_event(owner, walk_ins=4, rounds=1, cut=4)
    play_round(event)
    make_cut(owner, event)
    return event, start_round(event)


def test_situation_1_a_wrong_result_is_corrected_rounds_later(owner):
    event, first, second = second_round(owner)
    finish_round(second)
    with refused("reason_needed"):
        win(first, 2)
    with pytest.raises(PermissionDenied):
        enter_result(make_staff(event, Role.JUDGE), at(first, 1), Score.of([0, 2]), reason="Slip misread")
    win(first, 2, reason="Slip misread")
    assert points(event) == {1: 3, 2: 6, 3: 3, 4: 3, 5: 6, 6: 0, 7: 3, 8: 0}
    assert layout(second) == {1: (1, 3), 2: (5, 7), 3: (2, 6), 4: (4, 8)}
    assert [(each.wins, each.is_current) for each in at(first, 1).results.all()] == [([2, 0], False), ([0, 2], True)]
    assert logged(event, "result.corrected") == ("P001 wins 2–0", "P002 wins 2–0", "Slip misread")


def test_situation_1_a_bracket_keeps_the_winner_who_has_played_on(owner):
    event, semis = semifinals(owner)
    finish_round(semis)
    match = at(semis, 1)
    first_won = match.result.wins == [2, 0]
    final = start_round(event)
    enter_result(owner, match, Score.of([2, 1] if first_won else [1, 2]), reason="Games misread")
    reversed_ = Score.of([0, 2] if first_won else [2, 0])
    with refused("bracket"):
        enter_result(owner, match, reversed_, reason="Reversed")
    take_back_round(owner, final, "Wrong finalist")
    enter_result(owner, match, reversed_)
    with refused("stale"):
        restore_round(owner, final)
    assert match.entries[first_won] in at(start_round(event), 1).entries


def test_situation_1_a_bracket_draft_is_not_published_after_a_correction(owner):
    event, semis = semifinals(owner)
    finish_round(semis)
    draft = pair_round(owner, event)
    win(semis, max(layout(semis)[1]))
    with refused("stale"):
        publish_round(owner, draft)


def test_situation_2_chosen_tables_are_paired_again_and_finished_ones_are_protected(owner):
    event, first, second = second_round(owner)
    win(first, 2, reason="Reversed")
    kept = win(second, 5)
    with refused("finished"):
        re_pair_tables(owner, second, [at(second, 1), at(second, 2)], "Corrected result")
    re_pair_tables(owner, second, [at(second, 1), at(second, 3)], "Corrected result")
    assert meetings(second) == [[1, 6], [2, 3], [4, 8], [5, 7]]
    assert (marked(second), at(second, 2).result) == ([1, 3], kept)
    assert logged(event, "pairings.re_paired")[0] == ["1: P001 / P003", "3: P002 / P006"]


def test_situation_2_a_reported_table_is_protected_too(owner):
    zoe = make_user("Zoé")
    event = make_event(owner, players=[zoe], walk_ins=5)
    round_ = round_of(event, (1, 2), (3, 4), (5, 6))
    report_result(zoe, at(round_, 1), Score.of([2, 0]))
    with refused("finished"):
        swap_entries(owner, round_, entry(event, 1), entry(event, 3), "Asked")
    for number in (4, 6):
        drop_entry(owner, entry(event, number))
    re_pair_tables(owner, round_, None, "Two left")
    assert (meetings(round_), marked(round_), at(round_, 1).reports.count()) == ([[1, 2], [3, 5]], [2], 1)


def test_situation_2_the_bye_joins_in_rather_than_a_second_one(owner):
    event = make_event(owner, walk_ins=5)
    draft = draft_of(event, (1, 2), (3, 4), (5,))
    drop_entry(owner, entry(event, 4))
    re_pair_tables(owner, draft, [at(draft, 2)], "Left")
    publish_round(owner, draft)
    assert meetings(draft) == [[1, 2], [3, 5]]


def test_situation_2_pods_are_paired_again_without_those_who_left(owner):
    event = make_event(owner, walk_ins=12, format_key="commander")
    round_ = round_of(event, (1, 2, 3, 4), (5, 6, 7, 8), (9, 10, 11, 12))
    win(round_, 1)
    for number in (7, 8):
        drop_entry(owner, entry(event, number))
    re_pair_tables(owner, round_, None, "Two left")
    tables = layout(round_)
    assert (tables[1], len(tables[2]), sorted(tables[2] + tables[3])) == ((1, 2, 3, 4), 3, [5, 6, 9, 10, 11, 12])


def test_situation_6_a_rematch_is_shown_before_it_is_made(owner):
    event, _first, second = second_round(owner)
    pair = (entry(event, 3), entry(event, 2))
    with refused("flaws") as caught:
        swap_entries(owner, second, *pair, "Asked")
    assert caught.value.message == "Rematch: P001 / P002 already met in round 1."
    with refused("stale"):
        swap_entries(owner, second, *pair, "Asked", seen="another proposal")
    assert layout(second)[1] == (1, 3)
    swap_entries(owner, second, *pair, "Asked", seen=propose_swap(second, *pair).fingerprint)
    assert layout(second) == {1: (1, 2), 2: (5, 7), 3: (3, 6), 4: (4, 8)}


def test_situation_6_a_second_bye_made_by_hand_shows_in_the_review(owner, client):
    event = make_event(owner, walk_ins=3, rounds=3)
    finish_round(round_of(event, (1, 2), (3,)))
    draft, table = draft_of(event, (1, 3), (2,)), [[entry(event, 3)]]
    pair_by_hand(owner, draft, table, "Asked", seen=propose_by_hand(draft, table).fingerprint)
    client.force_login(owner)
    assert list(map(str, client.get(f"/events/{event.slug}/control/review/").context["flaws"])) in (
        [f"Rematch: {names} already met in round 1.", "Second bye: P003 already had one in round 1."]
        for names in ("P001 / P002", "P002 / P001")
    )


def test_situation_8_manual_pairing_has_a_reason_a_log_entry_and_a_public_mark(owner, client):
    event = make_event(owner, walk_ins=6)
    round_, table = round_of(event, (1, 2), (3, 4), (5, 6)), [[entry(event, 1), entry(event, 3)]]
    with refused("reason_needed"):
        pair_by_hand(owner, round_, table, " ")
    with pytest.raises(PermissionDenied):
        pair_by_hand(make_staff(event, Role.JUDGE), round_, table, "Feature match")
    pair_by_hand(owner, round_, table, "Feature match")
    before, after, reason = logged(event, "pairings.by_hand")
    assert (before, after[0], reason) == (["1: P001 / P002", "2: P003 / P004"], "1: P001 / P003", "Feature match")
    assert (meetings(round_), marked(round_)) == ([[1, 3], [2, 4], [5, 6]], [1, 2])
    assert client.get(f"/events/{event.slug}/pairings/").text.count("Paired by staff") == 2


@pytest.mark.parametrize(
    ("tables", "code"),
    [([], "bad_table"), ([[1, 2, 3]], "bad_table"), ([[1, 1]], "seated_twice"), ([[2, 1]], "unchanged")],
)
def test_an_impossible_manual_table_is_refused(owner, tables, code):
    event = make_event(owner, walk_ins=4)
    round_ = round_of(event, (1, 2), (3, 4))
    with refused(code):
        pair_by_hand(owner, round_, [[entry(event, number) for number in table] for table in tables], "Asked")


def test_nobody_from_another_event_can_be_seated(owner):
    event, stranger = make_event(owner, walk_ins=4), entry(make_event(walk_ins=4), 3)
    round_ = round_of(event, (1, 2), (3, 4))
    with refused("not_seated"):
        pair_by_hand(owner, round_, [[entry(event, 1), stranger]], "Asked")
    with refused("not_seated"):
        swap_entries(owner, round_, entry(event, 1), stranger, "Asked")


def test_a_swap_hands_over_the_bye_and_keeps_the_tables_extension(owner):
    event = make_event(owner, walk_ins=3)
    round_ = round_of(event, (1, 2), (3,))
    extend_match(owner, at(round_, 1), 5)
    swap_entries(owner, round_, entry(event, 1), entry(event, 3), "Asked")
    assert (layout(round_), at(round_, 1).extension) == ({1: (3, 2), None: (1,)}, timedelta(minutes=5))
    win(round_, 2)
    assert points(event) == {1: 3, 2: 3, 3: 0}


def test_a_swap_between_pods_keeps_the_seats(owner):
    event = make_event(owner, walk_ins=7, format_key="commander")
    round_ = round_of(event, (1, 2, 3, 4), (5, 6, 7))
    swap_entries(owner, round_, entry(event, 2), entry(event, 7), "Siblings")
    assert layout(round_) == {1: (1, 7, 3, 4), 2: (5, 6, 2)}


def test_a_bracket_a_round_robin_and_an_earlier_round_take_no_repair(owner):
    event, semis = semifinals(owner)
    with refused("bracket"):
        re_pair_tables(owner, semis, None, "Asked")
    with refused("not_current"):
        re_pair_tables(owner, event.rounds.first(), None, "Asked")
    league = make_event(owner, walk_ins=4)
    change(league, 1, system="round_robin")
    with refused("fixed_schedule"):
        swap_entries(owner, start_round(league), entry(league, 1), entry(league, 2), "Asked")


def test_a_round_taken_back_keeps_its_results_and_is_restored(owner):
    event, first, second = second_round(owner)
    start_clock(owner, second)
    finish_round(second)
    complete, draft = points(event), pair_round(owner, event)
    with refused("not_current"):
        take_back_round(owner, first, "Too early")
    take_back_round(owner, second, "Paired too early")
    draft.refresh_from_db()
    assert (current_round(event), draft.status, second.clock_ends_at) == (first, "discarded", None)
    assert points(event) == {1: 3, 2: 0, 3: 3, 4: 0, 5: 3, 6: 0, 7: 3, 8: 0}
    replacement = start_round(event)
    with refused("not_next"):
        restore_round(owner, second)
    take_back_round(owner, replacement, "The first was right")
    assert restorable_rounds(event) == [second, replacement]
    restore_round(owner, second)
    assert (current_round(event), points(event)) == (second, complete)


def test_a_round_is_not_taken_back_across_a_cut(owner):
    event = make_event(owner, walk_ins=4, rounds=1, cut=2)
    round_ = play_round(event)
    make_cut(owner, event)
    with refused("after_cut"):
        take_back_round(owner, round_, "Asked")


def test_situation_17_fixed_tables_and_ranges(owner):
    event = make_event(owner, walk_ins=10)
    set_table_ranges(owner, event, "101 - 102 ; 5")
    for number, table in ((1, 7), (2, 3), (5, 101)):
        fix_table(owner, entry(event, number), table)
    with refused("table_taken"):
        fix_table(owner, entry(event, 9), 7)
    round_ = round_of(event, (1, 2), (3, 4), (5, 6), (7, 8), (9, 10))
    assert event.table_ranges == "101-102, 5"
    assert layout(round_) == {3: (1, 2), 102: (3, 4), 101: (5, 6), 5: (7, 8), 103: (9, 10)}
    swap_entries(owner, round_, entry(event, 5), entry(event, 7), "Asked")
    assert (layout(round_)[101], layout(round_)[5]) == ((5, 8), (7, 6))


def test_situation_17_a_match_moves_with_its_result_and_no_mark(owner):
    event = make_event(owner, walk_ins=4)
    round_ = round_of(event, (1, 2), (3, 4))
    result = win(round_, 1)
    move_match(owner, at(round_, 1), 2)
    move_match(owner, at(round_, 1), 40)
    assert (layout(round_), at(round_, 2).result, marked(round_)) == ({2: (1, 2), 40: (3, 4)}, result, [])


def test_situation_2_a_team_match_with_one_duel_finished_is_protected(owner):
    event = make_team_event(4, owner=owner, team_size=3)
    round_ = round_of(event, (1, 2), (3, 4))
    enter_seat_results(owner, at(round_, 1), {0: Score.of([2, 0])})
    with refused("finished"):
        swap_entries(owner, round_, entry(event, 1), entry(event, 3), "Asked")
