"""Tells open pages that something changed. The message holds no data: each page fetches itself again."""

import asyncio
import logging
import os
import threading
from collections.abc import Iterable
from functools import cache
from typing import Any

from channels.layers import get_channel_layer
from django.db import transaction

from tournaments.models import Entry, Event
from tournaments.models.event import new_revision

SEND_TIMEOUT = 5
SPREAD_MS_AN_ENTRY = 2

logger = logging.getLogger(__name__)


def everyone_group(event_id: int) -> str:
    return f"event.{event_id}"


def staff_group(event_id: int) -> str:
    return f"event.{event_id}.staff"


def entry_group(entry_id: int) -> str:
    return f"entry.{entry_id}"


def refresh(event: Event, *, entries: Iterable[Entry] = (), everyone: bool = False) -> None:
    """Refresh the pages of staff, and those of `entries` or of everyone."""
    if everyone:
        event.revision = new_revision()
        event.save(update_fields=["revision"])
        # A full hall fetches over a few seconds rather than in the same instant.
        spread = event.entries.count() * SPREAD_MS_AN_ENTRY
        send([everyone_group(event.pk)], {"type": "refresh", "spread": spread})
    else:
        send([staff_group(event.pk), *(entry_group(entry.pk) for entry in entries)], {"type": "refresh", "spread": 0})


def send(groups: list[str], message: dict[str, Any]) -> None:
    """Send once the transaction commits, without waiting: with Redis down, actions go on and pages poll."""
    transaction.on_commit(lambda: send_now(groups, message))


def send_now(groups: list[str], message: dict[str, Any]) -> None:
    """As `send`, for a socket, which has no transaction."""
    asyncio.run_coroutine_threadsafe(_send(groups, message), _sender_loop(os.getpid()))


async def _send(groups: list[str], message: dict[str, Any]) -> None:
    layer = get_channel_layer()
    assert layer is not None
    try:
        async with asyncio.timeout(SEND_TIMEOUT):
            for group in groups:
                await layer.group_send(group, message)
    except Exception as error:
        logger.warning("Open pages could not be told of a change: %r", error)


@cache
def _sender_loop(process_id: int) -> asyncio.AbstractEventLoop:
    """One for each process, since a thread does not survive a fork."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="ronde-live", daemon=True).start()
    return loop
