"""Who is looking at an event, and the decorator that guards its pages."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import connection
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.models import User
from accounts.permissions import Actor, Permission, permissions_of
from tournaments.locking import event_locked
from tournaments.models import Event, Player
from tournaments.models.event import SCORE_VERSIONS
from tournaments.queries.events import is_competing
from web.database import prepared
from web.page_cache import VersionedCache
from web.pages import GET, Audience, View, page
from web.text import whole_number

# Plain SQL: the ORM would take longer to build this query than the rest of a shared page takes.
_VERSIONS = """
SELECT event.version,
    EXISTS (SELECT 1 FROM accounts_membership WHERE organisation_id = event.organisation_id AND user_id = %(user)s)
    OR EXISTS (SELECT 1 FROM tournaments_eventrole WHERE event_id = event.id AND user_id = %(user)s)
    OR EXISTS (SELECT 1 FROM tournaments_weekendrole WHERE weekend_id = event.weekend_id AND user_id = %(user)s),
    player.id, entry.number, entry.version, entry.status,
    EXISTS (SELECT 1 FROM accounts_membership WHERE user_id = %(user)s)
FROM tournaments_event event
LEFT JOIN tournaments_player player ON player.event_id = event.id AND player.user_id = %(user)s
LEFT JOIN tournaments_entry entry ON entry.id = player.entry_id
WHERE event.slug = %(slug)s
"""
_events: VersionedCache[Event] = VersionedCache(200)


@dataclass
class Viewer:
    """Who is looking at an event, for the length of one request."""

    event: Event
    actor: Actor
    # Only shared pages read these four.
    player_id: int | None = None
    entry_version: int | None = None
    entry_status: str | None = None
    is_on_a_staff: bool = False
    """Of any organisation."""

    @cached_property
    def can(self) -> dict[str, bool]:
        """The viewer's permissions, for templates: `{% if viewer.can.run_rounds %}`."""
        return dict.fromkeys(permissions_of(self.actor, self.event), True)

    def may(self, permission: Permission) -> bool:
        return permission in self.can

    def require_visible(self) -> None:
        """A draft exists only for its staff; a hidden event, also for its players and administrators."""
        if self.event.is_draft and not self.can:
            raise Http404
        if not self.event.is_hidden:
            return
        actor = self.actor
        if not (isinstance(actor, User) and (actor.is_administrator or self.can or self.player)):
            raise Http404

    @cached_property
    def is_competing(self) -> bool:
        return is_competing(self.actor, self.event)

    @property
    def rival_id(self) -> int | None:
        """For `link_path`."""
        return self.actor.pk if self.is_competing else None

    @property
    def reads_every_list(self) -> bool:
        """Staff do, except while they play in the event."""
        return self.may(Permission.VIEW_LISTS) and not self.is_competing

    @cached_property
    def player(self) -> Player | None:
        if not isinstance(self.actor, User):
            return None
        for player in _own_player(self.event.pk, self.actor.pk):
            player.event = player.entry.event = self.event
            return player
        return None

    @cached_property
    def entry_number(self) -> int | None:
        return self.player.entry.number if self.player else None


class EventHttpRequest(HttpRequest):
    """Templates read `event` and `viewer` through `tournaments.views.access.event_context`."""

    viewer: Viewer
    page_version: str
    page_content: str


def event_page(
    access: Audience | Permission, methods: Sequence[str] = GET, *, shared: bool = False
) -> Callable[[View], View]:
    """As `page`, for a route with `<slug:event>`: the view receives the event, and shows times in its zone.

    A `shared` page is one that a whole hall opens. Its event is shared between requests, so it must only read it.
    """

    def decorate(view: View) -> View:
        @page(access, methods)
        @wraps(view)
        def resolved(request: EventHttpRequest, event: str, **arguments: Any) -> HttpResponseBase:
            viewer = _shared_viewer(event, request.user) if shared else _viewer(event, request.user)
            # First, or the 404 page would know the event.
            viewer.require_visible()
            request.viewer, found = viewer, viewer.event
            if isinstance(access, Permission) and not viewer.may(access):
                raise PermissionDenied
            if access is Audience.PLAYER and viewer.player is None:
                raise PermissionDenied
            with timezone.override(found.zone):
                return view(request, found, **arguments)

        return resolved

    return decorate


def _viewer(slug: str, actor: Actor) -> Viewer:
    for event in _event_at(slug):
        return Viewer(event, actor)
    raise Http404


@prepared
def _event_at(slug: str) -> QuerySet[Event]:
    return Event.objects.filter(slug=slug)


@prepared
def _own_player(event: int, user: int) -> QuerySet[Player]:
    return Player.objects.filter(event=event, user=user).select_related("entry")


def _shared_viewer(slug: str, actor: Actor) -> Viewer:
    with connection.cursor() as cursor:
        cursor.execute(_VERSIONS, {"slug": slug, "user": actor.pk})
        row = cursor.fetchone()
    if row is None:
        raise Http404
    version, is_staff, player_id, entry_number, entry_version, entry_status, is_on_a_staff = row
    events = Event.objects.prefetch_related("stages", "announcements")
    event = _events.get(slug, version // SCORE_VERSIONS, lambda: get_object_or_404(events, slug=slug))
    if event.version != version:
        event = copy(event)
        event.version = version
    viewer = Viewer(event, actor, player_id, entry_version, entry_status, bool(is_on_a_staff))
    viewer.entry_number = entry_number
    if not is_staff:
        viewer.can = {}
    return viewer


def seen(request: HttpRequest, what: str = "version") -> int | None:
    """What a form's hidden `seen_…` field says that the page showed."""
    return whole_number(request.POST.get(f"seen_{what}", ""), digits=10)


def locks_event(view: View) -> View:
    """Under `event_page`: a POST holds the event's lock throughout, so its `VersionedForm` reads what it overwrites."""

    @wraps(view)
    def locked(request: EventHttpRequest, event: Event, **arguments: Any) -> HttpResponseBase:
        with event_locked(event) if request.method == "POST" else nullcontext():
            return view(request, event, **arguments)

    return locked


def event_context(request: HttpRequest) -> dict[str, Any]:
    viewer = getattr(request, "viewer", None)
    return {"viewer": viewer, "event": viewer.event} if viewer else {}
