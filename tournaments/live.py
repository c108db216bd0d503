"""Advances the versions that key cached pages, and tells open pages to fetch themselves again."""

import asyncio
import logging
import os
import threading
from collections.abc import Iterable
from functools import cache
from typing import Any

from channels.layers import get_channel_layer
from django.db import transaction
from django.db.models import F

from accounts.models import Organisation
from tournaments.models import Entry, Event
from tournaments.models.event import SCORE_VERSIONS, new_revision

SEND_TIMEOUT = 5
SPREAD_MS_AN_ENTRY = 2

logger = logging.getLogger(__name__)


def everyone_group(event_id: int) -> str:
    return f"event.{event_id}"


def staff_group(event_id: int) -> str:
    return f"event.{event_id}.staff"


def entry_group(entry_id: int) -> str:
    return f"entry.{entry_id}"


def account_group(user_id: int) -> str:
    return f"account.{user_id}"


def weekend_group(weekend_id: int) -> str:
    return f"weekend.{weekend_id}"


def weekend_staff_group(weekend_id: int) -> str:
    return f"weekend.{weekend_id}.staff"


def refresh_weekend(weekend_id: int) -> None:
    """Refresh a weekend's own pages: its schedule, its queues, its hall and its stream."""
    send([weekend_group(weekend_id)], {"type": "refresh", "spread": 1000})


def refresh(event: Event, *, entries: Iterable[Entry] = (), everyone: bool = False, is_score: bool = False) -> None:
    """Outdate and refresh the pages of staff, and those of `entries` or of everyone."""
    event.version = new_revision()
    if everyone:
        event.revision = event.version
    if is_score and not everyone:
        # From the stored version, since another instance of the event may have changed it under the same lock.
        kept = F("version") / SCORE_VERSIONS * SCORE_VERSIONS
        Event.objects.filter(pk=event.pk).update(version=kept + event.version % SCORE_VERSIONS)
    else:
        event.save(update_fields=["version", "revision"] if everyone else ["version"])
    if everyone:
        # A full hall fetches over a few seconds rather than in the same instant.
        spread = event.entries.count() * SPREAD_MS_AN_ENTRY
        send([everyone_group(event.pk)], {"type": "refresh", "spread": spread})
        if event.weekend_id:
            refresh_weekend(event.weekend_id)
    else:
        ids = [entry.pk for entry in entries]
        outdate_seats(ids)
        send([staff_group(event.pk), *map(entry_group, ids)], {"type": "refresh", "spread": 0})


def outdate_seats(entry_ids: Iterable[int]) -> None:
    """Have these entries' seat pages rendered anew."""
    Entry.objects.filter(pk__in=entry_ids).update(version=new_revision())


def outdate_events(organisation: Organisation) -> None:
    """Have its events' pages rendered anew, since they show its name, address, colour and ways to pay."""
    organisation.events.update(version=new_revision(), revision=new_revision())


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
    """Return this process's event loop for sending. A thread does not survive a fork, so each process has its own."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="ronde-live", daemon=True).start()
    return loop
