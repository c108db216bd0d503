"""The threads in which sockets reach the database."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from django.db import close_old_connections, connection
from django.utils import translation

T = TypeVar("T")

POSTGRESQL_LANES = 4
READERS = 2


async def in_lane(room_id: int, language: str, work: Callable[[], T]) -> T:
    """For writes. A room keeps to one thread, so its actions are applied in the order in which they came."""
    # SQLite has one writer at a time, and a second would sleep rather than queue.
    lanes = 1 if connection.vendor == "sqlite" else POSTGRESQL_LANES
    return await _run(_threads(f"lane-{room_id % lanes}", 1), language, work)


async def in_reader(language: str, work: Callable[[], T]) -> T:
    """Apart from the lanes, so that a hall reconnecting at once does not hold up the games being played."""
    return await _run(_threads("reader", READERS), language, work)


async def _run(threads: ThreadPoolExecutor, language: str, work: Callable[[], T]) -> T:
    def run() -> T:
        translation.activate(language)
        try:
            return work()
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(threads, run)


@cache
def _threads(name: str, count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count, thread_name_prefix=f"ronde-table-{name}")
