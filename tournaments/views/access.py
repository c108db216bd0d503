from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import RefusedError
from accounts.numbers import whole_number
from accounts.permissions import Permission
from accounts.views.access import GET, Audience, View, page
from engine.folding import fold
from tournaments.models import Event
from tournaments.viewer import Viewer

PAGE_SIZE = 100


class EventRequest(HttpRequest):
    """Templates read `event` and `viewer` through `tournaments.context.event_context`."""

    viewer: Viewer


def event_page(access: Audience | Permission, methods: Sequence[str] = GET) -> Callable[[View], View]:
    """As `page`, for a route with `<slug:event>`: the view receives the event, and shows times in its zone."""

    def decorate(view: View) -> View:
        @page(access, methods)
        @wraps(view)
        def resolved(request: EventRequest, event: str, **arguments: Any) -> HttpResponseBase:
            found = get_object_or_404(Event, slug=event)
            request.viewer = viewer = Viewer(found, request.user)
            if isinstance(access, Permission) and not viewer.may(access):
                raise PermissionDenied
            if access is Audience.PLAYER and viewer.player is None:
                raise PermissionDenied
            with timezone.override(found.zone):
                return view(request, found, **arguments)

        return resolved

    return decorate


def paged(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def searched(request: HttpRequest) -> str:
    """What `components/search.html` sent, folded as names are."""
    return fold(request.GET.get("q", "")[:100].replace("\x00", ""))


def posted_number(request: HttpRequest, name: str) -> int:
    typed = request.POST.get(name, "").strip()
    size = whole_number(typed[1:] if typed[:1] in "+-" else typed)
    if size is None:
        raise RefusedError(_("“%(typed)s” is not a whole number.") % {"typed": typed[:20]}, "bad_number")
    return -size if typed.startswith("-") else size
