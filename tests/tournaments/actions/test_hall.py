"""Events that share a weekend's hall never get the same table."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Role
from accounts.permissions import Permission, may
from engine.pairing.tables import describe_tables
from tests.support.factories import finish_round, make_event, make_user, owner_of, play_round, start_round
from tests.support.floor import at, entry, refused
from tests.support.weekend import add_event, assert_no_clash, held, make_weekend, tables_of
from tournaments.actions.drops import drop_entry
from tournaments.actions.events import cancel_event, copy_event, reopen_event
from tournaments.actions.latecomers import add_late_entry
from tournaments.actions.registration import NewEntry, Person
from tournaments.actions.repairs import fix_table, move_match, set_table_ranges
from tournaments.actions.results import clear_result
from tournaments.actions.rounds import pair_round, publish_round, seat_draft_pods
from tournaments.actions.stages import make_cut, update_stage
from tournaments.actions.take_back import restore_round, take_back_round
from tournaments.actions.weekends import add_to_weekend, delete_weekend, remove_from_weekend, update_weekend
from tournaments.queries.hall import Hall, draft_tables

pytestmark = pytest.mark.django_db

TOMORROW = timedelta(days=1)


def hall_of(tables, players=8, **details):
    main = make_event(walk_ins=players, name="Main", **{"rounds": 2, "cut": 0} | details)
    return main, make_weekend(main, tables), owner_of(main)


def test_a_side_event_does_not_sit_where_the_main_events_next_round_will():
    main, weekend, _owner = hall_of("1-10")
    side = add_event(weekend, "Side", 4)
    assert tables_of(start_round(side)) == [5, 6], "the main event's tables are set aside before its round 1"
    play_round(main)
    assert tables_of(start_round(add_event(weekend, "Other", 4))) == [7, 8]
    assert tables_of(start_round(main)) == [1, 2, 3, 4]
    assert Hall(weekend).free == [9, 10]


def test_tables_are_kept_for_those_who_have_byes_now():
    main, weekend, owner = hall_of("1-6")
    main.entries.filter(number__lte=4).update(awarded_byes=1)
    assert tables_of(play_round(main)) == [1, 2]
    with refused("hall_full"):
        pair_round(owner, add_event(weekend, "Side", 6))
    assert tables_of(start_round(main)) == [1, 2, 3, 4]


def test_a_full_hall_refuses_plainly_and_leaves_no_round():
    main, weekend, owner = hall_of("1-5")
    start_round(main)
    side = add_event(weekend, "Side", 4)
    with refused("hall_full") as caught:
        pair_round(owner, side)
    assert "Tables needed: 2. Tables left: 1. Other events have tables 1–4." in str(caught.value)
    assert (side.rounds.count(), held(side)) == (0, [])
    update_weekend(owner, weekend, tables="1-5, 101")
    assert tables_of(start_round(side)) == [5, 101]


def test_a_cut_and_each_round_of_its_bracket_free_tables_and_the_last_result_frees_all():
    main, _weekend, owner = hall_of("1-20", 16, rounds=1, cut=8)
    play_round(main)
    sizes = [len(held(main))]
    make_cut(owner, main)
    for _round in range(3):
        round_ = start_round(main)
        sizes.append(len(held(main)))
        finish_round(round_)
    assert (sizes, held(main)) == ([8, 4, 2, 1], [])


def test_repairs_and_latecomers_stay_off_another_events_tables():
    main, weekend, owner = hall_of("1-5", 4)
    first = start_round(main)
    start_round(add_event(weekend, "Side", 4))
    with refused("table_taken"):
        move_match(owner, at(first, 1), 3)
    with refused("table_taken"):
        fix_table(owner, entry(main, 1), 4)
    move_match(owner, at(first, 1), 5)
    assert held(main) == [2, 5]
    finish_round(first)
    second = pair_round(owner, main)
    for name in "AB":
        add_late_entry(owner, main, NewEntry([Person(name)]))
    assert tables_of(second) == [1, 2, 5]
    add_late_entry(owner, main, NewEntry([Person("C")]))
    with refused("hall_full"):
        add_late_entry(owner, main, NewEntry([Person("D")]))
    assert_no_clash(weekend)


def test_a_fixed_table_is_left_for_its_player_and_staff_are_told_when_it_is_taken():
    main, weekend, owner = hall_of("1-8", 4)
    fix_table(owner, entry(main, 1), 3)
    side = add_event(weekend, "Side", 4)
    assert tables_of(start_round(side)) == [2, 4]
    fix_table(owner, entry(main, 2), 4)
    draft = pair_round(owner, main)
    assert draft.matches.get(seats__entry__number=1).table == 3
    with refused("fixed_table_taken"):
        publish_round(owner, draft, accepted=[])
    assert_no_clash(weekend)


def test_an_events_own_tables_come_first_and_others_avoid_them():
    main, weekend, owner = hall_of("1-10", 4, starts_at=timezone.now() + TOMORROW)
    set_table_ranges(owner, main, "1-4")
    assert Hall(weekend).free == list(range(1, 11))
    assert tables_of(start_round(add_event(weekend, "Side", 4))) == [5, 6]
    assert tables_of(start_round(main)) == [1, 2]


def test_a_draft_holds_its_tables_once_seated():
    main, weekend, owner = hall_of("1-8")
    start_round(main)
    draft, late = (add_event(weekend, name, 8, format_key="draft") for name in ("Draft", "Late"))
    seat_draft_pods(owner, draft.stages.first())
    with refused("hall_full"):
        seat_draft_pods(owner, late.stages.first())
    assert held(draft) == tables_of(start_round(draft)) == [5, 6, 7, 8]


def test_a_seated_draft_stays_at_its_tables_whatever_else_changes():
    main, weekend, owner = hall_of("1-10")
    draft = add_event(weekend, "Draft", 8, format_key="draft")
    seat_draft_pods(owner, draft.stages.first())
    cancel_event(owner, main)
    for number in (1, 2):
        drop_entry(owner, entry(draft, number))
    fix_table(owner, entry(draft, 3), 1)
    assert (held(draft), draft_tables(draft.stages.first())) == ([1, 5, 6, 7, 8], {1: [5, 6, 7, 8]})


def test_an_event_that_its_players_leave_frees_its_tables():
    main, _weekend, owner = hall_of("1-10", 4)
    play_round(main)
    for number in (1, 2):
        drop_entry(owner, entry(main, number))
    assert held(main) == [1, 2]
    drop_entry(owner, entry(main, 3))
    assert held(main) == []


@pytest.mark.parametrize("way", ["joins late", "restored", "reopened", "result cleared"])
def test_a_match_that_comes_back_to_a_taken_table_moves(way):
    main, weekend, owner = hall_of("1-6", 4, rounds=1, starts_at=timezone.now() + TOMORROW)
    round_ = start_round(main)
    match = at(round_, 1)
    leave, come_back = {
        "joins late": (lambda: remove_from_weekend(owner, weekend, main), lambda: add_to_weekend(owner, weekend, main)),
        "restored": (lambda: take_back_round(owner, round_, "Oops"), lambda: restore_round(owner, round_)),
        "reopened": (lambda: cancel_event(owner, main), lambda: reopen_event(owner, main)),
        "result cleared": (lambda: finish_round(round_), lambda: clear_result(owner, match, reason="Oops")),
    }[way]
    leave()
    assert tables_of(start_round(add_event(weekend, "Side", 4))) == [1, 2]
    come_back()
    match.refresh_from_db()
    shown = {table["match"]: table["table"] for table in main.rounds.get().snapshot.tables}
    assert match.table == shown[match.pk] == 3
    assert_no_clash(weekend)


def test_an_event_that_does_not_fit_cannot_join_and_a_hall_in_use_cannot_be_deleted():
    main, weekend, owner = hall_of("1-5")
    start_round(main)
    start_round(side := add_event(weekend, "Side", 4, joins=False))
    with refused("hall_full"):
        add_to_weekend(owner, weekend, side)
    with refused("foreign_event"):
        add_to_weekend(owner, weekend, make_event(owner))
    with refused("hall_in_use"):
        delete_weekend(owner, weekend)
    assert list(weekend.events.all()) == [main]


def test_a_weekends_role_counts_in_its_events_alone(client):
    main, weekend, owner = hall_of("1-8")
    judge, outside = make_user(), add_event(weekend, "Outside", 0, joins=False)
    weekend.staff.create(user=judge, role=Role.JUDGE)
    start_round(main)
    client.force_login(judge)
    assert [may(judge, Permission.JUDGE, each) for each in (main, outside, main.organisation)] == [True, False, False]
    assert "/control/" in client.get(f"/events/{main.slug}/pairings/").text
    remove_from_weekend(owner, weekend, main)
    assert "/control/" not in client.get(f"/events/{main.slug}/pairings/").text


def test_a_stage_has_a_start_that_a_copy_shifts(client):
    main, weekend, owner = hall_of("1-8", cut=4, time_zone="Europe/Paris")
    update_weekend(owner, weekend, time_zone="Europe/Paris")
    playoff, start = main.stages.get(number=2), main.starts_at.replace(hour=9, minute=15) + TOMORROW
    with refused("bad_time"):
        update_stage(owner, playoff, starts_at=main.starts_at - TOMORROW)
    update_stage(owner, playoff, starts_at=start)
    for page in (main, main.weekend):
        assert f"{start.astimezone(main.zone):%H:%M}" in client.get(page.get_absolute_url()).text
    copy = copy_event(owner, main, name="Next", starts_at=main.starts_at + timedelta(minutes=1))
    assert (copy.stages.get(number=2).starts_at, copy.weekend) == (start + timedelta(minutes=1), None)


def test_tables_are_written_as_ranges():
    assert [describe_tables(each) for each in ([], [3], [9, 2, 1, 3, 3, 11, 12])] == ["", "3", "1–3, 9, 11–12"]
