from datetime import timedelta

import icalendar
import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.actions.personal_data import delete_account, export_account
from online.actions.deadlines import watch_deadlines
from online.actions.settings import configure_remote_play
from scheduling.actions.times import accept_time, cancel_time, choose_zone, offer_times, withdraw_time
from scheduling.models import Arrangement, Offer, OwnZone
from scheduling.queries import overview_of, times_of
from scheduling.tasks import remind_of_matches
from tests.support.api import Api, failure
from tests.support.browser import form_on
from tests.support.factories import make_event, make_user, owner_of, start_round
from tests.support.floor import at, entry, refused, round_of, win
from tests.support.leagues import make_league, take_mail, utc
from tournaments.actions.latecomers import mark_no_show
from tournaments.actions.repairs import swap_entries

pytestmark = pytest.mark.django_db

TUESDAY, FRIDAY, SATURDAY = utc("03-05", 19), utc("03-08", 19), utc("03-09", 19)


@pytest.fixture
def league(move_to):
    """Ada meets Basile, and Chloé meets Dario, until Sunday 10 March."""
    move_to(utc("03-04", 12))
    event, users = make_league()
    round_ = round_of(event, (1, 2), (3, 4))
    choose_zone(users[1], "America/Toronto")
    take_mail()
    return event, at(round_, 1), users


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def states(round_):
    return [(each.match.table, each.state, list(map(str, each.awaited))) for each in overview_of(round_)]


def agree(match, users, time):
    offer_times(users[0], match, [time])
    accept_time(users[1], match, time)


def test_an_offer_a_counter_offer_and_an_agreement(league):
    _event, match, (ada, basile, *_) = league
    offer_times(ada, match, [TUESDAY, FRIDAY])
    offer_times(ada, match, [TUESDAY])
    assert states(match.round) == [(2, "silent", []), (1, "waiting", ["Basile"])]
    mail = take_mail("Ada can play")
    assert list(mail) == [basile.email]
    assert "Tuesday 5 March, 14:00 (America/Toronto)\nFriday 8 March, 14:00 (America/Toronto)" in mail[basile.email]

    offer_times(basile, match, [SATURDAY])
    assert states(match.round)[1] == (1, "waiting", ["Ada"])
    for _twice in range(2):
        accept_time(ada, match, SATURDAY)
    assert (times_of(match).starts_at, Offer.objects.count()) == (SATURDAY, 0)
    assert states(match.round)[1] == (1, "arranged", [])
    mail = take_mail("Your match is arranged")
    assert "20:00 (Europe/Paris)" in mail[ada.email]
    assert "14:00 (America/Toronto)" in mail[basile.email]
    assert match.round.event.log.filter(change="time.agreed").count() == 1


def test_pages_left_open_change_nothing(league):
    _event, match, (ada, basile, chloe, _) = league
    offer_times(ada, match, [TUESDAY, FRIDAY])
    withdraw_time(ada, match, TUESDAY)
    with refused("not_offered"):
        accept_time(basile, match, TUESDAY)
    accept_time(ada, match, FRIDAY)
    assert times_of(match).starts_at is None
    accept_time(basile, match, FRIDAY)
    with refused("stale"):
        withdraw_time(ada, match, FRIDAY)
    offer_times(basile, match, [SATURDAY])
    assert times_of(match).starts_at == FRIDAY
    accept_time(ada, match, SATURDAY)
    with refused("stale"):
        cancel_time(basile, match, FRIDAY)
    with pytest.raises(PermissionDenied):
        cancel_time(chloe, match, SATURDAY)
    take_mail()
    for _twice in range(2):
        cancel_time(basile, match, SATURDAY)
    assert (times_of(match).state, list(take_mail("Basile cancelled"))) == ("silent", [ada.email])


