"""A player who does not come to the table: a loss and a drop in one step, which can be undone (MTR 2.10)."""

from collections.abc import Sequence

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from tournaments.actions.drops import set_status
from tournaments.actions.latecomers import seat_alone
from tournaments.actions.repairs import announce_change
from tournaments.actions.results import is_being_played, propose, remove_result, store_result
from tournaments.audit import Change, record
from tournaments.locking import acting
from tournaments.models import Entry, Match, NoShow, Seat
from tournaments.queries.proposals import is_open, refuse_unless_current
from tournaments.scores import Score, ScoreKind

MARKED = Change("result.no_show", _("No-show"))
UNDONE = Change("result.no_show_undone", _("No-show undone"))


def mark_no_show(actor: User, match: Match, absent: Sequence[Entry], *, drop: bool = True) -> None:
    """The one who came wins. A pod with two players or more left plays on without the absent."""
    round_, event = match.round, match.round.event
    with acting(actor, Permission.ENTER_RESULTS, event, match):
        entries = match.entries
        if not is_being_played(match) or match.result:
            raise RefusedError(gettext("This table is no longer playing."), "finished")
        if not absent or not set(absent) <= set(entries):
            raise RefusedError(gettext("Choose who did not come, among this table’s players."), "not_seated")
        earlier = _absent_from(match)
        missing = [entry for entry in entries if entry in absent and entry not in earlier]
        _remember(match, missing, drop=drop)
        record(event, actor, MARKED, match, after=[entry.label for entry in missing], entries=entries)
        present = [entry for entry in entries if entry not in absent and entry not in earlier]
        if len(present) < 2:
            score = _forfeit(entries, present, round_.stage.wins_needed)
            propose(match, score)
            store_result(actor, match, score)
        elif not round_.stage.is_elimination:
            # Out of the pod, or they would share its draw.
            _seat_again(match, present)
            lone = [seat_alone(round_, entry, Score.all_lose(1)) for entry in missing]
            announce_change(actor, round_, [match, *lone])
        for entry in missing:
            if drop and entry.is_active:
                set_status(actor, entry, Entry.Status.DROPPED)


def undo_no_show(actor: User, no_show: NoShow) -> None:
    """Put the player back in their seat and in the event. Others who did not come to that table stay absent."""
    event = no_show.round.event
    with acting(actor, Permission.ENTER_RESULTS, event, no_show):
        round_, entry = no_show.round, no_show.entry
        refuse_unless_current(round_)
        match = round_.matches.filter(table=no_show.table).first()
        own = round_.matches.filter(seats__entry=entry).first()
        if match is None or own is None or not _is_as_left(match, own):
            raise RefusedError(gettext("This table has gone on since. Correct its result instead."), "finished")
        position, caused_drop = no_show.position, no_show.caused_drop
        no_show.delete()
        remove_result(actor, match)
        if own != match:
            removed = [own.pk]
            own.delete()
            entries = match.entries
            _seat_again(match, [*entries[:position], entry, *entries[position:]])
            announce_change(actor, round_, [match], removed)
        if caused_drop and entry.status == Entry.Status.DROPPED:
            set_status(actor, entry, Entry.Status.ACTIVE)
        record(event, actor, UNDONE, match, before=[entry.label], entries=match.entries)
        _forfeit_again(actor, match)


def _remember(match: Match, missing: list[Entry], *, drop: bool) -> None:
    assert match.table is not None
    entries = match.entries
    for entry in missing:
        facts = {"table": match.table, "position": entries.index(entry), "caused_drop": drop and entry.is_active}
        NoShow.objects.update_or_create(round=match.round, entry=entry, defaults=facts)


def _absent_from(match: Match) -> set[Entry]:
    return set(Entry.objects.filter(no_shows__round=match.round, seats__match=match))


def _forfeit(entries: list[Entry], present: list[Entry], wins_needed: int) -> Score:
    if not present:
        return Score.all_lose(len(entries))
    return Score.of([wins_needed * (entry in present) for entry in entries], kind=ScoreKind.NO_SHOW)


def _forfeit_again(actor: User, match: Match) -> None:
    absent = _absent_from(match)
    present = [entry for entry in match.entries if entry not in absent]
    if len(present) < 2:
        store_result(actor, match, _forfeit(match.entries, present, match.round.stage.wins_needed))


def _is_as_left(match: Match, own: Match) -> bool:
    """Whether the table has no result but a no-show's, and the absent player has no other table."""
    result, own_result = match.result, own.result
    still_absent = own == match or (own.table is None and own_result and own_result.kind == ScoreKind.NO_SHOW)
    has_room = own == match or match.seats.count() <= match.round.stage.scoring.pod_size
    return bool(still_absent) and has_room and (result.kind == ScoreKind.NO_SHOW if result else is_open(match))


def _seat_again(match: Match, entries: list[Entry]) -> None:
    """The match is kept, with its clock; its version rises, since a score read by seat no longer fits."""
    match.seats.all().delete()
    match.reports.all().delete()
    Seat.objects.bulk_create(
        Seat(match=match, round=match.round, entry=entry, position=position) for position, entry in enumerate(entries)
    )
    match.version += 1
    match.is_manual = True
    match.save(update_fields=["version", "is_manual"])
