"""Mail, pushes and webhooks: queued in the database, and delivered at least once by one task for each channel."""

import logging
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.http import parse_http_date_safe

from notifications.models import OutboxMessage
from web.tasks import start_task

Payload = dict[str, Any]
"""One message. It is given up after its `until`, a Unix time, if it has one. For `replaces`, see `enqueue`."""
Sender = Callable[[list[Payload]], Iterable[Exception | None]]

MAX_ATTEMPTS = 8
FIRST_RETRY = timedelta(minutes=1)
LONGEST_POSTPONEMENT = 3600
EXPIRED = "expired"

logger = logging.getLogger(__name__)


class UndeliverableError(Exception):
    """The receiver refused the message for good, so it is not tried again."""


class PostponedError(Exception):
    """The receiver asked to wait. That does not count as an attempt."""

    def __init__(self, until: datetime) -> None:
        super().__init__("asked to wait")
        self.until = until


@dataclass(frozen=True)
class _Channel:
    send: Sender
    batch: int


_channels: dict[str, _Channel] = {}


def sends(channel: str, *, batch: int) -> Callable[[Sender], Sender]:
    """Register a channel's sender. It takes up to `batch` payloads, and gives for each its error or None."""

    def register(sender: Sender) -> Sender:
        _channels[channel] = _Channel(sender, batch)
        return sender

    return register


def enqueue(channel: str, payloads: Iterable[Payload]) -> None:
    """Queue messages. One with a `replaces` key drops the undelivered ones of that key, which could arrive after it."""
    messages = [OutboxMessage(channel=channel, key=each.pop("replaces", ""), payload=each) for each in payloads]
    withdraw(channel, {message.key for message in messages} - {""})
    if OutboxMessage.objects.bulk_create(messages):
        start_task(f"notifications.tasks.deliver_{channel}")


def withdraw(channel: str, keys: Collection[str]) -> None:
    """Drop the undelivered messages that were queued with these `replaces` keys."""
    if keys:
        OutboxMessage.objects.filter(channel=channel, key__in=keys).delete()


def deliver_due(*channels: str) -> int:
    """Send what is due in these channels, by default in all, and return how many messages went."""
    delivered = 0
    for channel in channels or _channels:
        # Looking first spares SQLite's write lock when there is nothing to send.
        while _due(channel).exists() and (batch := _claim(channel)):
            timely = [message for message in batch if not _give_up_if_expired(message)]
            outcomes = _channels[channel].send([message.payload for message in timely]) if timely else []
            delivered += sum(_record(message, error) for message, error in zip(timely, outcomes, strict=True))
    return delivered


def asked_to_wait(headers: Mapping[str, str], name: str = "retry-after") -> datetime | None:
    """Read a header that gives a delay in seconds or a date. `headers` has lower-case names."""
    asked = headers.get(name, "").strip()
    if asked.replace(".", "", 1).isdecimal():
        seconds = float(asked)
    elif date := parse_http_date_safe(asked):
        seconds = date - time.time()
    else:
        return None
    return timezone.now() + timedelta(seconds=min(max(seconds, 0.25), LONGEST_POSTPONEMENT))


def _due(channel: str) -> QuerySet[OutboxMessage]:
    return OutboxMessage.objects.filter(channel=channel, due_at__lte=timezone.now())


@transaction.atomic
def _claim(channel: str) -> list[OutboxMessage]:
    """Take the oldest due messages. Their retry is scheduled first, so that a killed worker loses nothing."""
    now = timezone.now()
    batch = list(_due(channel).order_by("id").select_for_update(skip_locked=True)[: _channels[channel].batch])
    for attempts in {message.attempts for message in batch}:
        alike = OutboxMessage.objects.filter(pk__in=[each.pk for each in batch if each.attempts == attempts])
        alike.update(due_at=now + FIRST_RETRY * 2 ** min(attempts, MAX_ATTEMPTS), attempts=attempts + 1)
    return batch


def _give_up_if_expired(message: OutboxMessage) -> bool:
    if is_expired := message.payload.get("until", float("inf")) <= time.time():
        OutboxMessage.objects.filter(pk=message.pk).update(due_at=None, last_error=message.last_error or EXPIRED)
    return bool(is_expired)


def _record(message: OutboxMessage, error: Exception | None) -> bool:
    # Through a query, since a newer message may have replaced this one meanwhile.
    row = OutboxMessage.objects.filter(pk=message.pk)
    if error is None:
        row.delete()
    elif isinstance(error, PostponedError):
        row.update(due_at=error.until, attempts=message.attempts)
    else:
        logger.warning("Could not deliver %s: %s", message, error)
        is_last = isinstance(error, UndeliverableError) or message.attempts + 1 >= MAX_ATTEMPTS
        row.update(last_error=repr(error)[:1000], due_at=None if is_last else F("due_at"))
    return error is None


def outcome_of(send: Callable[..., object], *arguments: Any) -> Exception | None:
    """Call a function that sends one message, and return what it raised."""
    try:
        send(*arguments)
    except Exception as error:
        return error
    return None
