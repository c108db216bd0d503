import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.utils.translation import get_language

from ronde.middleware import Handler
from ronde.quick_seat.lookup import OwnSeat, Situation, find_seat
from ronde.quick_seat.stencil import Stencil, make_stencil

MOST_STENCILS = 2000

_SEAT_PATH = re.compile(r"/events/([-\w]+)/seat/", re.ASCII)
_SESSION_KEY = re.compile(r"[a-z0-9]{32}")


def quick_seat(get_response: Handler) -> Handler:
    stencils: dict[tuple[Situation, str | None], Stencil] = {}

    def answer(request: HttpRequest) -> HttpResponse:
        seat = _plain_seat(request)
        if seat is None:
            return get_response(request)
        key = (seat.situation, get_language())
        stencil = stencils.get(key)
        if stencil is None or not stencil.is_fresh:
            if len(stencils) >= MOST_STENCILS:
                stencils.clear()
            stencil = stencils[key] = make_stencil(request.path, seat.situation)
        return HttpResponse(stencil.fill(seat, get_token(request)), headers={"Cache-Control": "private, no-cache"})

    return answer


def _plain_seat(request: HttpRequest) -> OwnSeat | None:
    route = _SEAT_PATH.fullmatch(request.path_info)
    if route is None or request.method != "GET" or request.COOKIES.get("messages"):
        return None
    session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
    return find_seat(session_key, route[1]) if _SESSION_KEY.fullmatch(session_key) else None
