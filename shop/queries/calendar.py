"""An organisation's events, by month and as a feed."""

import re
from calendar import Calendar
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.utils import timezone

from accounts.models import Organisation
from tournaments.exports import calendar_entry, write_calendar
from tournaments.models import Event, LogEntry, Stage
from tournaments.models.event import YEARS
from tournaments.queries.events import with_attendance

FEED_LOOKS_BACK = timedelta(days=366)
MOST_IN_A_FEED = 2000


@dataclass(frozen=True)
class Month:
    first: date
    today: date
    days: list[tuple[date, list[Event]]]
    """Whole weeks, from a Monday. The days of other months have no event."""

    @property
    def previous(self) -> date:
        return self.first - relativedelta(months=1)

    @property
    def next(self) -> date:
        return self.first + relativedelta(months=1)

    @property
    def is_empty(self) -> bool:
        return not any(events for _day, events in self.days)


def month_of(organisation: Organisation, events: QuerySet[Event], asked: str) -> Month:
    """The month `asked`, such as 2030-05, or else the present one. An event is on its own time zone's day."""
    today = timezone.localdate(timezone=ZoneInfo(organisation.time_zone or "UTC"))
    found = re.fullmatch("([0-9]{4})-(0?[1-9]|1[0-2])", asked)
    first = date(int(found[1]), int(found[2]), 1) if found and int(found[1]) in YEARS else today.replace(day=1)
    by_day = defaultdict(list)
    for event in with_attendance(events.filter(starts_on__range=(first, first + relativedelta(day=31)))):
        by_day[event.starts_on].append(event)
    return Month(first, today, [(day, by_day[day]) for day in Calendar().itermonthdates(first.year, first.month)])


def feed_of(organisation: Organisation) -> bytes:
    """Its public events since a year ago. Cancelled ones stay, marked, so that subscribers see it."""
    logged = LogEntry.objects.filter(event=OuterRef("pk")).order_by().values("event").annotate(lines=Count("pk"))
    recent = organisation.events.public().filter(starts_at__gte=timezone.now() - FEED_LOOKS_BACK)
    events = with_attendance(recent).annotate(log_length=Subquery(logged.values("lines"))).prefetch_related("stages")
    entries = (calendar_entry(each, _rounds_of(each), each.log_length or 0) for each in events[:MOST_IN_A_FEED])
    return write_calendar(entries, organisation.name)


def _rounds_of(event: Event) -> dict[Stage, int]:
    """As `planned_rounds`, roughly, but without a query for each event."""
    players: int = vars(event)["attendance"]
    return {
        stage: stage.planned_rounds or event.game.policy.recommend(players, stage.format).swiss_rounds
        for stage in event.stages.all()
        if not stage.is_elimination and stage.cut != 0
    }
