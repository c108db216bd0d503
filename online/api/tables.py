"""The game itself, for programs. docs/reference/online-protocol.md describes the actions and the view."""

from http import HTTPStatus
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import Throttled

from accounts.models import TokenScope
from accounts.permissions import Actor
from engine.table.faces import Json
from engine.table.parts import SPECTATOR, IllegalMoveError
from engine.table.state import State
from online import history, limits
from online.actions import check_in, moves
from online.actions.bot import wake_bot
from online.api.rooms import PRESENT, RoomRequest
from online.history import GameId
from online.models import Room
from online.queries.access import Seating, person_at, places_of, seating_of
from online.queries.games import GameRow, games_of
from online.queries.tables import MOVES_IN_LOG, broadcast_of, describe_room, show_game, show_step
from web.api.endpoints import Endpoints
from web.api.errors import ApiError
from web.api.fields import Input, IntegerField, LocalisedField, Output
from web.errors import ActionRefusedError
from web.pages import Audience
from web.text import localise

api = Endpoints("Tables", RoomRequest)


class LogLine(Output):
    version = serializers.IntegerField(help_text="Of the move that caused it.")
    kind = serializers.CharField()
    seat = serializers.IntegerField(allow_null=True)
    text = LocalisedField()


class GameView(Output):
    layout = serializers.DictField(help_text="The players, zones and phases, which never change during a game.")
    view = serializers.DictField(help_text="All that the caller may see.")
    log = LogLine(many=True)


class TableClock(Output):
    seconds = serializers.IntegerField(help_text="Negative once time is up.")
    running = serializers.BooleanField()


class TableView(GameView):
    game = serializers.IntegerField(help_text="Its number in the match.")
    is_behind = serializers.BooleanField(help_text=f"The reply stops {MOVES_IN_LOG} moves after `since`: ask again.")
    wins = serializers.ListField(child=serializers.IntegerField(), help_text="By seat.")
    clock = TableClock(allow_null=True)
    notice = serializers.CharField(allow_null=True)


class ReplayStep(GameView):
    step = serializers.IntegerField()
    last = serializers.IntegerField()


class DealtGame(Output):
    number = serializers.IntegerField(source="game.number")
    started_at = serializers.DateTimeField(source="game.started_at")
    finished_at = serializers.DateTimeField(source="game.finished_at", allow_null=True)
    winner = serializers.IntegerField(source="game.winner", allow_null=True, help_text="A side.")
    refereed = serializers.BooleanField(source="game.refereed")
    by_penalty = serializers.BooleanField(source="game.by_penalty")
    seed_hash = serializers.CharField(source="game.seed_hash")
    seed = serializers.CharField(allow_null=True, help_text="Once the caller may see the lists.")


class MoveReceipt(Output):
    version = serializers.IntegerField(help_text="Of the game after this move.")
    is_repeat = serializers.BooleanField(help_text="This `id` had been played already, and was not played again.")


class Seen(Input):
    game = IntegerField(
        required=False, help_text="The game of `since`. If another has begun, its log starts at the deal."
    )
    since = IntegerField(
        required=False, help_text="The last `view.version` seen. The log then holds only what followed."
    )


class NewMove(Input):
    id = serializers.RegexField(f"^{limits.ID_PATTERN}$", help_text="However often it is sent, it is played once.")
    game = IntegerField(max_value=limits.GAME_NUMBERS[-1])
    action = serializers.DictField(help_text='Such as `{"type": "draw", "count": 2}`.')


class WantedStep(Input):
    step = IntegerField(default=0, help_text="The number of moves played.")


@api.get("table/", Audience.PUBLIC, TableView, query=Seen)
def get_table(request: RoomRequest) -> Json:
    """As a player (scope `play`) or a judge (`judging`) sees it. Others watch with the delay, if the event allows."""
    room, seating = request.room, seating_of(request.room.pk)
    if not room.has_table:
        raise Http404
    is_seated = request.visitor.pk in seating.seats
    actor: Actor = AnonymousUser() if is_seated and not request.has_scope(TokenScope.PLAY) else request.visitor
    person = person_at(room, actor, seating)
    wake_bot(room.pk, seating)
    game, state = _watched(room) if person == SPECTATOR else _played(seating)
    since = request.query.get("since") if request.query.get("game", game.number) == game.number else -1
    is_behind = since is not None and since + MOVES_IN_LOG < state.version
    if since is not None and is_behind:
        state = history.state_at(game, since + MOVES_IN_LOG, state)
    since = since and min(since, state.version)
    status = describe_room(room, actor, person, seating)
    return {"game": game.number, "is_behind": is_behind, **show_game(game, state, person, since), **status}


@api.post("table/moves/", Audience.SIGNED_IN, MoveReceipt, body=NewMove, scopes=PRESENT)
def play_move(request: RoomRequest) -> dict[str, Any]:
    """A player's action, or a judge's: `pause`, `inspect`, `rewind` and so on."""
    request.require_presence()
    if len(request.content) > limits.LARGEST_FRAME:
        why = _("A move holds %(limit)s characters at most.") % {"limit": limits.LARGEST_FRAME}
        raise ApiError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "too_large", why)
    if not limits.API_MOVES.count(f"{request.actor.pk}:{request.room.pk}"):
        raise Throttled(limits.API_MOVES.seconds, localise(limits.TOO_FAST))
    number, action_id = request.data["game"], request.data["id"]
    try:
        played = moves.play(request.actor, request.room, number, action_id, request.data["action"])
    except IllegalMoveError as refusal:
        raise ActionRefusedError(
            localise(refusal.text), "overridable" if refusal.overridable else "illegal_move"
        ) from None
    if played:
        return {"version": played.step.state.version, "is_repeat": False}
    key = history.move_key(request.actor.pk, action_id)
    return {"version": history.version_of(request.room.pk, number, key), "is_repeat": True}


@api.get("games/", Audience.SIGNED_IN, DealtGame, paged=True, scopes=PRESENT)
def list_room_games(request: RoomRequest) -> list[GameRow]:
    request.require_presence()
    return games_of(request.room, places_of(request.room), request.actor)


@api.get("games/<int:game_number>/", Audience.SIGNED_IN, ReplayStep, query=WantedStep, scopes=PRESENT)
def replay_game(request: RoomRequest, game_number: int) -> Json:
    """Players see again what they saw, once the game is over. Judges see every card, which is logged."""
    request.require_presence()
    game = get_object_or_404(request.room.games.defer("setup"), number=game_number)
    return show_step(game, request.query["step"], check_in.open_replay(request.actor, request.room, game))


def _played(seating: Seating) -> tuple[GameId, State]:
    if seating.game is None:
        raise _no_game()
    return seating.game, history.latest_state(seating.game)


def _watched(room: Room) -> tuple[GameId, State]:
    game, version, _next_at = broadcast_of(room)
    if game is None or version is None:
        raise _no_game()
    return game, history.state_at(game, version)


def _no_game() -> ActionRefusedError:
    return ActionRefusedError(_("No game has started yet."), "no_game")
