"""Giving and freeing tables. In a weekend, an event holds its tables, and no other event is given them.

It holds them from its first draft or pairing until its last result. Between rounds it keeps as many as the next one
can need. Every function here expects the event's lock, and takes the hall's after it.
"""

from collections.abc import Collection, Mapping, Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from engine.pairing.tables import LAST_TABLE, describe_tables, number_tables, parse_ranges
from tournaments import live
from tournaments.actions.profiles import lock_directory
from tournaments.models import Event, HeldTable, Weekend
from tournaments.queries.hall import Hall, tables_needed
from tournaments.queries.rounds import Progress, Step, progress_of
from tournaments.signals import tables_freed
from web.errors import ActionRefusedError


def lock_hall(weekend_id: int) -> Weekend:
    """Lock a weekend until the transaction ends. No event that already exists may be locked after it."""
    weekend = Weekend.objects.select_for_update(no_key=True).filter(pk=weekend_id).first()
    if weekend is None:
        raise ActionRefusedError(_("Somebody changed this meanwhile. Look at it again."), "gone")
    return weekend


def give_tables(
    event: Event,
    tables: Sequence[Sequence[str]],
    fixed: Mapping[str, int],
    *,
    first: Sequence[int] = (),
    taken: Collection[int] = (),
) -> list[int | None]:
    """Number matches as `number_tables` does, trying `first` first. Call `hold_tables` once they are stored."""
    if event.weekend_id is None:
        own = parse_ranges(event.table_ranges) or [(1, len(tables) + len(taken) + 1)]
        return number_tables(tables, ranges=[*((table, table) for table in first), *own], fixed=fixed, taken=taken)
    hall = Hall(lock_hall(event.weekend_id))
    usable = [table for table in (*first, *hall.open_to(event)) if not hall.other_holder(table, event)]
    fixed = {key: table for key, table in fixed.items() if not hall.other_holder(table, event)}
    # Once `usable` runs out, the numbers go on past the last table that can exist.
    ranges = [*((table, table) for table in usable), (LAST_TABLE + 1, LAST_TABLE + 1)]
    numbers = number_tables(tables, ranges=ranges, fixed=fixed, taken=taken)
    given = [number for number in numbers if number]
    if max(given, default=0) > LAST_TABLE:
        raise _hall_is_full(hall, event, len(given), sum(number <= LAST_TABLE for number in given))
    return numbers


def hold_draft_tables(event: Event, count: int) -> None:
    """Hold the tables of a draft that was just seated, or refuse."""
    if event.weekend_id is None:
        return
    hall = Hall(lock_hall(event.weekend_id))
    usable = hall.open_to(event)
    if len(usable) < count:
        raise _hall_is_full(hall, event, count, len(usable))
    hold_tables(event, also=usable[:count])


def refuse_if_held(event: Event, *tables: int) -> None:
    """Refuse a table that another event holds."""
    if event.weekend_id is None:
        return
    hall = Hall(lock_hall(event.weekend_id))
    for table in tables:
        if holder := hall.other_holder(table, event):
            why = _("Table %(table)s is taken by %(event)s.") % {"table": table, "event": holder}
            raise ActionRefusedError(why, "table_taken")


def hold_tables(event: Event, also: Collection[int] = ()) -> None:
    """Hold what the event uses and will next need, and free the rest. Whoever changes either calls this."""
    if event.weekend_id is None:
        return
    weekend = lock_hall(event.weekend_id)
    hall = Hall(weekend)
    before, after = set(hall.held_by(event)), _tables_to_hold(hall, event, also)
    event.held_tables.filter(number__in=before - after).delete()
    added = sorted(after - before)
    HeldTable.objects.bulk_create(HeldTable(weekend=weekend, event=event, number=table) for table in added)
    live.refresh_weekend(weekend.pk)
    if before - after:
        tables_freed.send(Weekend, weekend=weekend)


def free_tables_if_deserted(event: Event) -> None:
    """Free the tables of an event in which too few players are left for another round."""
    if event.weekend_id and progress_of(event).step in (Step.REGISTER, Step.FINISH):
        # The caller may need the directory next, whose lock comes before the hall's.
        lock_directory(event.organisation_id)
        hold_tables(event)


def _tables_to_hold(hall: Hall, event: Event, also: Collection[int]) -> set[int]:
    if event.is_over:
        return set()
    progress = progress_of(event)
    is_waiting = progress.step in (Step.REGISTER, Step.PAIR) and progress.round is None
    has_sat_down = also or progress.stage.draft_seats.exists() or progress.stage.building_ends_at
    keeps_its_own = hall.held_by(event) and event.starts_at <= timezone.now()
    if progress.step == Step.FINISH or (is_waiting and not has_sat_down and not keeps_its_own):
        return set()
    used = {table for table in (*also, *_tables_in_use(progress)) if not hall.other_holder(table, event)}
    is_limited_start = progress.stage.is_limited and not progress.stage.rounds.published().exists()
    if progress.step == Step.PAIR and is_limited_start and (has_sat_down or is_waiting):
        # Its players are drafting or building there, although no match says so.
        used.update(hall.held_by(event))
    spare = hall.open_to(event, urgent=False)
    fixed = event.entries.active().exclude(fixed_table=None).values_list("fixed_table", flat=True)
    used.update(table for table in fixed if table and not hall.other_holder(table, event))
    lacking = max(0, tables_needed([event])[event.pk] - len(used))
    return used.union([table for table in spare if table not in used][:lacking])


def _tables_in_use(progress: Progress) -> set[int]:
    """A finished round's tables count until a cut is made, since a result may still be cleared."""
    tables = list(progress.draft.matches.values_list("table", flat=True)) if progress.draft else []
    if round_ := progress.round:
        matches = round_.matches.all() if round_.stage_id == progress.stage.pk else round_.matches.outstanding()
        tables += matches.values_list("table", flat=True)
    return {table for table in tables if table}


def _hall_is_full(hall: Hall, event: Event, needed: int, found: int) -> ActionRefusedError:
    why = _("The hall is full. Tables needed: %(needed)s. Tables left: %(found)s.") % {"needed": needed, "found": found}
    if others := [table for table in hall.held if hall.other_holder(table, event)]:
        why += " " + _("Other events have tables %(tables)s.") % {"tables": describe_tables(others)}
    return ActionRefusedError(why + " " + _("Add tables to the weekend, or wait for an event to end."), "hall_full")
