from datetime import date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from dateutil import rrule
from django.core.exceptions import PermissionDenied
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import Role
from decklists.actions.formats import create_house_format, use_house_format
from notifications.models import Topic
from online.actions.settings import configure_remote_play
from payments.actions.ledger import record_payment
from payments.actions.prices import add_price, remove_price
from payments.actions.prizes import add_prize
from payments.queries.ledger import balance_of
from shop.actions.repeats import (
    change_following,
    publish_repeat,
    repeat_event,
    restore_date,
    set_repeat_end,
    skip_date,
)
from shop.models import Repeat
from shop.queries.repeats import day_after, rules_for
from tests.support.browser import form_on
from tests.support.factories import make_event, make_staff, play_round, start_round
from tournaments.actions.events import delete_event, update_event
from tournaments.actions.questions import add_question, store_answers
from tournaments.actions.registration import add_walk_ins
from tournaments.actions.stages import add_stage
from tournaments.actions.teams import set_team_size
from tournaments.models import Event
from web.errors import ActionRefusedError

PARIS = ZoneInfo("Europe/Paris")
# A Friday. Summer time begins on Sunday the 28th.
START = datetime(2100, 3, 19, 19, tzinfo=PARIS)
END = date(2100, 4, 9)


@pytest.fixture
def event(owner):
    deadline = START - timedelta(days=6)
    return make_event(owner, starts_at=START, time_zone="Europe/Paris", entry_fee=Decimal(10), refund_deadline=deadline)


@pytest.fixture
def weeks(owner, event):
    repeat_event(owner, event, every="week", until=END)
    return list(Event.objects.all())


def local(name="starts_at"):
    return [f"{moment.astimezone(PARIS):%d/%m %H:%M}" for moment in Event.objects.values_list(name, flat=True)]


@given(st.dates(date(2020, 1, 1), date(2100, 1, 1)))
def test_each_rule_gives_the_dates_of_its_icalendar_rule(day):
    weekday, monthly = rrule.weekdays[day.weekday()], {"freq": rrule.MONTHLY}
    rules = {
        "week": {"freq": rrule.WEEKLY},
        "two_weeks": {"freq": rrule.WEEKLY, "interval": 2},
        "month": monthly | {"byweekday": weekday((day.day + 6) // 7)},
        "month_end": monthly | {"byweekday": weekday(-1)},
    }
    for every in rules_for(day):
        expected = [each.date() for each in rrule.rrule(dtstart=day, count=14, **rules[every])]
        assert [day_after(day, every, periods) for periods in range(14)] == expected


def test_an_owner_plans_every_friday_but_one_and_the_hour_survives_summer_time(owner, event, client):
    add_price(owner, event, "Early", Decimal(8), START - timedelta(days=7))
    add_prize(owner, event, first_rank=1, share=50)
    client.force_login(owner)
    path = f"{event.get_absolute_url()}settings/repeat/?every=week&until={END}"
    assert form_on(client.get(path), "days")["days"] == ["2100-03-26", "2100-04-02", "2100-04-09"]
    for _twice in range(2):
        page = client.post(path, {"days": ["2100-04-02", "2100-04-09"]}, follow=True, HTTP_REFERER=path)
    assert ("Every Friday" in page.text, "already repeats" in page.text) == (True, True)
    assert local() == ["19/03 19:00", "02/04 19:00", "09/04 19:00"]
    assert local("refund_deadline") == ["13/03 19:00", "27/03 19:00", "03/04 19:00"]
    second = Event.objects.all()[1]
    assert (second.prices.get().until, second.prizes.get().share) == (datetime(2100, 3, 26, 19, tzinfo=PARIS), 50)


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"until": date(2100, 3, 25)}, "No upcoming date"),
        ({"until": date(9999, 12, 31)}, "2 years ahead"),
        ({"every": "month_end"}, "does not fit"),
        ({"skipped": [date(2100, 3, 27)]}, "not one of this repeat’s dates"),
    ],
)
def test_a_repeat_that_makes_no_sense_is_refused_whole(owner, event, asked, cause):
    with pytest.raises(ActionRefusedError, match=cause):
        repeat_event(owner, event, **{"every": "week", "until": END} | asked)
    assert (Event.objects.count(), Repeat.objects.count()) == (1, 0)


def test_a_played_event_repeats_from_now_on_and_its_rounds_follow_each_attendance(owner):
    event = make_event(owner, walk_ins=4, starts_at=datetime.now(PARIS) - timedelta(days=24))
    play_round(event)
    repeat_event(owner, event, every="week", until=event.starts_on + timedelta(weeks=5))
    copies = Event.objects.exclude(pk=event.pk)
    assert [(each.starts_on - event.starts_on).days for each in copies] == [28, 35]
    assert list(copies[0].stages.values_list("planned_rounds", "cut")) == [(None, None)] * 2


def test_a_drafts_dates_are_published_together_and_discord_hears_of_one(owner):
    event = make_event(owner, starts_at=START, is_draft=True)
    hooks = [
        event.organisation.webhooks.create(url="http://127.0.0.1:9/", topics=Topic.values, style=style)
        for style in ("discord", "json")
    ]
    repeat_event(owner, event, every="week", until=END)
    assert not Event.objects.public().exists()
    publish_repeat(owner, event)
    assert (Event.objects.public().count(), [hook.deliveries.count() for hook in hooks]) == (4, [1, 4])


def test_skipping_keeps_registrations_and_can_be_undone(owner, event, weeks):
    add_walk_ins(owner, weeks[2], ["Zoé"])
    for day in [each.starts_on for each in weeks[1:3]] * 2:
        skip_date(owner, event, day)
    assert [each.status for each in Event.objects.all()] == ["registration", "cancelled", "registration"]
    for day in [each.starts_on for each in weeks[1:3]] * 2:
        restore_date(owner, event, day)
    assert [(each.status, each.entries.count()) for each in Event.objects.all()] == [
        ("registration", count) for count in (0, 0, 1, 0)
    ]


