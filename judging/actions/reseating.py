"""Calls and deck checks outlive a repair of their table. Callers hold the lock."""

from django.utils import timezone

from judging.models import Call, DeckCheck
from judging.models.floor import LONGEST_QUESTION
from tournaments.models import Match, Seat


def move_calls(tables: dict[int, int | None], matches: list[Match]) -> None:
    """A call follows whoever called; it stays at its table if a judge opened it, or if they now have a bye."""
    by_entry = _by_entry([match for match in matches if match.table])
    by_table = {match.table: match for match in matches if match.table}
    for call in Call.objects.filter(match__in=tables):
        match = by_entry.get(call.entry_id) or by_table.get(tables[call.match_id] or 0) or next(iter(matches), None)
        if match is None:
            continue
        if call.closed_at is None and (earlier := match.calls.filter(closed_at=None).first()):
            _merge(call, earlier)
        call.match = match
        call.save()


def move_checks(tables: dict[int, int | None], matches: list[Match]) -> None:
    by_entry = _by_entry(matches)
    for check in DeckCheck.objects.filter(match__in=tables).select_related("player"):
        check.match = by_entry.get(check.player.entry_id)
        check.save(update_fields=["match"])


def _by_entry(matches: list[Match]) -> dict[int | None, Match]:
    by_id = {match.pk: match for match in matches}
    return {entry: by_id[match] for entry, match in Seat.objects.filter(match__in=by_id).values_list("entry", "match")}


def _merge(call: Call, earlier: Call) -> None:
    """A table has one open call."""
    earlier.question = " · ".join(filter(None, (earlier.question, call.question)))[:LONGEST_QUESTION]
    if earlier.judge_id is None:
        earlier.judge, earlier.claimed_at = call.judge, call.claimed_at
    earlier.save()
    call.closed_at = timezone.now()
