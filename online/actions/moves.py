"""Actions at the table. Each is stored before anybody hears of it."""

import json
import logging
from contextlib import suppress
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from engine.play import apply
from engine.referee.machine import RefereedStep
from engine.table.faces import Json
from engine.table.machine import Step
from engine.table.parts import SPECTATOR, IllegalMoveError, Person
from engine.table.state import State
from engine.text import Text
from judging.actions.penalties import record_table_loss, withdraw_table_loss
from online import history
from online.actions.bot import wake_bot
from online.actions.check_in import call_judge_to_room
from online.actions.match import advance, note_outcome, reopen
from online.history import GameId
from online.live import announce_move
from online.locking import room_closed, room_locked
from online.models import Room
from online.queries.access import Seating, person_at, places_of, seating_of
from tournaments.audit import Change, record
from tournaments.models import Match
from tournaments.queries.events import is_competing
from web.errors import ActionRefusedError

MOST_MOVES = 20_000
MOST_ATTEMPTS = 20

JUDGE_CHANGES = {
    "pause": Change("table.paused", _("%(subject)s: %(actor)s paused or resumed the online game.")),
    "inspect": Change("table.inspected", _("%(subject)s: %(actor)s opened or closed the hidden zones.")),
    "rewind": Change("table.rewound", _("%(subject)s: %(actor)s rewound the online game.")),
    "answer_take_back": Change("table.take_back_ruled", _("%(subject)s: %(actor)s ruled on a take-back.")),
    "call_time": Change("table.time_called", _("%(subject)s: %(actor)s called time.")),
    "withdraw_time": Change("table.time_withdrawn", _("%(subject)s: %(actor)s withdrew the call of time.")),
    "give_loss": Change("table.game_lost", _("%(subject)s: %(actor)s gave a game loss.")),
    "adjudicate": Change("table.adjudicated", _("%(subject)s: %(actor)s decided the online game.")),
    "correct": Change("table.corrected", _("%(subject)s: %(actor)s corrected the game by hand.")),
    "answer_correction": Change("table.correction_ruled", _("%(subject)s: %(actor)s ruled on a correction.")),
}
FAILED = Change("table.referee_failed", _("%(subject)s: the referee failed, and one move was undone."))

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Played:
    seating: Seating
    step: Step


def play(
    actor: User, room: Room, game_number: int, action_id: str, action: object, *, announce: bool = True
) -> Played | None:
    """Apply an action to the room's current game. None when `action_id` has been applied already.

    A socket does not `announce`: it hands the new state to the others of its process itself, which spares them a query.
    """
    key = history.move_key(actor.pk, action_id)
    for attempt in range(MOST_ATTEMPTS):
        try:
            played = _try(actor, room, game_number, key, action, trusts_memory=not attempt)
        except (IntegrityError, IllegalMoveError, ActionRefusedError) as error:
            if history.version_of(room.pk, game_number, key) is not None:
                return None
            # The first attempt may have been made on a state that another process has moved on from.
            if attempt and not isinstance(error, IntegrityError):
                raise
        else:
            if announce:
                announce_move(room)
            wake_bot(room.pk, played.seating)
            return played
    raise ActionRefusedError(gettext("The table is busy. Try again."), "busy")


def _try(actor: User, room: Room, number: int, key: str, action: object, *, trusts_memory: bool) -> Played:
    seating = seating_of(room.pk)
    person = person_at(room, actor, seating)
    if person == SPECTATOR:
        raise PermissionDenied
    game = _current_game(seating, person, number)
    before = (history.remembered(game) if trusts_memory else None) or history.latest_state(game)
    if before.version >= MOST_MOVES and person.role == "player" and action != {"type": "concede"}:
        raise ActionRefusedError(gettext("This game has too many actions. Concede or call a judge."), "too_long")
    step = apply(before, person, action, lambda version: history.state_at(game, version, before))
    error = step.error if isinstance(step, RefereedStep) else ""
    if person.role == "player" and not step.state.outcome and not error and not _newly_needs_judge(before, step.state):
        history.append(game, key, person, action, step)
        return Played(seating, step)
    assert isinstance(action, dict)
    room = Room.objects.select_related("event").get(pk=room.pk)
    with room_locked(room):
        _current_game(seating_of(room.pk), person, number)
        history.append(game, key, person, action, step)
        if error:
            _report_error(actor, person, room, f"game {game.pk}, move {step.state.version}", error)
        else:
            _draw_consequences(actor, person, room, action, before, step)
    return Played(seating, step)


def _report_error(actor: User, person: Person, room: Room, where: str, traceback: str) -> None:
    """The operator gets the traceback. An event's staff get a line in its log and a judge call."""
    logger.error("The referee failed in %s:\n%s", where, traceback)
    if room.event:
        record(room.event, None, FAILED, room)
    if room.event and person.role == "player":
        with suppress(ActionRefusedError):
            call_judge_to_room(actor, room, gettext("The referee failed, and one move was undone"))


def _current_game(seating: Seating, person: Person, number: int) -> GameId:
    if not seating.is_open and person.role == "player":
        raise room_closed()
    if seating.game is None or seating.game.number != number:
        raise ActionRefusedError(gettext("That game is not the one being played."), "other_game")
    return seating.game


def _newly_needs_judge(before: State, after: State) -> bool:
    return bool(after.request and after.request["needs_judge"] and after.request != before.request)


def _draw_consequences(actor: User, person: Person, room: Room, action: Json, before: State, step: Step) -> None:
    kind = action["type"]
    if person.role == "judge" and room.event:
        if kind == "inspect" and person.name in step.state.inspectors and is_competing(actor, room.event):
            raise ActionRefusedError(gettext("You play in this event, so hidden cards stay hidden."), "staff_playing")
        if kind == "rewind":
            reopen(actor, room)
        elif kind != "inspect" and not seating_of(room.pk).is_open:
            raise room_closed()
        said = Text.from_json(step.events[0]["text"]) if step.events else None
        record(room.event, actor, JUDGE_CHANGES[kind], room, after=said)
    elif _newly_needs_judge(before, step.state):
        # The request stands even if the table may call no more.
        with suppress(ActionRefusedError):
            call_judge_to_room(actor, room, gettext("A take-back needs a judge’s ruling."))
    has_outcome_changed = step.state.outcome != before.outcome
    if has_outcome_changed:
        # Between two sides, a judge's game loss counts as its penalty's awarded game.
        is_awarded = kind == "give_loss" and room.match is not None and room.match.seats.count() == 2
        note_outcome(room, step.state, by_penalty=is_awarded)
    if kind in ("give_loss", "rewind") and room.match:
        _follow_with_penalties(actor, room, room.match, action)
    if has_outcome_changed:
        advance(room)


def _follow_with_penalties(judge: User, room: Room, match: Match, action: Json) -> None:
    """A game loss given at the table is a penalty like any other, and rewinding past it rescinds it."""
    players = {place.seat: place.player for place in places_of(room) if place.player}
    if action["type"] == "give_loss":
        record_table_loss(judge, players[action["seat"]], match)
    elif room.game:
        undone = room.game.moves.filter(
            role="judge", version__gt=action["version"], action__contains='"type":"give_loss"'
        )
        for move in undone:
            withdraw_table_loss(judge, players[json.loads(move.action)["seat"]], match, gettext("Online game rewound"))
    room.refresh_from_db()