def test_a_time_lies_between_now_and_the_end_of_the_round(league, move_to):
    _event, match, (ada, basile, *_) = league
    for code, time in (("in_the_past", utc("03-04", 11)), ("after_the_round", utc("03-10", 19))):
        with refused(code):
            offer_times(ada, match, [TUESDAY, time])
    with refused("too_many_offers"):
        offer_times(ada, match, [TUESDAY + timedelta(hours=hours) for hours in range(11)])
    assert not Offer.objects.exists()
    offer_times(ada, match, [TUESDAY])
    move_to(FRIDAY)
    with refused("in_the_past"):
        accept_time(basile, match, TUESDAY)
    remind_of_matches()
    assert not Offer.objects.exists()
    win(match.round, 1)
    with refused("not_to_arrange"):
        offer_times(ada, match, [SATURDAY])


@pytest.mark.parametrize(
    ("now", "typed", "cause"),
    [
        (utc("03-04", 12), "2030-03-10T02:30", "does not exist in America/Toronto"),
        (utc("10-28", 12), "2030-11-03T01:30", "happens twice in America/Toronto"),
        (utc("03-04", 12), "2030-03-06", "Give a date and an hour"),
        (utc("03-04", 12), "0001-01-01T00:00", "Give a date and an hour"),
    ],
)
def test_a_time_that_is_not_one_instant_is_refused_with_its_cause(move_to, now, typed, cause):
    move_to(now)
    event, (ada, _) = make_league(2)
    start_round(event)
    choose_zone(ada, "America/Toronto")
    client, address = browser_of(ada), f"/events/{event.slug}/match-time/"
    shown = client.post(address, form_on(client.get(address), "time1") | {"time1": typed})
    assert (cause in shown.text, typed in shown.text, Offer.objects.count()) == (True, True, 0)


def test_a_time_is_read_in_the_zone_that_its_page_named(league):
    event, _match, (ada, *_) = league
    client, address = browser_of(ada), f"/events/{event.slug}/match-time/"
    form = form_on(client.get(address), "time1")
    choose_zone(ada, "Asia/Tokyo")
    client.post(address, form | {"time2": "2030-03-05T20:00"})
    assert Offer.objects.get().starts_at == TUESDAY


def test_new_opponents_inherit_nothing(league):
    event, match, users = league
    agree(match, users, FRIDAY)
    client, address = browser_of(users[0]), f"/events/{event.slug}/match-time/"
    form = form_on(client.get(address), "time1")
    swap_entries(owner_of(event), match.round, entry(event, 2), entry(event, 3), "Wrong seats")
    assert set(take_mail("time is cancelled")) == {users[0].email, users[1].email}
    assert (
        "changed meanwhile"
        in client.post(address, form | {"time1": "2030-03-05T20:00"}, follow=True, HTTP_REFERER=address).text
    )
    assert not Arrangement.objects.exists()


def test_a_pod_needs_everyone_and_keeps_its_time_without_an_absentee(move_to):
    move_to(utc("03-04", 12))
    event, users = make_league(format_key="commander")
    match = at(round_of(event, (1, 2, 3, 4)), 1)
    agree(match, users, FRIDAY)
    accept_time(users[2], match, FRIDAY)
    assert states(match.round) == [(1, "waiting", ["Dario"])]
    mark_no_show(owner_of(event), match, [entry(event, 4)])
    assert [each.starts_at for each in overview_of(match.round)] == [FRIDAY]


def test_one_reminder_and_none_too_late(league, move_to):
    _event, match, users = league
    agree(match, users, TUESDAY)
    agree(at(match.round, 2), users[2:], FRIDAY)
    reminded = []
    for moment in (utc("03-05", 17, 59), utc("03-05", 18), utc("03-05", 18, 1), utc("03-08", 19, 5)):
        move_to(moment)
        remind_of_matches()
        reminded.append(set(take_mail("starts soon")))
    assert reminded == [set(), {users[0].email, users[1].email}, set(), set()]


