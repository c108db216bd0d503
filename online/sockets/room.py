from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer

from online.live import groups_of
from online.models import Room


class RoomSocket(AsyncJsonWebsocketConsumer):
    """Carries "refresh" to a room's pages, and nothing else: each page then asks again, with its permissions."""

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
        room = Room.objects.filter(key=scope["url_route"]["kwargs"]["room"]).first()
        return groups_of(room) if room and scope["user"].is_authenticated else []
