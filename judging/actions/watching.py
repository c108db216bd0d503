"""The end of a round: who watches each table, and its extra turns."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from judging.models import Watch
from tournaments.audit import Change, record
from tournaments.locking import acting
from tournaments.models import Match

WATCHED = Change("table.watched", _("Table’s judge changed"))
TURN_COUNTED = Change("table.turn_counted", _("Extra turn counted"))

MOST_TURNS = 99


def watch_table(actor: User, match: Match, *, watching: bool = True) -> None:
    """Taking a table over from another judge is allowed; leaving one is only for its own judge."""
    event = match.round.event
    with acting(actor, Permission.JUDGE, event, match):
        watch = Watch.objects.get_or_create(match=match)[0]
        before = watch.judge
        if watching == (before == actor):
            return
        watch.judge = actor if watching else None
        watch.save()
        record(event, actor, WATCHED, match, before=before and before.name, after=actor.name if watching else None)


def count_turn(actor: User, match: Match, turn: int | None) -> None:
    """Zero is the turn in which time was called; None takes that back."""
    event = match.round.event
    with acting(actor, Permission.JUDGE, event, match):
        if turn is not None and not 0 <= turn <= MOST_TURNS:
            raise RefusedError(gettext("Give a turn from 0 to %(limit)s.") % {"limit": MOST_TURNS}, "bad_turn")
        watch = Watch.objects.get_or_create(match=match)[0]
        before, watch.turn = watch.turn, turn
        watch.save()
        record(event, actor, TURN_COUNTED, match, before=before, after=turn)
