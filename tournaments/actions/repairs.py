"""Changing who meets whom, and at which table, in a draft or in the round being played.

Each repair needs a reason, is logged and leaves a public mark. One that makes a rematch or a second bye is refused
unless `seen` holds the fingerprint of its proposal, which shows that staff were told.
"""

from collections.abc import Sequence

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from engine.pairing.tables import LAST_TABLE, tidy_ranges
from tournaments import alerts, live, webhooks
from tournaments.actions.hall import give_tables, hold_tables, lock_hall, refuse_if_held
from tournaments.actions.rounds import seat_tables, take_snapshot
from tournaments.audit import Change, record, refuse_without_reason, update_fields
from tournaments.locking import event_locked_for
from tournaments.models import Entry, Event, Match, Round
from tournaments.queries.repairs import Proposal, propose_by_hand, propose_re_pair, propose_swap, refuse_unless_current
from tournaments.queries.stages import current_round, draft_round
from tournaments.signals import matches_replaced, pairings_changed
from web.errors import ActionRefusedError

SWAPPED = Change("pairings.swapped", _("%(actor)s swapped two players in %(round)s."))
PAIRED_BY_HAND = Change("pairings.by_hand", _("%(actor)s paired tables of %(round)s by hand."))
RE_PAIRED = Change("pairings.re_paired", _("%(actor)s paired tables of %(round)s again."))
RANGES_SET = Change("event.tables_set", _("%(actor)s chose the tables to use."))
TABLE_FIXED = Change(
    "entry.table_fixed",
    _("%(actor)s kept table %(fixed_table)s for %(subject)s."),
    undone=_("%(actor)s freed the fixed table of %(subject)s."),
)
MOVED = Change("pairings.moved", _("%(subject)s: %(actor)s moved the match to table %(table)s."))


def swap_entries(
    actor: User, round_: Round, first: Entry, second: Entry, reason: str, *, seen: str | None = None
) -> list[Match]:
    with event_locked_for(actor, Permission.RUN_ROUNDS, round_.event, round_):
        return _repair(actor, SWAPPED, propose_swap(round_, first, second), reason, seen)


def pair_by_hand(
    actor: User, round_: Round, tables: Sequence[Sequence[Entry]], reason: str, *, seen: str | None = None
) -> list[Match]:
    with event_locked_for(actor, Permission.RUN_ROUNDS, round_.event, round_):
        return _repair(actor, PAIRED_BY_HAND, propose_by_hand(round_, tables), reason, seen)


def re_pair_tables(
    actor: User, round_: Round, matches: Sequence[Match] | None, reason: str, *, seen: str | None = None
) -> list[Match]:
    """Pair these tables again. None means every table without a result or a report, and the bye."""
    with event_locked_for(actor, Permission.RUN_ROUNDS, round_.event, round_):
        return _repair(actor, RE_PAIRED, propose_re_pair(round_, matches), reason, seen)


def _repair(actor: User, change: Change, proposal: Proposal, reason: str, seen: str | None) -> list[Match]:
    refuse_without_reason(reason)
    refuse_unless_seen(proposal, seen)
    return reseat(actor, change, proposal, reason)


def refuse_unless_seen(proposal: Proposal | None, seen: str | None) -> None:
    if seen is not None and seen != (proposal.fingerprint if proposal else ""):
        raise ActionRefusedError(gettext("The round changed meanwhile. Check the new proposal."), "stale")
    if seen is None and proposal and proposal.flaws:
        raise ActionRefusedError(" ".join(map(str, proposal.flaws)), "flaws")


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
    hold_tables(round_.event)
    after = [describe_table(number, table) for number, table in zip(numbers, proposal.tables, strict=True)]
    record(round_.event, actor, change, round_, before=before, after=after, reason=reason)
    announce_change(actor, round_, matches, removed=list(tables))
    return matches


def announce_change(actor: User | None, round_: Round, matches: list[Match], removed: Sequence[int] = ()) -> None:
    if round_.status == Round.Status.PUBLISHED:
        take_snapshot(round_)
        live.refresh(round_.event, everyone=True)
        alerts.announce_tables(round_, matches)
        webhooks.post_changed_tables(round_, matches, removed)
        pairings_changed.send(Round, round=round_, matches=matches, removed=removed, actor=actor)


def describe_table(number: int | None, entries: Sequence[Entry]) -> str:
    return f"{number or '–'}: {' / '.join(map(str, entries))}"


