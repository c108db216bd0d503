from datetime import time
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError

from online.actions.settings import configure_remote_play
from online.queries.rooms import settings_of
from scheduling.actions.rounds import configure_schedule
from scheduling.tasks import pair_ended_rounds
from scheduling.times import next_weekly
from tests.support.browser import form_on
from tests.support.factories import finish_round, make_event, make_user, owner_of, start_round
from tests.support.floor import refused, round_of, win
from tests.support.leagues import SUNDAY, make_league, take_mail, utc
from tests.support.weekend import make_weekend
from tournaments.actions.events import copy_event, finish_event, reopen_event
from tournaments.actions.files import export_event, import_event
from tournaments.actions.rounds import pair_round, pause_clock, start_clock
from tournaments.actions.take_back import restore_round, take_back_round
from tournaments.models import Result

pytestmark = pytest.mark.django_db

MONDAY, END = utc("03-18", 12), utc("03-24", 19)


@pytest.fixture
def event(move_to):
    move_to(MONDAY)
    event, _users = make_league(pairs_by_itself=True)
    round_of(event, (1, 2), (3, 4))
    return event


def ends(event):
    return [each.clock_ends_at for each in event.rounds.published()]


@pytest.mark.parametrize(
    ("earliest", "hour", "expected"),
    [
        (utc("03-26", 0), time(20), utc("03-31", 18)),
        (utc("10-22", 0), time(20), utc("10-27", 19)),
        (utc("03-26", 0), time(2, 30), utc("03-31", 1, 30)),
        (utc("10-22", 0), time(2, 30), utc("10-27", 0, 30)),
        (utc("03-24", 19, 1), time(20), utc("03-31", 18)),
    ],
)
def test_the_weekly_hour_is_on_the_wall_clock(earliest, hour, expected):
    assert next_weekly(earliest, SUNDAY, hour, ZoneInfo("Europe/Paris")) == expected


@pytest.mark.parametrize("has_rooms", [False, True])
def test_the_next_round_comes_once_at_the_weekly_hour(event, move_to, has_rooms):
    if has_rooms:
        configure_remote_play(owner_of(event), event, mode="table")
    finish_round(event.rounds.get())
    move_to(utc("03-24", 18, 59))
    pair_ended_rounds()
    assert ends(event) == [END]
    move_to(END)
    for _twice in range(2):
        pair_ended_rounds()
    assert ends(event) == [END, utc("03-31", 18)]
    assert event.log.filter(change="round.published").first().actor is None
    assert event.rooms.filter(match__round__number=2).count() == 2 * has_rooms


def test_a_task_that_is_weeks_late_publishes_one_round_with_time_to_play_it(event, move_to):
    finish_round(event.rounds.get())
    move_to(utc("04-13", 12))
    for _twice in range(2):
        pair_ended_rounds()
    assert ends(event) == [END, utc("04-21", 18)]


def test_a_round_published_early_ends_a_week_after_the_previous_one(event, move_to):
    finish_round(event.rounds.get())
    move_to(utc("03-21", 12))
    assert start_round(event).clock_ends_at == utc("03-31", 18)


def test_a_missing_result_is_waited_for_and_staff_are_told_once(event, move_to, client):
    round_, owner = event.rounds.get(), owner_of(event)
    win(round_, 1)
    make_weekend(event).staff.create(user=(helper := make_user()), role="scorekeeper")
    move_to(END)
    pair_ended_rounds()
    told = take_mail("waits for the staff")
    assert told.keys() == {owner.email, helper.email}
    assert "1 table has no result" in told[owner.email]
    pair_ended_rounds()
    assert (take_mail(), Result.objects.count(), event.rounds.count()) == ({}, 1, 1)
    client.force_login(owner)
    assert "1 table has no result" in client.get(f"/events/{event.slug}/control/").text
    win(round_, 3)
    pair_ended_rounds()
    assert len(ends(event)) == 2


def _doubt(event):
    Result.objects.update(is_in_doubt=True)


