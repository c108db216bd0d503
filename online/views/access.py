from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.views.access import GET, Audience, View, page
from online.queries.rooms import detailed_rooms
from tournaments.viewer import Viewer
from tournaments.views.access import EventRequest


def room_page(access: Audience, methods: Sequence[str] = GET) -> Callable[[View], View]:
    """As `page`, for a route with `<slug:room>`: the view receives the room, and checks who the visitor is there."""

    def decorate(view: View) -> View:
        @page(access, methods)
        @wraps(view)
        def resolved(request: EventRequest, room: str, **arguments: Any) -> HttpResponseBase:
            found = get_object_or_404(detailed_rooms(), key=room)
            if found.event:
                request.viewer = Viewer(found.event, request.user)
            try:
                with timezone.override(found.event.zone if found.event else None):
                    return view(request, found, **arguments)
            except PermissionDenied:
                if request.user.is_authenticated:
                    raise
                return redirect_to_login(request.get_full_path())

        return resolved

    return decorate
