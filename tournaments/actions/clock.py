"""The round's clock and each table's extension."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from tournaments.audit import Change, record
from tournaments.clock import clock_of
from tournaments.locking import acting
from tournaments.models import Match, Round
from tournaments.models.stage import MAX_MINUTES

STARTED = Change("clock.started", _("Clock started"), for_everyone=True)
PAUSED = Change("clock.paused", _("Clock paused"), for_everyone=True)
SET = Change("clock.set", _("Clock set"), for_everyone=True)
EXTENDED = Change("clock.extended", _("Time extension"))


def start_clock(actor: User, round_: Round) -> None:
    """Start it, or resume it after a pause."""
    with acting(actor, Permission.RUN_ROUNDS, round_.event, round_):
        if round_.clock_left is not None:
            _set(actor, round_, STARTED, round_.clock_left, running=True)


def pause_clock(actor: User, round_: Round) -> None:
    with acting(actor, Permission.RUN_ROUNDS, round_.event, round_):
        if round_.clock_ends_at:
            _set(actor, round_, PAUSED, round_.clock_ends_at - timezone.now(), running=False)


def set_clock(actor: User, round_: Round, minutes: int) -> None:
    """Set the time left; a running clock keeps running."""
    with acting(actor, Permission.RUN_ROUNDS, round_.event, round_):
        _set(actor, round_, SET, _duration(minutes), running=bool(round_.clock_ends_at))


def extend_match(actor: User, match: Match, minutes: int, reason: str = "") -> None:
    """Add to a table's extension; a negative number takes some back."""
    event = match.round.event
    with acting(actor, Permission.EXTEND_TIME, event, match):
        before = match.extension // timedelta(minutes=1)
        after = max(0, before + minutes)
        match.extension = _duration(after)
        match.save(update_fields=["extension"])
        record(
            event,
            actor,
            EXTENDED,
            match,
            before=f"+{before} min",
            after=f"+{after} min",
            reason=reason,
            entries=match.entries,
        )


def _duration(minutes: int) -> timedelta:
    if not 0 <= minutes <= MAX_MINUTES:
        raise RefusedError(gettext("Give a time from 0 to %(limit)s minutes.") % {"limit": MAX_MINUTES}, "bad_time")
    return timedelta(minutes=minutes)


def _set(actor: User, round_: Round, change: Change, left: timedelta, *, running: bool) -> None:
    if round_.status != Round.Status.PUBLISHED:
        raise RefusedError(gettext("This round is not published."), "not_published")
    before = str(clock_of(round_) or "")
    round_.clock_ends_at, round_.clock_left = (timezone.now() + left, None) if running else (None, left)
    round_.save(update_fields=["clock_ends_at", "clock_left"])
    record(round_.event, actor, change, round_, before=before, after=str(clock_of(round_)))
