"""Every route says who may open it, through `page` or a decorator built on it, such as `event_page`."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from enum import StrEnum
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotAllowed, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from engine.errors import InputError
from engine.folding import fold
from web.errors import AccountClosedError, ActionRefusedError, lost_its_account
from web.text import localise, whole_number

View = Callable[..., HttpResponseBase]
REFUSALS = (ActionRefusedError, InputError, ValidationError)

PAGE_SIZE = 100
DRAFTS_KEPT = timedelta(days=1)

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


def page(access: StrEnum, methods: Sequence[str] = GET) -> Callable[[View], View]:
    """Check the method and the audience, and turn an action's refusal into a message.

    `access` is an `Audience`, or a permission that the calling decorator checks.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            if access is not Audience.PUBLIC and not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path() if "GET" in methods else previous_page(request))
            if access is Audience.ACCOUNT and getattr(request.user, "is_guest", False):
                raise PermissionDenied
            if access is Audience.ADMINISTRATOR and not getattr(request.user, "is_administrator", False):
                raise PermissionDenied
            try:
                return _name_outcome(request, view(request, **arguments))
            except REFUSALS as refusal:
                return _name_outcome(request, _show_refusal(request, refusal), refused=True)
            except Exception as error:
                if not lost_its_account(request.user, error):
                    raise
                return _show_refusal(request, AccountClosedError())

        # Read by the role-by-route test.
        guarded.__dict__.update(access=access, methods=tuple(methods))
        return guarded

    return decorate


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
            form.add_error(None, ValidationError(reason_for(refusal), getattr(refusal, "code", None)))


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


def show_once(request: HttpRequest, template: str, secret: str) -> None:
    """Render `template` with `secret` among the next page's messages, so that a view can redirect after making one."""
    messages.success(request, secret, extra_tags=template)


def go_back(request: HttpRequest, default: str = "/") -> HttpResponseRedirect:
    return redirect(previous_page(request, default))


def _show_refusal(request: HttpRequest, refusal: Exception) -> HttpResponseBase:
    if request.method == "POST":
        messages.error(request, reason_for(refusal))
        return go_back(request)
    return render(request, "refused.html", {"reason": reason_for(refusal)}, status=409)


def _name_outcome(request: HttpRequest, response: HttpResponseBase, *, refused: bool = False) -> HttpResponseBase:
    """Tell `drafts.js` what became of the draft that it posted. A cookie outlasts the redirect."""
    draft = request.POST.get("draft", "")
    if re.fullmatch("[a-z0-9]{1,20}", draft) and response.status_code < HTTPStatus.BAD_REQUEST:
        outcome = "refused" if refused else "shown" if response.status_code == HTTPStatus.OK else "saved"
        response.set_cookie(f"draft-{draft}", outcome, max_age=DRAFTS_KEPT, samesite="Lax")
    return response


def paged(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def searched(request: HttpRequest) -> str:
    """Return the words that `components/search.html` sent, folded as names are."""
    return fold(request.GET.get("q", "")[:100].replace("\x00", ""))


def posted_number(request: HttpRequest, name: str) -> int:
    typed = request.POST.get(name, "").strip()
    size = whole_number(typed[1:] if typed[:1] in "+-" else typed)
    if size is None:
        raise ActionRefusedError(_("“%(typed)s” is not a whole number.") % {"typed": typed[:20]}, "bad_number")
    return -size if typed.startswith("-") else size


class FormRenderer(TemplatesSetting):
    form_template_name = "components/form.html"
    field_template_name = "components/field.html"
