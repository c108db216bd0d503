"""The dates of a repeat, and what sets one of its events apart from the following ones."""

from calendar import monthrange
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import count, takewhile

from dateutil.relativedelta import relativedelta, weekday
from django.utils import timezone
from django.utils.translation import gettext as _

from shop.models import Occurrence, Repeat
from tournaments.actions.copies import parts_of
from tournaments.models import Event
from web.dates import format_date

Every = Repeat.Every


def occurrence_of(event: Event) -> Occurrence | None:
    return Occurrence.objects.filter(event=event).select_related("repeat").first()


def as_first_occurrence(event: Event) -> Occurrence:
    """Unsaved."""
    start = event.starts_at.astimezone(event.zone)
    return Occurrence(number=0, day=start.date(), time=start.time(), event=event)


def start_of(occurrence: Occurrence, event: Event) -> datetime:
    """In `event`'s time zone, so that the hour stays the same across a change of summer time."""
    return datetime.combine(occurrence.day, occurrence.time, event.zone)


def day_after(day: date, every: str, periods: int) -> date:
    if every in (Every.WEEK, Every.TWO_WEEKS):
        return day + relativedelta(weeks=periods * (2 if every == Every.TWO_WEEKS else 1))
    if every == Every.MONTH_END or _week_of(day) == 5:
        return day + relativedelta(months=periods, day=31, weekday=weekday(day.weekday(), -1))
    return day + relativedelta(months=periods, day=1, weekday=weekday(day.weekday(), _week_of(day)))


def occurrences_after(last: Occurrence, every: str, until: date, event: Event) -> list[Occurrence]:
    """Unsaved, and without those whose time has passed."""
    endless: Iterator[Occurrence] = (
        Occurrence(number=last.number + periods, day=day_after(last.day, every, periods), time=last.time)
        for periods in count(1)
    )
    now = timezone.now()
    return [each for each in takewhile(lambda each: each.day <= until, endless) if start_of(each, event) > now]


def rules_for(day: date) -> dict[str, str]:
    """The ways to repeat that this day fits, in words."""
    fits = {Every.MONTH: _week_of(day) < 5, Every.MONTH_END: day.day + 7 > monthrange(day.year, day.month)[1]}
    return {every.value: describe_rule(every, day) for every in Every if fits.get(every, True)}


def describe_rule(every: str, day: date) -> str:
    monthly = [
        _("The first %(weekday)s of each month"),
        _("The second %(weekday)s of each month"),
        _("The third %(weekday)s of each month"),
        _("The fourth %(weekday)s of each month"),
        _("The last %(weekday)s of each month"),
    ]
    wordings: dict[str, str] = {
        Every.WEEK: _("Every %(weekday)s"),
        Every.TWO_WEEKS: _("Every other %(weekday)s"),
        Every.MONTH: monthly[_week_of(day) - 1],
        Every.MONTH_END: monthly[-1],
    }
    return wordings[every] % {"weekday": format_date(day, "l")}


def _week_of(day: date) -> int:
    return (day.day - 1) // 7 + 1


def following(own: Occurrence) -> list[Occurrence]:
    later = own.repeat.occurrences.filter(number__gt=own.number)
    return list(later.select_related("event").prefetch_related("event__stages"))


def is_changeable(event: Event | None) -> bool:
    return event is not None and event.status == Event.Status.REGISTRATION and event.starts_at > timezone.now()


def in_step_with(event: Event, own: Occurrence, later: Occurrence) -> Occurrence:
    """Where `later` would be if the repeat went on from `event`'s present start. Unsaved."""
    moved = as_first_occurrence(event)
    moved.day = day_after(moved.day, own.repeat.every, later.number - own.number)
    return moved


def differences(event: Event, own: Occurrence, later: Sequence[Occurrence]) -> Counter[str]:
    """For each part of `event`, how many of the `later` events have another value."""
    parts, found = parts_of(event), Counter[str]()
    for each in later:
        if each.event:
            wanted = parts | {"starts_at": start_of(in_step_with(event, own, each), event)}
            found.update(name for name, value in parts_of(each.event).items() if value != wanted[name])
    return found
