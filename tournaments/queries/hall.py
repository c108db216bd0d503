"""Who has which table of a weekend's hall, and which tables an event may be given."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from math import ceil

from django.db.models import Count, Q
from django.utils import timezone

from engine.pairing.tables import list_tables
from tournaments.models import Entry, Event, Round, Stage, Weekend

OVER = (Event.Status.FINISHED, Event.Status.CANCELLED)
SET_ASIDE_FOR = timedelta(hours=3)
"""How long before its start an event's tables are set aside, which is about what a pod lasts, and how long after."""


class Hall:
    """The hall at one instant. Read it under the hall's lock before giving a table."""

    def __init__(self, weekend: Weekend) -> None:
        self.tables = list_tables(weekend.tables)
        self.events = {event.pk: event for event in weekend.events.exclude(status__in=OVER)}
        self.held: dict[int, int] = dict(weekend.held_tables.values_list("number", "event"))
        """Each held table's event."""

    def held_by(self, event: Event) -> list[int]:
        return [table for table, holder in self.held.items() if holder == event.pk]

    def other_holder(self, table: int | None, event: Event) -> Event | None:
        holder = self.held.get(table or 0)
        return self.events.get(holder) if holder and holder != event.pk else None

    @cached_property
    def set_aside(self) -> dict[int, int]:
        """Tables that nobody holds yet, with the event that will soon need each. The earliest event is served first."""
        now, holders = timezone.now(), set(self.held.values())
        events = [
            event
            for event in self.events.values()
            if event.pk in holders or (not event.has_started and abs(event.starts_at - now) <= SET_ASIDE_FOR)
        ]
        fixed = Entry.objects.active().filter(event__in=events).exclude(fixed_table=None)
        wished = fixed.values_list("fixed_table", "event")
        kept = {table: event for table, event in wished if table and table not in self.held}
        needed = tables_needed(events)
        for event in events:
            own = list_tables(event.table_ranges)
            wanted = needed[event.pk] if event.pk in holders else max(needed[event.pk], len(own))
            lacking = wanted - len(self.held_by(event)) - list(kept.values()).count(event.pk)
            if lacking > 0:
                free = [table for table in self._preferred_by(event) if table not in self.held and table not in kept]
                kept |= dict.fromkeys(free[:lacking], event.pk)
        return kept

    @property
    def free(self) -> list[int]:
        """The tables that no event holds or will soon need."""
        return [table for table in self.tables if table not in self.held and table not in self.set_aside]

    def open_to(self, event: Event, *, urgent: bool = True) -> list[int]:
        """The tables that an event may use, best first. Those set aside for another come last, and only if `urgent`."""
        own = set(list_tables(event.table_ranges))

        def rank(table: int) -> int:
            meant_for = self.held.get(table) or self.set_aside.get(table)
            if meant_for not in (None, event.pk):
                return 3
            return 0 if table in own else 1 if meant_for else 2

        usable = (table for table in self._preferred_by(event) if self.held.get(table, event.pk) == event.pk)
        return sorted((table for table in usable if urgent or rank(table) < 3), key=rank)

    def tables_for_pod(self, count: int) -> list[int]:
        """Free tables from the far end of the hall, side by side if possible. Empty if there are too few."""
        free = self.free
        unclaimed = [table for table in free if table not in self._chosen]
        for tables in (unclaimed, free):
            for end in range(len(tables), count - 1, -1):
                run = tables[end - count : end]
                if run == list(range(run[0], run[0] + count)):
                    return run
            if len(tables) >= count:
                return tables[-count:]
        return []

    @cached_property
    def _chosen(self) -> set[int]:
        """The tables that some event names as its own."""
        return {table for event in self.events.values() for table in list_tables(event.table_ranges)}

    def _preferred_by(self, event: Event) -> list[int]:
        others_last = sorted(self.tables, key=self._chosen.__contains__)
        return list(dict.fromkeys([*list_tables(event.table_ranges), *others_last]))


def tables_needed(events: Sequence[Event]) -> dict[int, int]:
    """The most tables that each event's coming rounds can take. A bye counts, since a latecomer may fill it."""
    entries = Entry.objects.active().filter(event__in=events)
    active = dict(entries.order_by().values_list("event").annotate(Count("id")))
    rounds = Round.objects.published().filter(event__in=events)
    played = dict(rounds.order_by().values_list("stage").annotate(Count("id")))
    still_in = Count("qualifiers", filter=Q(qualifiers__entry__status=Entry.Status.ACTIVE))
    stages = Stage.objects.filter(event__in=events).annotate(seeds=Count("qualifiers"), still_in=still_in)
    needed: dict[int, int] = defaultdict(int)
    for stage in stages.order_by("number"):
        field = active.get(stage.event_id, 0)
        if stage.is_open and stage.number > 1 and stage.admission != Stage.Admission.EVERYONE:
            field = active[stage.event_id] = stage.still_in
        elif not stage.is_open and stage.admission == Stage.Admission.RANK and stage.cut is not None:
            field = min(field, stage.cut)
        tables = ceil(field / stage.scoring.pod_size)
        if stage.system == Stage.System.SINGLE_ELIMINATION and stage.pk in played:
            bracket = 1 << (stage.seeds - 1).bit_length()
            tables = min(tables, bracket >> (played[stage.pk] + 1))
        needed[stage.event_id] = tables if stage.is_open else max(tables, needed[stage.event_id])
    return needed


def draft_tables(stage: Stage) -> dict[int, list[int]]:
    """Each draft pod's tables, among those that its event holds. Empty outside a weekend."""
    if stage.event.weekend_id is None:
        return {}
    # In the order taken, so that a table added during the draft moves no pod.
    held = list(stage.event.held_tables.order_by("pk").values_list("number", flat=True))
    tables = {}
    for pod, seats in stage.draft_seats.order_by("pod").values_list("pod").annotate(Count("id")):
        count = max(1, seats // stage.scoring.pod_size)
        tables[pod], held = held[:count], held[count:]
    return tables
