"""The stored copy of each published round's tables. The caller holds the event's lock."""

from collections.abc import Sequence

from tournaments.models import Entry, Round, RoundSnapshot
from tournaments.queries.pairings import tables_of_each


def take_snapshots(rounds: Sequence[Round]) -> None:
    """Of rounds of one event."""
    for round_, tables in zip(rounds, tables_of_each(rounds), strict=True):
        RoundSnapshot.objects.update_or_create(round=round_, defaults={"tables": tables})


def rename_in_snapshots(entry: Entry) -> None:
    """Much quicker than taking them again, which reads every result of the event."""
    for snapshot in RoundSnapshot.objects.filter(round__event=entry.event_id):
        for seat in (seat for table in snapshot.tables for seat in table["seats"] if seat["entry"] == entry.number):
            seat["name"] = entry.label
            snapshot.save(update_fields=["tables"])
