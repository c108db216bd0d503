"""A weekend's schedule, and its hall and log as staff see them."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet

from accounts.models import Organisation, User
from accounts.permissions import Actor, Permission, may
from engine.pairing.tables import describe_tables
from tournaments.models import Entry, Event, Match, Round, Stage, Weekend, WeekendLogEntry
from tournaments.queries.events import events_staffed_by, with_attendance
from tournaments.queries.hall import OVER, Hall


@dataclass(frozen=True)
class Slot:
    """A line of the schedule: an event's start, or a stage's."""

    starts_at: datetime
    event: Event
    stage: Stage | None = None


@dataclass(frozen=True)
class Sitting:
    event: Event
    tables: str
    """Empty while it has none."""


def weekends_shown(organisation: Organisation, is_staff: bool) -> QuerySet[Weekend]:
    """The public sees those that have a public event."""
    weekends = organisation.weekends.all()
    return weekends if is_staff else weekends.filter(pk__in=organisation.events.public().values("weekend"))


def events_shown(weekend: Weekend, reader: Actor) -> QuerySet[Event]:
    """The public ones, the pods, and those of which the reader is staff."""
    if isinstance(reader, User) and may(reader, Permission.VIEW_BACKSTAGE, weekend):
        return weekend.events.all()
    shown = Q(pk__in=weekend.events.public().values("pk")) | Q(pod__isnull=False, is_hidden=False, is_draft=False)
    if isinstance(reader, User) and reader.ceiling is None:
        shown |= Q(pk__in=events_staffed_by(reader).values("pk"))
    return weekend.events.filter(shown)


def schedule_of(weekend: Weekend, reader: Actor) -> list[Slot]:
    events = with_attendance(events_shown(weekend, reader).filter(pod=None))
    by_id = {event.pk: event for event in events}
    stages = Stage.objects.filter(event__in=by_id).exclude(event__status=Event.Status.CANCELLED)
    played = stages.exclude(admission=Stage.Admission.RANK, cut=0)
    slots = [Slot(event.starts_at, event) for event in by_id.values()]
    slots += [Slot(stage.starts_at, by_id[stage.event_id], stage) for stage in played if stage.starts_at]
    return sorted(slots, key=lambda slot: slot.starts_at)


def pods_of(weekend: Weekend, reader: Actor) -> QuerySet[Event]:
    """The latest first."""
    return events_shown(weekend, reader).filter(pod__isnull=False).prefetch_related("held_tables").order_by("-pk")


def sitting_of(event: Event) -> Sitting:
    return Sitting(event, describe_tables(held.number for held in event.held_tables.all()))


def open_pods(weekend: Weekend, reader: Actor) -> list[Sitting]:
    return [sitting_of(event) for event in pods_of(weekend, reader).exclude(status__in=OVER)]


def own_pods(weekend: Weekend, reader: Actor) -> list[Sitting]:
    """The pods that the reader plays in, until their last result."""
    if not isinstance(reader, User):
        return []
    entries = reader.players.filter(entry__status=Entry.Status.ACTIVE).values("event")
    pods = pods_of(weekend, reader).filter(pk__in=entries).exclude(status__in=OVER)
    return [sitting for sitting in map(sitting_of, pods) if sitting.tables]


@dataclass(frozen=True)
class EventTables:
    event: Event
    playing: list[int]
    kept: list[int]
    """Held for its draft or its next round."""
    set_aside: list[int]


@dataclass(frozen=True)
class HallPlan:
    free: list[int]
    events: list[EventTables]


def plan_of(weekend: Weekend) -> HallPlan:
    hall = Hall(weekend)
    rounds = Round.objects.published().filter(event__in=hall.events)
    playing = set(Match.objects.filter(round__in=rounds).outstanding().values_list("table", "round__event"))
    lines: dict[int, EventTables] = {pk: EventTables(event, [], [], []) for pk, event in hall.events.items()}
    for table, event in hall.held.items():
        (lines[event].playing if (table, event) in playing else lines[event].kept).append(table)
    for table, event in hall.set_aside.items():
        lines[event].set_aside.append(table)
    return HallPlan(hall.free, [line for line in lines.values() if line.playing or line.kept or line.set_aside])


def search_log(weekend: Weekend, words: str) -> QuerySet[WeekendLogEntry]:
    return weekend.log.filter(Q(subject__icontains=words) | Q(actor_name__icontains=words))
