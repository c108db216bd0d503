"""Judge calls, extra time, and watching the last tables. Calls and deck checks follow a repaired table."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission, may, require
from judging.models import LONGEST_QUESTION, Call, DeckCheck, Watch
from judging.signals import call_changed
from tournaments import live
from tournaments.actions.results import is_being_played
from tournaments.actions.rounds import extend_match
from tournaments.audit import Change, record
from tournaments.locking import event_locked, event_locked_for
from tournaments.models import Entry, Event, Match, Seat
from web.errors import ActionRefusedError
from web.text import one_line

LONGEST_EXTENSION = 240
OPENED = Change("call.opened", _("%(subject)s: %(actor)s called a judge."))
CLAIMED = Change("call.claimed", _("%(subject)s: %(actor)s took the call."))
RELEASED = Change("call.released", _("%(subject)s: %(actor)s put the call back in the queue."))
CANCELLED = Change("call.cancelled", _("%(subject)s: %(actor)s cancelled the call."))
CLOSED = Change("call.closed", _("%(subject)s: %(actor)s closed the call."))

MOST_CALLS_A_MATCH = 30
WATCHED = Change(
    "table.watched",
    _("%(subject)s: %(actor)s started watching the table."),
    undone=_("%(subject)s: %(actor)s stopped watching the table."),
    shows_values=False,
)
TURN_COUNTED = Change("table.turn_counted", _("%(subject)s: %(actor)s counted the extra turns."))

MOST_TURNS = 99


def grant_extension(actor: User, match: Match, minutes: int, reason: str) -> None:
    if not 0 <= minutes <= LONGEST_EXTENSION:
        words = {"limit": LONGEST_EXTENSION}
        raise ActionRefusedError(gettext("Give a time from 0 to %(limit)s minutes.") % words, "bad_time")
    if minutes:
        extend_match(actor, match, minutes, reason)


def call_judge(actor: User, match: Match, question: str = "") -> Call:
    """Open a call, as a player of the match or a judge at the table. If one is open already, return that one."""
    event = match.round.event
    with event_locked(event, match):
        entry = Entry.objects.filter(seats__match=match, players__user=actor).first()
        if entry is None:
            require(actor, Permission.JUDGE, event)
        if not is_being_played(match) or match.seats.count() < 2:
            raise ActionRefusedError(
                gettext("This match is no longer being played. Go and see the staff."), "not_current"
            )
        call = match.calls.filter(closed_at=None).first()
        if call is None:
            if entry and match.calls.count() >= MOST_CALLS_A_MATCH:
                raise ActionRefusedError(gettext("This table has called too often. Raise your hand."), "too_many_calls")
            call = event.calls.create(match=match, entry=entry, question=one_line(question)[:LONGEST_QUESTION])
            _announce(actor, call, OPENED)
        if entry is None and call.judge_id is None:
            claim_call(actor, call)
        return call


def claim_call(actor: User, call: Call) -> None:
    with event_locked_for(actor, Permission.JUDGE, call.event, call):
        _refuse_if_closed(call)
        if call.judge_id != actor.pk:
            _refuse_if_claimed(call)
            call.judge, call.claimed_at = actor, timezone.now()
            _announce(actor, call, CLAIMED)


def release_call(actor: User, call: Call) -> None:
    with event_locked_for(actor, Permission.JUDGE, call.event, call):
        _refuse_unless_theirs(actor, call)
        call.judge, call.claimed_at = None, None
        _announce(actor, call, RELEASED)


def cancel_call(actor: User, call: Call) -> None:
    """Cancel one's own call, until a judge is on the way. An opponent cannot silence it."""
    if not Entry.objects.filter(calls=call, players__user=actor).exists():
        raise PermissionDenied
    with event_locked(call.event, call):
        _refuse_if_closed(call)
        _refuse_if_claimed(call)
        call.closed_at = timezone.now()
        _announce(actor, call, CANCELLED)


