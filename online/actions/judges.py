"""Where a table meets the judges."""

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from engine.table.parts import OPEN_BOOK, SPECTATOR, Person
from judging.actions.calls import call_judge
from online import history
from online.models import Game, Inspection, Room
from online.queries.access import own_place, person_at, seating_of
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


def open_replay(actor: User, room: Room, game: Game) -> Person:
    """Whose eyes the actor replays the game with.

    Players see again what they saw. Judges see every card, which is logged; in a live game, once they inspect.
    """
    person, is_over = person_at(room, actor, seating_of(room.pk)), game.finished_at or room.finished_at
    if person.role == "judge":
        if not (is_over or person.name in history.latest_state(game).inspectors):
            return SPECTATOR
        _log_replay(actor, game)
        return OPEN_BOOK
    if person == SPECTATOR or not is_over:
        raise PermissionDenied
    return person


def _log_replay(actor: User, game: Game) -> None:
    event = game.room.event
    assert event is not None
    if not game.inspections.filter(judge=actor).exists():
        with acting(actor, Permission.JUDGE, event):
            if Inspection.objects.get_or_create(game=game, judge=actor)[1]:
                record(event, actor, REPLAYED, game.room, after={"game": game.number})
