from typing import Any

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.urls import path

from accounts.permissions import Permission, may
from tournaments import live
from tournaments.models import Event, Player
from tournaments.queries.registration import claim_of


class EventSocket(AsyncJsonWebsocketConsumer):
    """Carries "refresh" to an event's open pages, and nothing else in either direction."""

    async def dispatch(self, message: dict[str, Any]) -> None:
        """The base class visits the database's thread first, where news would wait behind a hall that is connecting."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self.groups = await database_sync_to_async(self._groups_to_join)()
        if self.groups and (account := getattr(self.scope["user"], "pk", None)):
            self.groups.append(live.account_group(account))
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await (self.accept() if self.groups else self.close())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **kwargs: Any) -> None:
        await self.close()

    async def refresh(self, message: dict[str, Any]) -> None:
        await self.send_json(message)

    async def signed_out(self, message: dict[str, Any]) -> None:
        """The page connects again, as whoever its session now signs in."""
        await self.close()

    def _groups_to_join(self) -> list[str]:
        scope: Any = self.scope
        # A whole hall connects at once, so no more columns are read than are needed.
        event = (
            Event.objects.only("organisation", "is_draft").filter(slug=scope["url_route"]["kwargs"]["event"]).first()
        )
        if event is None or (event.is_draft and not may(scope["user"], Permission.VIEW_BACKSTAGE, event)):
            return []
        actor, groups = scope["user"], [live.everyone_group(event.pk)]
        if not actor.is_authenticated:
            return groups
        if may(actor, Permission.VIEW_BACKSTAGE, event):
            groups.append(live.staff_group(event.pk))
        if own := list(Player.objects.filter(event=event, user=actor.pk).order_by().values_list("entry", flat=True)):
            groups.append(live.entry_group(own[0]))
        elif claim := claim_of(actor, event):
            groups.append(live.entry_group(claim.player.entry_id))
        return groups


socket_urlpatterns = [path("sockets/events/<slug:event>/", EventSocket.as_asgi())]  # type: ignore[arg-type]
