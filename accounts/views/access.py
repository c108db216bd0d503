"""Guards for the pages of an account or an organisation."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from accounts.models import Organisation, User
from accounts.permissions import Permission, require
from accounts.queries import organisation_locked
from web.pages import GET, Audience, View, page


def organisation_page(access: Audience | Permission, methods: Sequence[str] = GET) -> Callable[[View], View]:
    """As `page`, for a route with `<slug:organisation>`: the view receives the organisation."""

    def decorate(view: View) -> View:
        @page(access, methods)
        @wraps(view)
        def resolved(request: HttpRequest, organisation: str, **arguments: Any) -> HttpResponseBase:
            found = get_object_or_404(Organisation, slug=organisation)
            if isinstance(access, Permission):
                require(request.user, access, found)
            return view(request, found, **arguments)

        return resolved

    return decorate


def locks_organisation(view: View) -> View:
    """Under `organisation_page`: a POST holds the organisation's lock throughout, as a `VersionedForm` needs."""

    @wraps(view)
    def locked(request: HttpRequest, organisation: Organisation, **arguments: Any) -> HttpResponseBase:
        with organisation_locked(organisation) if request.method == "POST" else nullcontext():
            return view(request, organisation, **arguments)

    return locked


def signed_in(request: HttpRequest) -> User:
    """Return the signed-in user, for an action's `actor`."""
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user
