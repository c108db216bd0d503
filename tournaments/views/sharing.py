"""Serves the pages that a whole hall opens at once from stencils: the seat, the pairings and the standings.

Such a page is a frame (head, navigation, footer) around its content. Both are rendered for a stand-in reader who has
no name and no entry, so neither can hold another person's data. Only the seat's content is rendered for one person.
"""

from collections.abc import Callable, Hashable, Mapping
from datetime import datetime
from types import SimpleNamespace
from typing import Any

from django.contrib.messages import get_messages
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.utils.translation import get_language

from tournaments.models import Event
from tournaments.views.access import EventHttpRequest
from web.page_cache import Stencil, VersionedCache, hole, render_stencil

Context = Callable[[], Mapping[str, Any]]

VERSION_HEADER = "X-Page-Version"

_shared: VersionedCache[Stencil] = VersionedCache(600)
_personal: VersionedCache[Stencil] = VersionedCache(10_000)


def render_shared(
    request: EventHttpRequest, template: str, context: Context, version: Hashable, *, personal: bool = False
) -> HttpResponse:
    """As `render`. `context` is called only when no content of this `version` is kept.

    An open page sends the version that it shows. It gets 204 if nothing changed, and no frame if only the content did.
    """
    viewer, event = request.viewer, request.viewer.event
    key = (request.get_full_path(), get_language(), frozenset(viewer.can), _is_guest(request))
    deadlines = _time_version(event)
    version = (version, deadlines)
    if personal:
        content = _personal.get(
            (request.path, *key[1:], request.user.pk), version, lambda: _content(request, template, context)
        )
    else:
        content = _shared.get(key, version, lambda: _content(request, template, lambda: _anonymised(request, context)))

    if _has_own_frame(request):
        response = render(request, template, {"shared_content": hole("content", content.fill, request)})
    else:
        reader = (request.user.is_authenticated, viewer.entry_number is not None, viewer.is_on_a_staff)
        of_frame = event.version if viewer.can else event.version_without_scores
        frame = _shared.get((key, reader), (of_frame, deadlines), lambda: _frame(request, template))
        response = _changes(request, frame, content)
    patch_cache_control(response, private=True, no_cache=True)
    patch_vary_headers(response, [VERSION_HEADER])
    return response


def _changes(request: EventHttpRequest, frame: Stencil, content: Stencil) -> HttpResponse:
    frame_version = f"{frame.digest}-{request.user.pk}-{request.viewer.entry_number}"
    request.page_version = f"{frame_version}.{content.digest}"
    shown, headers = request.headers.get(VERSION_HEADER, ""), {VERSION_HEADER: request.page_version}
    if shown == request.page_version:
        return HttpResponse(status=204, headers=headers)
    request.page_content = content.fill(request)
    if shown.partition(".")[0] == frame_version:
        return HttpResponse(f'<main id="content">{request.page_content}</main>', headers=headers)
    return HttpResponse(frame.fill(request), headers=headers)


def _content(request: EventHttpRequest, template: str, context: Context) -> Stencil:
    return render_stencil(request, template, lambda: {**context(), "layout": "content_only.html"})


def _frame(request: EventHttpRequest, template: str) -> Stencil:
    def holes() -> dict[str, str]:
        return {
            "shared_content": hole("content", lambda each: each.page_content),
            "page_version": hole("version", lambda each: each.page_version),
        }

    return render_stencil(request, template, lambda: _anonymised(request, holes))


def _anonymised(request: EventHttpRequest, context: Context) -> dict[str, Any]:
    own_id = hole("user", lambda each: str(each.user.pk or ""))
    return {
        **context(),
        "user": SimpleNamespace(
            is_authenticated=request.user.is_authenticated,
            is_guest=_is_guest(request),
            is_on_a_staff=request.viewer.is_on_a_staff,
            pk=own_id,
        ),
        "viewer": SimpleNamespace(can=request.viewer.can, player=request.viewer.entry_number is not None),
    }


def _is_guest(request: EventHttpRequest) -> bool:
    return request.user.is_authenticated and request.user.is_guest


def _has_own_frame(request: EventHttpRequest) -> bool:
    """Whether the frame shows this reader something that the stand-in reader would not get."""
    user = request.user
    if not user.is_authenticated:
        return "guest_set_aside" in request.session or bool(get_messages(request))
    may_have_a_claim = user.is_guest and request.viewer.entry_number is None
    return may_have_a_claim or user.is_administrator or bool(get_messages(request))


def _time_version(event: Event) -> Hashable:
    """Changes when one of the event's deadlines passes, which no write marks."""
    now = timezone.now()
    moments = [*vars(event).values(), event.check_in_opens_at]
    return tuple(moment <= now for moment in moments if isinstance(moment, datetime))
