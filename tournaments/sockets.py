from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.urls import path

from accounts.permissions import Permission
from tournaments import live
from tournaments.models import Event
from tournaments.queries.claims import claim_of
from tournaments.viewer import Viewer


class EventSocket(AsyncJsonWebsocketConsumer):
    """Carries "refresh" to an event's open pages, and nothing else in either direction."""

    async def connect(self) -> None:
        self.groups = await database_sync_to_async(self._groups_to_join)()
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await (self.accept() if self.groups else self.close())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **kwargs: Any) -> None:
        await self.close()

    async def refresh(self, message: dict[str, Any]) -> None:
        await self.send_json(message)

    def _groups_to_join(self) -> list[str]:
        scope: Any = self.scope
        event = Event.objects.filter(slug=scope["url_route"]["kwargs"]["event"]).first()
        if event is None:
            return []
        viewer = Viewer(event, scope["user"])
        groups = [live.everyone_group(event.pk)]
        if viewer.may(Permission.VIEW_BACKSTAGE):
            groups.append(live.staff_group(event.pk))
        if viewer.player:
            groups.append(live.entry_group(viewer.player.entry_id))
        elif claim := claim_of(viewer.actor, event):
            groups.append(live.entry_group(claim.player.entry_id))
        return groups


socket_urlpatterns = [path("sockets/events/<slug:event>/", EventSocket.as_asgi())]  # type: ignore[arg-type]
