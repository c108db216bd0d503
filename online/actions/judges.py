"""Where a table meets the judges."""

from contextlib import suppress

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from judging.actions.calls import call_judge
from online.models import Game, Inspection, Room
from online.queries.access import own_place
from tournaments.audit import Change, record
from tournaments.locking import acting
from tournaments.models import Match

REPLAYED = Change("table.replayed", _("Online game replayed with its hidden cards"))


def call_judge_to_room(actor: User, room: Room, reason: str) -> None:
    own_place(room, actor)
    match = Match.objects.filter(rooms=room).first()
    if match is None:
        raise RefusedError(gettext("This table has no judge."), "no_judge")
    call_judge(actor, match, reason)


def ask_for_take_back_ruling(actor: User, room: Room) -> None:
    """The request stands even if the table may call no more."""
    with suppress(RefusedError):
        call_judge_to_room(actor, room, gettext("A take-back needs a judge’s ruling."))


def log_replay(actor: User, game: Game) -> None:
    event = game.room.event
    assert event is not None
    if not game.inspections.filter(judge=actor).exists():
        with acting(actor, Permission.JUDGE, event):
            if Inspection.objects.get_or_create(game=game, judge=actor)[1]:
                record(event, actor, REPLAYED, game.room, after={"game": game.number})
