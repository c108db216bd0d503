"""The sockets of a weekend's pages and of a stream. Like an event's, they carry "refresh" and no data."""

from typing import Any

from django.urls import path

from tournaments import live
from tournaments.models import Event, Weekend
from tournaments.sockets import EventSocket
from weekends.actions.stream import stream_group


class WeekendSocket(EventSocket):
    def _groups_to_join(self) -> list[str]:
        scope: Any = self.scope
        weekend = Weekend.objects.filter(slug=scope["url_route"]["kwargs"]["weekend"]).first()
        if weekend is None:
            return []
        is_staff = scope["user"].is_authenticated and any(weekend.roles_of(scope["user"]))
        return [live.weekend_group(weekend.pk), *([live.weekend_staff_group(weekend.pk)] if is_staff else [])]


class StreamSocket(EventSocket):
    def _groups_to_join(self) -> list[str]:
        scope: Any = self.scope
        event = Event.objects.filter(slug=scope["url_route"]["kwargs"]["event"], is_draft=False).first()
        return [live.everyone_group(event.pk), stream_group(event.pk)] if event else []


socket_urlpatterns = [
    path("sockets/weekends/<slug:weekend>/", WeekendSocket.as_asgi()),  # type: ignore[arg-type]
    path("sockets/streams/<slug:event>/", StreamSocket.as_asgi()),  # type: ignore[arg-type]
]