def test_rooms_remind_only_those_who_have_no_time(move_to):
    move_to(utc("03-04", 12))
    event, users = make_league()
    configure_remote_play(owner_of(event), event, mode="elsewhere")
    round_ = round_of(event, (1, 2), (3, 4))
    event.rooms.update(opened_at=utc("03-04", 12))
    assert "Sunday 10 March, 20:00 (Europe/Paris)" in take_mail("Arrange your match")[users[0].email]
    agree(at(round_, 1), users, utc("03-10", 15))
    move_to(utc("03-09", 20))
    watch_deadlines()
    assert set(take_mail("still to be played")) == {users[2].email, users[3].email}
    remind_of_matches()
    assert take_mail() == {}


def test_without_rooms_those_who_have_no_time_are_reminded_once_too(league, move_to):
    _event, match, users = league
    agree(match, users, utc("03-10", 15))
    reminded = []
    for moment in (utc("03-09", 18), utc("03-09", 20), utc("03-09", 21)):
        move_to(moment)
        remind_of_matches()
        reminded.append(set(take_mail("before the round ends")))
    assert reminded == [set(), {users[2].email, users[3].email}, set()]


def test_a_calendar_moves_its_entry_to_the_new_time(league):
    event, match, users = league
    client, entries = browser_of(users[0]), []
    for time in (TUESDAY, FRIDAY):
        agree(match, users, time)
        entries += icalendar.Calendar.from_ical(client.get(f"/events/{event.slug}/match-time/match.ics").content).events
    first, second = entries
    assert (first.start, second.start, first["uid"]) == (TUESDAY, FRIDAY, second["uid"])
    assert first["sequence"] < second["sequence"]


def test_the_seat_follows_the_time_and_the_readers_zone(league, django_capture_on_commit_callbacks):
    event, match, (ada, basile, *_) = league
    client, seat = browser_of(basile), f"/events/{event.slug}/seat/"
    assert "Play before Sunday 10 March, 15:00 (America/Toronto)" in client.get(seat).text
    offer_times(ada, match, [FRIDAY])
    assert "Times are offered to you" in client.get(seat).text
    accept_time(basile, match, FRIDAY)
    assert "Agreed: Friday 8 March, 14:00 (America/Toronto)" in client.get(seat).text
    with django_capture_on_commit_callbacks(execute=True):
        client.post("/profile/time-zone/", {"time_zone": "Asia/Tokyo"})
    assert "Agreed: Saturday 9 March, 04:00 (Asia/Tokyo)" in client.get(seat).text


def test_an_evening_has_nothing_to_arrange_and_its_seat_asks_nothing():
    ada = make_user("Ada")
    event = make_event(players=[ada], walk_ins=1)
    match, client = start_round(event).matches.get(), browser_of(ada)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(f"/events/{event.slug}/seat/").status_code == 200
    assert not any("scheduling_" in each["sql"] for each in queries)
    with refused("not_to_arrange"):
        offer_times(ada, match, [FRIDAY])


def test_the_api_wants_an_offset(league):
    event, match, (ada, basile, *_) = league
    address = f"events/{event.slug}/matches/{match.pk}/times/"
    assert failure(Api(ada)("POST", address, {"times": ["2030-03-08T20:00"]}))[0] == 400
    assert Api(ada)("POST", address, {"times": ["2030-03-08T20:00+01:00"]}).json()["state"] == "waiting"
    reply = Api(basile)("POST", f"{address}accept/", {"time": "2030-03-08T14:00-05:00"}).json()
    assert (reply["state"], times_of(match).starts_at) == ("arranged", FRIDAY)


def test_times_and_zone_are_exported_and_erased(league):
    _event, match, users = league
    agree(match, users, FRIDAY)
    offer_times(users[1], match, [SATURDAY])
    data = export_account(users[1])
    assert (data["time_zone"], data["match_times"][0]["starts_at"]) == ("America/Toronto", FRIDAY)
    assert (data["offered_times"][0]["starts_at"], export_account(users[2])["match_times"]) == (SATURDAY, [])
    delete_account(users[1])
    assert (OwnZone.objects.count(), Offer.objects.count()) == (0, 0)
