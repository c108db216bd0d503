"""Every route says who may open it, through one of these decorators or `tournaments.views.access.event_page`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied, ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotAllowed, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from accounts.errors import RefusedError
from accounts.models import Organisation, User
from accounts.permissions import Permission, require, require_administrator
from accounts.wording import localise
from engine.errors import InputError

View = Callable[..., HttpResponseBase]
REFUSALS = (RefusedError, InputError, ValidationError)

GET = ("GET", "HEAD")
POST = ("POST",)
FORM = (*GET, *POST)


class Audience(StrEnum):
    PUBLIC = "public"
    SIGNED_IN = "signed_in"
    """Guests too."""
    ACCOUNT = "account"
    PLAYER = "player"
    """A player of the event."""
    ADMINISTRATOR = "administrator"


def page(access: Audience | Permission, methods: Sequence[str] = GET) -> Callable[[View], View]:
    """Check the method and the audience, and turn an action's refusal into a message."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            if access is not Audience.PUBLIC and not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path() if "GET" in methods else previous_page(request))
            if access is Audience.ACCOUNT and signed_in(request).is_guest:
                raise PermissionDenied
            if access is Audience.ADMINISTRATOR:
                require_administrator(request.user)
            try:
                return view(request, **arguments)
            except REFUSALS as refusal:
                return _explain(request, refusal)

        # Read by the role-by-route test.
        guarded.__dict__.update(access=access, methods=tuple(methods))
        return guarded

    return decorate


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


def signed_in(request: HttpRequest) -> User:
    """The actor to give an action."""
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show an action's refusal on the form, which keeps what was typed."""
    try:
        yield
    except REFUSALS as refusal:
        by_field = getattr(refusal, "error_dict", None)
        if by_field and by_field.keys() <= form.fields.keys():
            form.add_error(None, ValidationError(by_field))
        else:
            form.add_error(None, reason_for(refusal))


def submitted(request: HttpRequest) -> Any:
    """A form's data: None unless it was posted. An empty post still counts."""
    return request.POST if request.method == "POST" else None


def reason_for(refusal: Exception) -> str:
    if isinstance(refusal, InputError):
        return localise(refusal.text)
    return " ".join(refusal.messages) if isinstance(refusal, ValidationError) else str(refusal)


def previous_page(request: HttpRequest, default: str = "/") -> str:
    for address in (request.POST.get("next"), request.headers.get("Referer")):
        # Without a slash, `redirect` would take it for a route's name.
        if address and "/" in address and url_has_allowed_host_and_scheme(address, {request.get_host()}):
            return address
    return default


def go_back(request: HttpRequest, default: str = "/") -> HttpResponseRedirect:
    return redirect(previous_page(request, default))


def _explain(request: HttpRequest, refusal: Exception) -> HttpResponseBase:
    if request.method == "POST":
        messages.error(request, reason_for(refusal))
        return go_back(request)
    return render(request, "refused.html", {"reason": reason_for(refusal)}, status=409)
