"""The table's page, and a game replayed step by step."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.numbers import whole_number
from accounts.views.access import Audience, signed_in
from engine.table.log import events_for
from engine.table.parts import OPEN_BOOK, SPECTATOR, Person
from engine.table.views import layout, view
from online import history
from online.actions.judges import log_replay
from online.models import Game, Room
from online.queries.access import person_at, seating_of
from online.views.access import room_page

MOVES_IN_LOG = 200


@room_page(Audience.PUBLIC)
def table(request: HttpRequest, room: Room) -> HttpResponse:
    watches = person_at(room, request.user, seating_of(room.pk)) == SPECTATOR
    if not watches and room.game is None:
        return redirect(room)
    back = reverse("online:watch", args=[room.event.slug]) if watches and room.event else room.get_absolute_url()
    socket_path = f"/sockets/tables/{room.key}/?language={get_language()}"
    return render(request, "online/table.html", {"title": str(room), "socket_path": socket_path, "room_url": back})


@room_page(Audience.SIGNED_IN)
def replay(request: HttpRequest, room: Room, number: int) -> HttpResponse:
    _reader(request, room, _game(room, number))
    context = {
        "title": _("%(room)s, game %(number)s") % {"room": room, "number": number},
        "replay_url": reverse("online:replay_step", args=[room.key, number]),
        "room_url": room.get_absolute_url(),
    }
    return render(request, "online/table.html", context)


@room_page(Audience.SIGNED_IN)
@never_cache
def replay_step(request: HttpRequest, room: Room, number: int) -> HttpResponse:
    game = _game(room, number)
    reader, last = _reader(request, room, game), history.latest_state(game)
    step = min(last.version, whole_number(request.GET.get("step", "")) or 0)
    state = history.state_at(game, step, last)
    log = events_for(history.events_between(game, step - MOVES_IN_LOG, step), reader)
    shown = {"layout": layout(state), "view": view(state, reader), "log": log}
    return JsonResponse({"step": step, "last": last.version, **shown})


def _game(room: Room, number: int) -> Game:
    return get_object_or_404(room.games.defer("setup"), number=number)


def _reader(request: HttpRequest, room: Room, game: Game) -> Person:
    """Players see again what they saw. Judges see every card, which is logged; in a live game, once they inspect."""
    actor = signed_in(request)
    person = person_at(room, actor, seating_of(room.pk))
    if person.role == "judge":
        if not (game.finished_at or room.finished_at or person.name in history.latest_state(game).inspectors):
            return SPECTATOR
        log_replay(actor, game)
        return OPEN_BOOK
    if person == SPECTATOR or not (game.finished_at or room.finished_at):
        raise PermissionDenied
    return person
