"""Changing who meets whom in a draft or in the round being played.

Each repair needs a reason, is logged and leaves a public mark. One that makes a rematch or a second bye is refused
unless `seen` holds the fingerprint of its proposal, which shows that staff were told.
"""

from collections.abc import Sequence

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from engine.pairing.tables import number_tables, parse_ranges
from tournaments import live
from tournaments.actions.rounds import seat_tables, take_snapshot
from tournaments.audit import Change, record
from tournaments.locking import acting
from tournaments.models import Entry, Match, Round
from tournaments.queries.proposals import Proposal, propose_by_hand, propose_re_pair, propose_swap
from tournaments.signals import matches_replaced, pairings_changed

SWAPPED = Change("pairings.swapped", _("Players swapped"))
PAIRED_BY_HAND = Change("pairings.by_hand", _("Paired by hand"))
RE_PAIRED = Change("pairings.re_paired", _("Tables paired again"))


def swap_entries(
    actor: User, round_: Round, first: Entry, second: Entry, reason: str, *, seen: str | None = None
) -> list[Match]:
    with acting(actor, Permission.RUN_ROUNDS, round_.event, round_):
        return _repair(actor, SWAPPED, propose_swap(round_, first, second), reason, seen)


def pair_by_hand(
    actor: User, round_: Round, tables: Sequence[Sequence[Entry]], reason: str, *, seen: str | None = None
) -> list[Match]:
    with acting(actor, Permission.RUN_ROUNDS, round_.event, round_):
        return _repair(actor, PAIRED_BY_HAND, propose_by_hand(round_, tables), reason, seen)


def re_pair_tables(
    actor: User, round_: Round, matches: Sequence[Match] | None, reason: str, *, seen: str | None = None
) -> list[Match]:
    """None means every table without a result or a report, and the bye."""
    with acting(actor, Permission.RUN_ROUNDS, round_.event, round_):
        return _repair(actor, RE_PAIRED, propose_re_pair(round_, matches), reason, seen)


def _repair(actor: User, change: Change, proposal: Proposal, reason: str, seen: str | None) -> list[Match]:
    refuse_without_reason(reason)
    refuse_unless_seen(proposal, seen)
    return reseat(actor, change, proposal, reason)


def refuse_without_reason(reason: str) -> None:
    if not reason.strip():
        raise RefusedError(gettext("Give a reason: it goes in the log."), "reason_needed")


def refuse_unless_seen(proposal: Proposal | None, seen: str | None) -> None:
    if seen is not None and seen != (proposal.fingerprint if proposal else ""):
        raise RefusedError(gettext("The round changed meanwhile. Check the new proposal."), "stale")
    if seen is None and proposal and proposal.flaws:
        raise RefusedError(" ".join(map(str, proposal.flaws)), "flaws")


def reseat(actor: User | None, change: Change, proposal: Proposal, reason: str = "") -> list[Match]:
    """Replace the matches rather than edit them, so that a form opened before cannot score the wrong people.

    The caller holds the lock and has checked who may.
    """
    round_ = proposal.round
    before = [describe_table(match.table, match.entries) for match in proposal.replaced]
    tables = {match.pk: match.table for match in proposal.replaced}
    # Their seats and tables are freed first, and they go last, once what hangs from them has moved.
    round_.seats.filter(match__in=tables).delete()
    Match.objects.filter(pk__in=tables).update(table=None)
    numbers = _numbers_for(proposal)
    matches = seat_tables(round_, proposal.tables, numbers, manual=True)
    _keep_extensions(proposal.replaced, matches)
    matches_replaced.send(Round, tables=tables, matches=matches)
    Match.objects.filter(pk__in=tables).delete()
    after = [describe_table(number, table) for number, table in zip(numbers, proposal.tables, strict=True)]
    record(round_.event, actor, change, round_, before=before, after=after, reason=reason)
    announce_change(actor, round_, matches, removed=list(tables))
    return matches


def announce_change(actor: User | None, round_: Round, matches: list[Match], removed: Sequence[int] = ()) -> None:
    if round_.status == Round.Status.PUBLISHED:
        take_snapshot(round_)
        live.refresh(round_.event, everyone=True)
        pairings_changed.send(Round, round=round_, matches=matches, removed=removed, actor=actor)


def describe_table(number: int | None, entries: Sequence[Entry]) -> str:
    return f"{number or '–'}: {' / '.join(map(str, entries))}"


def _numbers_for(proposal: Proposal) -> list[int | None]:
    """The tables just freed come first, so that as few people as possible have to move."""
    round_ = proposal.round
    freed = [(match.table, match.table) for match in proposal.replaced if match.table]
    return number_tables(
        [[entry.key for entry in table] for table in proposal.tables],
        ranges=[*freed, *(parse_ranges(round_.event.table_ranges) or [(1, round_.matches.count() + len(freed) + 1)])],
        fixed={entry.key: entry.fixed_table for table in proposal.tables for entry in table if entry.fixed_table},
        taken={number for number in round_.matches.values_list("table", flat=True) if number},
    )


def _keep_extensions(replaced: list[Match], matches: list[Match]) -> None:
    extensions = {match.table: match.extension for match in replaced if match.table and match.extension}
    for match in matches:
        if match.table in extensions:
            match.extension = extensions[match.table]
            match.save(update_fields=["extension"])
