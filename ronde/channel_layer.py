import asyncio
from typing import Any

from channels.layers import InMemoryChannelLayer


class LocalChannelLayer(InMemoryChannelLayer):
    """The in-memory layer, made safe to send to from other threads: its queues belong to the sockets' loop."""

    sockets_loop: asyncio.AbstractEventLoop | None = None

    async def new_channel(self, prefix: str = "specific.") -> str:
        self.sockets_loop = asyncio.get_running_loop()
        return await super().new_channel(prefix)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        loop = self.sockets_loop
        if loop is asyncio.get_running_loop():
            await super().group_send(group, message)
        elif loop is not None and loop.is_running():
            await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(super().group_send(group, message), loop))
