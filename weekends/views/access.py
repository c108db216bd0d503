"""The guard of a weekend's pages."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from accounts.permissions import Permission, permissions_of, require
from tournaments.models import Weekend
from web.pages import GET, Audience, View, page
from weekends.actions.pods import queues_locked


def weekend_page(access: Audience | Permission, methods: Sequence[str] = GET) -> Callable[[View], View]:
    """As `page`: the view receives the weekend, and shows times in its zone."""

    def decorate(view: View) -> View:
        @page(access, methods)
        @wraps(view)
        def resolved(request: HttpRequest, organisation: str, weekend: str, **arguments: Any) -> HttpResponseBase:
            weekends = Weekend.objects.select_related("organisation")
            found = get_object_or_404(weekends, organisation__slug=organisation, slug=weekend)
            if isinstance(access, Permission):
                require(request.user, access, found)
            with timezone.override(found.time_zone):
                return view(request, found, **arguments)

        return resolved

    return decorate


def locks_hall(view: View) -> View:
    """Under `weekend_page`: a POST holds the hall's lock throughout, as a `VersionedForm` needs."""

    @wraps(view)
    def locked(request: HttpRequest, weekend: Weekend, **arguments: Any) -> HttpResponseBase:
        with queues_locked(weekend) if request.method == "POST" else nullcontext():
            return view(request, weekend, **arguments)

    return locked


def render_weekend(request: HttpRequest, weekend: Weekend, name: str, context: Mapping[str, object]) -> HttpResponse:
    can = dict.fromkeys(permissions_of(request.user, weekend), True)
    shared = {"weekend": weekend, "organisation": weekend.organisation, "can": can}
    return render(request, f"weekends/{name}.html", {**shared, **context})