def close_call(actor: User, call: Call, extension_minutes: int = 0, *, seen_minutes: int | None = None) -> None:
    """Close a call with an extension. `seen_minutes` are those that the form knew to be given during it."""
    with event_locked_for(actor, Permission.JUDGE, call.event, call):
        _refuse_unless_theirs(actor, call)
        if extension_minutes and seen_minutes not in (None, call.extension_minutes):
            why = gettext("Not saved: this table has been given %(minutes)s min during the call.")
            raise ActionRefusedError(why % {"minutes": call.extension_minutes}, "stale")
        grant_extension(actor, call.match, extension_minutes, gettext("Judge call"))
        call.judge, call.closed_at, call.extension_minutes = call.judge or actor, timezone.now(), extension_minutes
        _announce(actor, call, CLOSED)


def count_extension(match: Match, minutes: int) -> None:
    """Note on the table's open call the time given during it, so that closing it does not offer that time again."""
    for call in Call.objects.open().filter(match=match):
        call.extension_minutes = min(LONGEST_EXTENSION, max(0, call.extension_minutes + minutes))
        call.save(update_fields=["extension_minutes"])


def release_from_floor(user: User) -> None:
    """Put back the calls and tables that somebody holds in events which they may no longer judge."""
    calls, watches = Call.objects.open().filter(judge=user), Watch.objects.filter(judge=user)
    held = Q(pk__in=calls.values("event")) | Q(pk__in=watches.values("match__round__event"))
    for event in Event.objects.filter(held, status=Event.Status.RUNNING):
        if may(user, Permission.JUDGE, event):
            continue
        with event_locked(event):
            Watch.objects.filter(match__round__event=event, judge=user).update(judge=None)
            live.refresh(event)
            for call in event.calls.filter(judge=user, closed_at=None):
                call.judge, call.claimed_at = None, None
                _announce(None, call, RELEASED)


def _announce(actor: User | None, call: Call, change: Change) -> None:
    call.save()
    record(call.event, actor, change, call, entries=call.match.entries)
    if weekend := call.event.weekend_id:
        # Its judges watch one queue, from the weekend's page or from any of its events'.
        others = Event.objects.filter(weekend=weekend, status=Event.Status.RUNNING).values_list("pk", flat=True)
        live.send([live.weekend_staff_group(weekend), *map(live.staff_group, others)], {"type": "refresh", "spread": 0})
    call_changed.send(Call, call=call)


def _refuse_if_closed(call: Call) -> None:
    if call.closed_at:
        raise ActionRefusedError(gettext("This call is already closed."), "call_closed")


def _refuse_if_claimed(call: Call) -> None:
    if call.judge:
        raise ActionRefusedError(
            gettext("%(name)s has already taken this call.") % {"name": call.judge}, "call_claimed"
        )


def _refuse_unless_theirs(actor: User, call: Call) -> None:
    _refuse_if_closed(call)
    if call.judge_id != actor.pk and not may(actor, Permission.HEAD_JUDGE, call.event):
        _refuse_if_claimed(call)


def watch_table(actor: User, match: Match, *, watching: bool = True) -> None:
    """Watch a table, even in another judge's place, or leave one's own."""
    event = match.round.event
    with event_locked_for(actor, Permission.JUDGE, event, match):
        watch = Watch.objects.get_or_create(match=match)[0]
        before = watch.judge
        if watching == (before == actor):
            return
        watch.judge = actor if watching else None
        watch.save()
        record(event, actor, WATCHED, match, before=before and before.name, after=actor.name if watching else None)


def count_turn(actor: User, match: Match, turn: int | None) -> None:
    """Set a table's extra turn. Zero is the turn in which time was called; None takes that back."""
    event = match.round.event
    with event_locked_for(actor, Permission.JUDGE, event, match):
        if turn is not None and not 0 <= turn <= MOST_TURNS:
            raise ActionRefusedError(gettext("Give a turn from 0 to %(limit)s.") % {"limit": MOST_TURNS}, "bad_turn")
        watch = Watch.objects.get_or_create(match=match)[0]
        before, watch.turn = watch.turn, turn
        watch.save()
        record(event, actor, TURN_COUNTED, match, before=before, after=turn)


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
    """Fold a call into the one that is open at its new table, since a table has only one."""
    earlier.question = " · ".join(filter(None, (earlier.question, call.question)))[:LONGEST_QUESTION]
    if earlier.judge_id is None:
        earlier.judge, earlier.claimed_at = call.judge, call.claimed_at
    earlier.save()
    call.closed_at = timezone.now()
