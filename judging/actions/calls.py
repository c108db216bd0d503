"""A table calls, one judge claims the call, and closes it."""

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission, may, require
from accounts.wording import one_line
from judging.actions.extensions import grant_extension
from judging.models import Call
from judging.models.floor import LONGEST_QUESTION
from judging.signals import call_changed
from tournaments.actions.results import is_being_played
from tournaments.audit import Change, record
from tournaments.locking import acting, changing
from tournaments.models import Entry, Match

OPENED = Change("call.opened", _("Judge called"))
CLAIMED = Change("call.claimed", _("Call claimed"))
RELEASED = Change("call.released", _("Call put back in the queue"))
CANCELLED = Change("call.cancelled", _("Call cancelled"))
CLOSED = Change("call.closed", _("Call closed"))

MOST_CALLS_A_MATCH = 30


def call_judge(actor: User, match: Match, question: str = "") -> Call:
    """By a player of the match, or by a judge who is already there. A table has one open call: it is returned."""
    event = match.round.event
    with changing(event, match):
        entry = Entry.objects.filter(seats__match=match, players__user=actor).first()
        if entry is None:
            require(actor, Permission.JUDGE, event)
        if not is_being_played(match) or match.seats.count() < 2:
            raise RefusedError(gettext("This match is no longer being played. Go and see the staff."), "not_current")
        call = match.calls.filter(closed_at=None).first()
        if call is None:
            if entry and match.calls.count() >= MOST_CALLS_A_MATCH:
                raise RefusedError(gettext("This table has called too often. Raise your hand."), "too_many_calls")
            call = event.calls.create(match=match, entry=entry, question=one_line(question)[:LONGEST_QUESTION])
            _announce(actor, call, OPENED)
        if entry is None and call.judge_id is None:
            claim_call(actor, call)
        return call


def claim_call(actor: User, call: Call) -> None:
    with acting(actor, Permission.JUDGE, call.event, call):
        _refuse_if_closed(call)
        if call.judge_id != actor.pk:
            _refuse_if_claimed(call)
            call.judge, call.claimed_at = actor, timezone.now()
            _announce(actor, call, CLAIMED)


def release_call(actor: User, call: Call) -> None:
    with acting(actor, Permission.JUDGE, call.event, call):
        _refuse_unless_theirs(actor, call)
        call.judge, call.claimed_at = None, None
        _announce(actor, call, RELEASED)


def cancel_call(actor: User, call: Call) -> None:
    """By whoever called, until a judge is on the way. An opponent cannot silence a call."""
    if not Entry.objects.filter(calls=call, players__user=actor).exists():
        raise PermissionDenied
    with changing(call.event, call):
        _refuse_if_closed(call)
        _refuse_if_claimed(call)
        call.closed_at = timezone.now()
        _announce(actor, call, CANCELLED)


def close_call(actor: User, call: Call, extension_minutes: int = 0) -> None:
    """`call.minutes_owed` is the extension to offer."""
    with acting(actor, Permission.JUDGE, call.event, call):
        _refuse_unless_theirs(actor, call)
        grant_extension(actor, call.match, extension_minutes, gettext("Judge call"))
        call.judge, call.closed_at, call.extension_minutes = call.judge or actor, timezone.now(), extension_minutes
        _announce(actor, call, CLOSED)


def _announce(actor: User, call: Call, change: Change) -> None:
    call.save()
    record(call.event, actor, change, call, entries=call.match.entries)
    call_changed.send(Call, call=call)


def _refuse_if_closed(call: Call) -> None:
    if call.closed_at:
        raise RefusedError(gettext("This call is already closed."), "call_closed")


def _refuse_if_claimed(call: Call) -> None:
    if call.judge:
        raise RefusedError(gettext("%(name)s has already taken this call.") % {"name": call.judge}, "call_claimed")


def _refuse_unless_theirs(actor: User, call: Call) -> None:
    _refuse_if_closed(call)
    if call.judge_id != actor.pk and not may(actor, Permission.HEAD_JUDGE, call.event):
        _refuse_if_claimed(call)
