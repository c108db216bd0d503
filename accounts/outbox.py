"""Mail, pushes and webhooks: queued in the database, delivered at least once by Celery."""

import logging
from collections.abc import Callable, Collection, Iterable
from datetime import timedelta
from time import monotonic
from typing import Any

from celery import current_app
from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from accounts.models import OutboxMessage
from accounts.outage import redis_outage

Payload = dict[str, Any]
Sender = Callable[[Payload], None]

MAX_ATTEMPTS = 8
FIRST_RETRY = timedelta(minutes=1)
SLOW_SECONDS = 0.25

logger = logging.getLogger(__name__)
_senders: dict[str, Sender] = {}


def sends(channel: str) -> Callable[[Sender], Sender]:
    """Register a channel's sender, from a module that the app's `tasks` imports. It raises to be retried."""

    def register(sender: Sender) -> Sender:
        _senders[channel] = sender
        return sender

    return register


def enqueue(channel: str, payloads: Iterable[Payload]) -> None:
    if OutboxMessage.objects.bulk_create(OutboxMessage(channel=channel, payload=payload) for payload in payloads):
        start_task("accounts.tasks.deliver_outbox")


def start_task(name: str, *arguments: Any) -> None:
    """Ask for a task once the transaction commits. The broker may be down, so beat must also find the work."""

    def ask() -> None:
        if redis_outage.is_on:
            return
        try:
            with redis_outage.watching():
                current_app.send_task(name, arguments, retry=False)
        except OperationalError as error:
            logger.warning("The broker is unreachable, so %s waits: %s", name, error)

    transaction.on_commit(ask, robust=True)


def deliver_due() -> int:
    """Send what is due and return how many messages went.

    After a slow message, its channel lets the others pass for as long: a webhook with a round's results to hear of
    must not hold back the next round's pushes.
    """
    delivered = 0
    giving_way: dict[str, float] = {}
    while True:
        slow = [channel for channel, until in giving_way.items() if until > monotonic()]
        message = (_claim_next(but=slow) if slow else None) or _claim_next()
        if message is None:
            return delivered
        started = monotonic()
        try:
            _senders[message.channel](message.payload)
        except Exception as error:
            logger.warning("Could not deliver %s: %s", message, error)
            message.last_error = repr(error)[:1000]
            message.due_at = message.due_at if message.attempts < MAX_ATTEMPTS else None
            message.save(update_fields=["last_error", "due_at"])
        else:
            message.delete()
            delivered += 1
        if (took := monotonic() - started) > SLOW_SECONDS:
            giving_way[message.channel] = monotonic() + took


@transaction.atomic
def _claim_next(but: Collection[str] = ()) -> OutboxMessage | None:
    """Schedule the retry before sending, so that a worker killed in mid-task loses nothing."""
    due = OutboxMessage.objects.filter(due_at__lte=timezone.now()).exclude(channel__in=but).order_by("due_at", "id")
    message = due.select_for_update(skip_locked=True).first()
    if message:
        message.due_at = timezone.now() + FIRST_RETRY * 2**message.attempts
        message.attempts += 1
        message.save(update_fields=["due_at", "attempts"])
    return message