def _numbers_for(proposal: Proposal) -> list[int | None]:
    """Number the new tables, first with those just freed, so that as few people as possible have to move."""
    round_ = proposal.round
    return give_tables(
        round_.event,
        [[entry.key for entry in table] for table in proposal.tables],
        {entry.key: entry.fixed_table for table in proposal.tables for entry in table if entry.fixed_table},
        first=[match.table for match in proposal.replaced if match.table],
        taken={number for number in round_.matches.values_list("table", flat=True) if number},
    )


def _keep_extensions(replaced: list[Match], matches: list[Match]) -> None:
    extensions = {match.table: match.extension for match in replaced if match.table and match.extension}
    for match in matches:
        if match.table in extensions:
            match.extension = extensions[match.table]
            match.save(update_fields=["extension"])


def set_table_ranges(actor: User, event: Event, ranges: str) -> None:
    """Set the hall's tables, such as "1-40, 101-120", filled in that order from the next pairing on."""
    tidy = tidy_ranges(ranges)
    with event_locked_for(actor, Permission.RUN_ROUNDS, event):
        if changes := update_fields(event, {"table_ranges": tidy}):
            record(event, actor, RANGES_SET, event, before=changes["before"], after=changes["after"])


def fix_table(actor: User, entry: Entry, table: int | None) -> None:
    """Keep a table for an entry from the next pairing on; None frees it. Two such entries meet at the lower one."""
    event = entry.event
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event, entry):
        if table is not None:
            _check_number(table)
            if event.has_started:
                refuse_if_held(event, table)
            if holder := event.entries.active().filter(fixed_table=table).exclude(pk=entry.pk).first():
                words = {"table": table, "name": holder}
                raise ActionRefusedError(
                    gettext("Table %(table)s is already kept for %(name)s.") % words, "table_taken"
                )
        if changes := update_fields(entry, {"fixed_table": table}):
            record(event, actor, TABLE_FIXED, entry, before=changes["before"], after=changes["after"])
            hold_tables(event)


def move_match(actor: User, match: Match, table: int) -> None:
    """Give a match another table; if that one is taken, the two change places. Opponents stay, so it leaves no mark."""
    event = match.round.event
    with event_locked_for(actor, Permission.RUN_ROUNDS, event, match):
        round_, origin = match.round, match.table
        refuse_unless_current(round_)
        _check_number(table)
        if origin is None or origin == table:
            raise ActionRefusedError(gettext("These tables would stay as they are."), "unchanged")
        other = round_.matches.filter(table=table).first()
        refuse_if_held(event, table, *([origin] if other else []))
        moves = [(match, table), *([(other, origin)] if other else [])]
        absences = [(list(round_.no_shows.filter(table=old)), new) for old, new in ((origin, table), (table, origin))]
        round_.matches.filter(pk=match.pk).update(table=None)
        for each, number in reversed(moves):
            each.table = number
            each.save(update_fields=["table"])
        for no_shows, number in absences:
            round_.no_shows.filter(pk__in=[no_show.pk for no_show in no_shows]).update(table=number)
        names = " / ".join(map(str, match.entries))
        record(event, actor, MOVED, round_, detail=names, before={"table": origin}, after={"table": table})
        hold_tables(event)
        announce_change(actor, round_, [each for each, _number in moves])


def settle_tables(actor: User | None, event: Event) -> None:
    """As `hold_tables`, for an event that may sit where others now do: it joins a weekend, or plays again."""
    if event.weekend_id is None:
        return
    for round_ in filter(None, () if event.is_over else (current_round(event), draft_round(event))):
        if moved := vacate_tables(actor, round_):
            announce_change(actor, round_, moved)
    hold_tables(event)


def vacate_tables(actor: User | None, round_: Round) -> list[Match]:
    """Move the unfinished matches that sit at another event's tables, and return them. The caller holds the lock."""
    event = round_.event
    if event.weekend_id is None:
        return []
    elsewhere = lock_hall(event.weekend_id).held_tables.exclude(event=event).values("number")
    moved = list(round_.matches.outstanding().filter(table__in=elsewhere).with_details())
    if not moved:
        return []
    taken = {table for table in round_.matches.values_list("table", flat=True) if table}
    numbers = give_tables(event, [[entry.key for entry in match.entries] for match in moved], {}, taken=taken)
    for match, table in zip(moved, numbers, strict=True):
        origin, match.table = match.table, table
        match.save(update_fields=["table"])
        round_.no_shows.filter(table=origin or 0).update(table=table)
        names = " / ".join(map(str, match.entries))
        record(event, actor, MOVED, round_, detail=names, before={"table": origin}, after={"table": table})
    return moved


def _check_number(table: int) -> None:
    if not 1 <= table <= LAST_TABLE:
        raise ActionRefusedError(
            gettext("A table has a number from 1 to %(last)s.") % {"last": LAST_TABLE}, "bad_table"
        )
