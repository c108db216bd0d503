"""Which tables the event uses, and who must stay at one."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from engine.pairing.tables import LAST_TABLE, parse_ranges
from tournaments.actions.repairs import announce_change
from tournaments.audit import Change, record, update_fields
from tournaments.locking import acting
from tournaments.models import Entry, Event, Match
from tournaments.queries.proposals import refuse_unless_current

RANGES_SET = Change("event.tables_set", _("Tables chosen"))
TABLE_FIXED = Change("entry.table_fixed", _("Fixed table"))
MOVED = Change("pairings.moved", _("Match moved"))


def set_table_ranges(actor: User, event: Event, ranges: str) -> None:
    """Such as "1-40, 101-120", filled in that order from the next pairing on."""
    tidy = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in parse_ranges(ranges))
    with acting(actor, Permission.RUN_ROUNDS, event):
        if changes := update_fields(event, {"table_ranges": tidy}):
            record(event, actor, RANGES_SET, event, before=changes["before"], after=changes["after"])


def fix_table(actor: User, entry: Entry, table: int | None) -> None:
    """From the next pairing on; None frees the entry. Two entries with fixed tables meet at the lower one."""
    event = entry.event
    with acting(actor, Permission.MANAGE_ENTRIES, event, entry):
        if table is not None:
            _check_number(table)
            if holder := event.entries.active().filter(fixed_table=table).exclude(pk=entry.pk).first():
                words = {"table": table, "name": holder}
                raise RefusedError(gettext("Table %(table)s is already kept for %(name)s.") % words, "table_taken")
        if changes := update_fields(entry, {"fixed_table": table}):
            record(event, actor, TABLE_FIXED, entry, before=changes["before"], after=changes["after"])


def move_match(actor: User, match: Match, table: int) -> None:
    """Give a match another table; if that one is taken, the two change places. Opponents stay, so it leaves no mark."""
    event = match.round.event
    with acting(actor, Permission.RUN_ROUNDS, event, match):
        round_, origin = match.round, match.table
        refuse_unless_current(round_)
        _check_number(table)
        if origin is None or origin == table:
            raise RefusedError(gettext("These tables would stay as they are."), "unchanged")
        other = round_.matches.filter(table=table).first()
        moves = [(match, table), *([(other, origin)] if other else [])]
        absences = [(list(round_.no_shows.filter(table=old)), new) for old, new in ((origin, table), (table, origin))]
        round_.matches.filter(pk=match.pk).update(table=None)
        for each, number in reversed(moves):
            each.table = number
            each.save(update_fields=["table"])
        for no_shows, number in absences:
            round_.no_shows.filter(pk__in=[no_show.pk for no_show in no_shows]).update(table=number)
        subject = f"{round_} · {' / '.join(map(str, match.entries))}"
        record(event, actor, MOVED, subject, before={"table": origin}, after={"table": table})
        announce_change(actor, round_, [each for each, _number in moves])


def _check_number(table: int) -> None:
    if not 1 <= table <= LAST_TABLE:
        raise RefusedError(gettext("A table has a number from 1 to %(last)s.") % {"last": LAST_TABLE}, "bad_table")