def _take_back(event):
    take_back_round(owner_of(event), start_round(event), "Too early")


def _reopen(event):
    finish_event(owner_of(event), event)
    reopen_event(owner_of(event), event)
    event.log.update(at=END)


@pytest.mark.parametrize(
    ("interfere", "cause"),
    [
        (_doubt, "rests on a penalty"),
        (lambda event: pair_round(owner_of(event), event), "is a draft"),
        (_take_back, "Staff undid"),
        (_reopen, "Staff undid"),
        (lambda event: event.stages.update(planned_rounds=1), "Finish the event"),
        (lambda event: type(event).objects.update(table_ranges="1"), "too few"),
    ],
)
def test_what_is_undecided_is_left_to_staff(event, move_to, interfere, cause):
    finish_round(event.rounds.get())
    interfere(event)
    move_to(END)
    pair_ended_rounds()
    assert cause in take_mail("waits for the staff")[owner_of(event).email]
    assert ends(event) == [END]


def test_a_paused_clock_pairs_nothing(event, move_to):
    finish_round(round_ := event.rounds.get())
    pause_clock(owner_of(event), round_)
    move_to(END)
    pair_ended_rounds()
    assert event.rounds.count() == 1


def test_a_paused_round_shows_no_end(event, client):
    client.force_login(event.players.first().user)
    pages = [f"/events/{event.slug}/{page}/" for page in ("seat", "match-time")]
    assert all("Play before Sunday" in client.get(page).text for page in pages)
    pause_clock(owner_of(event), event.rounds.get())
    assert not any("Play before" in client.get(page).text for page in pages)


@pytest.mark.parametrize(("restored", "end"), [(utc("03-23", 12), END), (utc("03-25", 12), utc("03-31", 18))])
def test_a_restored_round_ends_at_the_weekly_hour(event, move_to, restored, end):
    take_back_round(owner_of(event), round_ := event.rounds.get(), "By mistake")
    move_to(restored)
    restore_round(owner_of(event), round_)
    assert ends(event) == [end]


def test_a_round_published_before_rounds_lasted_days_becomes_one(move_to):
    move_to(MONDAY)
    event = make_event(walk_ins=4, time_zone="Europe/Paris")
    start_clock(owner_of(event), start_round(event))
    configure_schedule(owner_of(event), event, round_days=7, ends_on=SUNDAY, ends_at_hour=time(20))
    assert ends(event) == [END]


def test_an_imported_copy_pairs_nothing_by_itself(event, move_to):
    finish_round(event.rounds.get())
    owner = owner_of(event)
    copy = import_event(owner, event.organisation, export_event(owner, event))
    copy.log.filter(change="event.imported").update(at=END)
    move_to(END)
    pair_ended_rounds()
    assert (len(ends(event)), len(ends(copy))) == (2, 1)
    assert "was imported" in take_mail("waits for the staff")[owner.email]


def test_the_settings_reach_the_rooms_and_a_copy(client):
    event = make_event(walk_ins=2)
    owner, address = owner_of(event), f"/events/{event.slug}/settings/long-rounds/"
    configure_remote_play(owner, event, mode="elsewhere")
    with refused("rounds_too_short"):
        configure_schedule(owner, event, pairs_by_itself=True)
    with pytest.raises(ValidationError):
        configure_schedule(owner, event, round_days=7, ends_on=SUNDAY)
    client.force_login(owner)
    form = form_on(client.get(address), "round_days")
    client.post(address, form | {"round_days": 7, "ends_on": 0, "ends_at_hour": "21:30"})
    assert settings_of(event).has_long_rounds
    assert "changed this meanwhile" in client.post(address, form | {"round_days": 3}).text
    copy = copy_event(owner, event, name="Next season", starts_at=MONDAY)
    assert (copy.schedule.ends_on, copy.schedule.ends_at_hour, copy.stages.first().lasts_days) == (
        0,
        time(21, 30),
        True,
    )
