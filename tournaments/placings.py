"""Keeps each finished event's stored placings equal to its final standings."""

from typing import Any

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from tournaments.models import Event, Placing
from tournaments.queries.standings import final_standings

_VALUES = ("entry_id", "rank", "points", "wins", "losses", "draws", "is_champion")


def store_placings(event: Event) -> None:
    """Write the placings anew if they differ, or delete them if the event is not finished.

    The caller holds the lock. `event_locked` calls this after every change to a finished event.
    """
    if event.is_imported:
        return
    due: list[tuple[Any, ...]] = []
    if event.status == Event.Status.FINISHED:
        final = final_standings(event)
        for row in final.rows:
            own = row.standing
            due.append(
                (row.entry.pk, row.rank, own.points, own.wins, own.losses, own.draws, row.entry == final.champion)
            )
    if set(due) != set(event.placings.values_list(*_VALUES)):
        event.placings.all().delete()
        Placing.objects.bulk_create(
            (Placing(event=event, **dict(zip(_VALUES, values, strict=True))) for values in due), batch_size=500
        )


def store_missing_placings(**_signal: Any) -> None:
    """Fill in the events that an earlier release finished. Ranking needs today's models, so no migration can."""
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    missing = Event.objects.filter(status=Event.Status.FINISHED, placings=None)
    for pk in list(missing.values_list("pk", flat=True)):
        with transaction.atomic():
            store_placings(Event.objects.select_for_update(no_key=True).get(pk=pk))
