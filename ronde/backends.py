"""A cache that keeps working while Redis is down, and the channel layer of a site without Redis."""

import asyncio
import logging
from typing import Any

from channels.layers import InMemoryChannelLayer
from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis.exceptions import RedisError

from web.tasks import redis_outage

logger = logging.getLogger(__name__)


class ForgivingRedisCache(BaseCache):
    """Redis, or this process's memory while Redis does not answer."""

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.redis = RedisCache(server, params)
        self.memory = LocMemCache("while-redis-is-down", params)

    def add(self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        return bool(self._call("add", key, value, timeout, version=version))

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        return self._call("get", key, default, version=version)

    def set(self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> None:
        self._call("set", key, value, timeout, version=version)

    def touch(self, key: str, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        return bool(self._call("touch", key, timeout, version=version))

    def incr(self, key: str, delta: int = 1, version: int | None = None) -> int:
        return int(self._call("incr", key, delta, version=version))

    def delete(self, key: str, version: int | None = None) -> bool:
        return bool(self._call("delete", key, version=version))

    def _call(self, operation: str, *arguments: Any, version: int | None) -> Any:
        version = self.version if version is None else version
        if not redis_outage.is_on:
            try:
                with redis_outage.watching():
                    return getattr(self.redis, operation)(*arguments, version=version)
            except RedisError as error:
                logger.warning("Redis is unreachable, so the cache is this process's own: %s", error)
        return getattr(self.memory, operation)(*arguments, version=version)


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