def test_the_end_moves_but_never_over_a_registration(owner, event, weeks):
    skip_date(owner, event, END)
    set_repeat_end(owner, event, date(2100, 4, 16))
    assert local() == ["19/03 19:00", "26/03 19:00", "02/04 19:00", "16/04 19:00"]
    add_walk_ins(owner, Event.objects.last(), ["Zoé"])
    with pytest.raises(ActionRefusedError, match="have registered"):
        set_repeat_end(owner, event, START.date())
    with pytest.raises(ActionRefusedError, match="meanwhile"):
        set_repeat_end(owner, event, date(2100, 5, 1), seen_until=END)
    assert Event.objects.count() == 4
    skip_date(owner, event, date(2100, 4, 16))
    set_repeat_end(owner, event, START.date())
    assert local() == ["19/03 19:00", "16/04 19:00"]
    delete_event(owner, event)
    assert not Repeat.objects.exists()


def test_this_and_the_following_change_but_keep_their_players_payments_and_own_names(owner, event, client):
    price = add_price(owner, event, "Member", Decimal(8))
    repeat_event(owner, event, every="week", until=date(2100, 4, 16))
    _first, this, paid, special, _last = Event.objects.all()
    add_walk_ins(owner, paid, ["Zoé", "Max", "Ada"])
    record_payment(owner, paid.entries.first(), Decimal(10), "cash")
    update_event(owner, special, name="Easter special")
    update_event(owner, this, starts_at=datetime(2100, 3, 25, 20, tzinfo=PARIS), entry_fee=Decimal(12), capacity=2)
    remove_price(owner, this.prices.get())
    add_price(owner, this, "Student", Decimal(9))
    add_stage(owner, this, "swiss")

    client.force_login(owner)
    path = f"{this.get_absolute_url()}settings/repeat/following/"
    shown = form_on(client.get(path), "parts")
    assert shown["parts"] == ["starts_at", "capacity", "entry_fee", "refund_deadline", "structure", "extras"]
    for _twice in range(2):
        assert "3 dates were changed" in client.post(path, shown, follow=True).text

    assert local() == ["19/03 19:00", "25/03 20:00", "01/04 20:00", "08/04 20:00", "15/04 20:00"]
    assert local("refund_deadline")[1:] == ["20/03 19:00", "27/03 19:00", "03/04 19:00", "10/04 19:00"]
    now = [(each.entry_fee, each.prices.get().name, each.stages.count()) for each in Event.objects.all()]
    assert now == [(10, price.name, 2), *[(12, "Student", 3)] * 4]
    assert Event.objects.get(pk=special.pk).name == "Easter special"
    assert [balance_of(entry).due for entry in Event.objects.get(pk=paid.pk).entries.active()] == [0, 12, 12]
    set_repeat_end(owner, this, date(2100, 4, 22))
    assert local()[-1] == "22/04 20:00"

    update_event(owner, this, capacity=3)
    assert "changed this meanwhile" in client.post(path, shown).text


def test_a_date_that_has_begun_or_cannot_follow_stays_whole(owner, event, weeks):
    add_walk_ins(owner, weeks[1], ["Zoé", "Max"])
    start_round(weeks[1])
    add_walk_ins(owner, weeks[2], ["Zoé"])
    update_event(owner, event, venue="Cellar")
    set_team_size(owner, event, 3)
    applied = change_following(owner, event, ["venue", "structure"])
    assert (applied.changed, [each for each, _why in applied.refused]) == ([weeks[3]], [weeks[2]])
    assert list(Event.objects.values_list("venue", "team_size")) == [("Cellar", 3), ("", 1), ("", 1), ("Cellar", 3)]
    with pytest.raises(ActionRefusedError, match="has begun"):
        skip_date(owner, event, weeks[1].starts_on)


def test_an_organiser_of_one_date_cannot_touch_the_others(event, weeks):
    with pytest.raises(PermissionDenied):
        skip_date(make_staff(event, Role.ORGANISER), event, END)


def test_questions_house_formats_and_remote_play_follow_and_answers_stay(owner, event):
    update_event(owner, event, question="Your Riot ID")
    repeat_event(owner, event, every="week", until=date(2100, 3, 26))
    later = Event.objects.last()
    add_walk_ins(owner, later, ["Zoé"])
    store_answers(later, [(later.players.get(), {later.questions.get().pk: "zoe#EUW"})], by_staff=True)
    add_question(owner, event, label="Pizza?", kind="text")
    use_house_format(
        owner, event, "modern", create_house_format(owner, event.organisation, event.game, "modern", "Tiny")
    )
    configure_remote_play(owner, event, mode="table")
    for _twice in range(2):
        assert change_following(owner, event, ["extras"]).changed == [later]
    later = Event.objects.last()
    assert [(each.label, each.answers.count()) for each in later.questions.all()] == [
        ("Your Riot ID", 1),
        ("Pizza?", 0),
    ]
    assert (later.house_formats.get().house.name, later.remote.mode) == ("Tiny", "table")


def test_an_early_price_keeps_its_distance_from_a_date_that_moves(owner, event):
    add_price(owner, event, "Early", Decimal(8), event.starts_at - timedelta(days=2))
    repeat_event(owner, event, every="week", until=date(2100, 3, 26))
    update_event(owner, event, starts_at=datetime(2100, 3, 23, 20, tzinfo=PARIS))
    change_following(owner, event, ["starts_at"])
    assert Event.objects.last().prices.get().until == datetime(2100, 3, 28, 20, tzinfo=PARIS)
