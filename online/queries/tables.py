"""A table as one person may see it: the game, the clock, the score and what to do next.

Sockets, replays and the API all show it through here.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.permissions import Actor
from engine.play import view
from engine.table.faces import Json
from engine.table.log import events_for
from engine.table.parts import SPECTATOR, Person
from engine.table.state import State
from engine.table.views import layout
from online import history
from online.history import AnyGame, GameId
from online.models import Game, Move, RemoteSettings, Room
from online.queries.access import Seating, places_of
from online.queries.games import may_see_seeds, tally_of
from online.queries.rooms import room_clock, room_settings

MOVES_IN_LOG = 200


class Broadcast(NamedTuple):
    """How far spectators have got. Without a game or a version, they have nothing to see yet."""

    game: GameId | None
    version: int | None
    next_at: datetime | None
    """When they may see more, if more has been played."""


def broadcast_of(room: Room, seen_game: GameId | None = None, seen_version: int = 0) -> Broadcast:
    """Return what spectators may see now. What they have already seen only spares reading earlier moves."""
    delay = timedelta(seconds=room_settings(room).spectator_delay)
    until = timezone.now() - delay
    games = room.games.filter(started_at__lte=until).order_by("-number")
    started = games.values_list(*GameId._fields).first()
    game = GameId(*started) if started else None
    moves = Move.objects.filter(game_id=game.pk if game else 0, version__gte=seen_version if game == seen_game else 0)
    version = moves.filter(at__lte=until).order_by("-version").values_list("version", flat=True).first()
    waiting = moves.filter(at__gt=until).values_list("at", flat=True).first()
    waiting = waiting or room.games.filter(started_at__gt=until).values_list("started_at", flat=True).first()
    return Broadcast(game, version, waiting + delay if waiting else None)


def show_game(game: AnyGame, state: State, reader: Person, since: int | None = None) -> Json:
    """The `layout`, the `view`, and the `log` of the moves after version `since`, or else of the latest ones."""
    first = state.version - MOVES_IN_LOG if since is None else since + 1
    log = events_for(history.events_between(game, first, state.version), reader)
    return {"layout": layout(state), "view": view(state, reader), "log": log}


def show_step(game: AnyGame, step: int, reader: Person) -> Json:
    """Show one step of a replay, or the last one if it is past the end."""
    last = history.latest_state(game)
    state = history.state_at(game, min(step, last.version), last)
    return {"step": state.version, "last": last.version, **show_game(game, state, reader)}


def versions_at(game: AnyGame, times: Sequence[datetime]) -> list[int]:
    """The version that the game had reached at each time, or -1 if that was before the moves in its log."""
    latest = Move.objects.filter(game_id=game.pk).order_by("-version").values_list("version", "at")[: MOVES_IN_LOG + 1]
    return [next((version for version, at in latest if at <= time), -1) for time in times]


def describe_room(room: Room, actor: Actor, person: Person, seating: Seating) -> Json:
    settings, places, watches = room_settings(room), places_of(room), person == SPECTATOR
    until = timezone.now() - timedelta(seconds=settings.spectator_delay) if watches else None
    wins = tally_of(room, places, until).wins
    clock = None if watches else room_clock(room, settings)
    game = None if watches else room.game
    replays = game and (game.finished_at or person.role == "judge")
    return {
        "clock": clock and {"seconds": clock.seconds_left, "running": clock.is_running},
        "wins": [wins[place.side] for place in places if place.seat is not None],
        "notice": _spectators_notice(settings) if watches else _notice(room, seating),
        "next": None if watches else {"label": _next_step(room, person, seating), "url": room.get_absolute_url()},
        "bot": seating.bot,
        "can_chat": not watches,
        "can_call_judge": person.role == "player" and seating.is_open and room.event_id is not None,
        "replay_url": reverse("online:replay", args=[room.key, game.number]) if game and replays else None,
        "judging_url": judging_url(room) if person.role == "judge" else None,
        "what_if_url": what_if_url(room, game) if game and person.role == "judge" else None,
        "seed": history.setup_of(game).seed if game and may_see_seeds(room, actor) else None,
    }


def judging_url(room: Room) -> str | None:
    """The table's page for judges, with its call, penalties and extension."""
    return reverse("judging:table", args=[room.event.slug, room.match_id]) if room.event and room.match_id else None


def what_if_url(room: Room, game: Game) -> str | None:
    """Where a judge explores a position taken from this game."""
    if room.event is None or not game.refereed:
        return None
    return f"{reverse('online:what_if', args=[room.event.slug])}?room={room.key}&game={game.number}"


def _spectators_notice(settings: RemoteSettings) -> str | None:
    delay = {"seconds": settings.spectator_delay}
    return _("You are watching with a delay of %(seconds)s s.") % delay if settings.spectator_delay else None


def _notice(room: Room, seating: Seating) -> str | None:
    if room.trouble:
        return room.trouble
    if not seating.is_open and not (room.game and room.game.finished_at):
        return _("This match is no longer being played.")
    call = room.match.calls.filter(closed_at=None).select_related("judge").first() if room.match else None
    if call and call.judge:
        return _("%(name)s has taken the judge call.") % {"name": call.judge}
    return _("A judge has been called.") if call else None


def _next_step(room: Room, person: Person, seating: Seating) -> str:
    if not seating.is_open:
        return _("See the result")
    return _("Prepare the next game") if person.role == "player" else _("Match room")
