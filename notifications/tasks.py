"""One task for each channel, so that none waits behind another, and the clean-up."""

import time
from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from notifications.models import Delivery, OutboxMessage
from notifications.outbox import deliver_due

MESSAGES_KEPT = timedelta(days=14)
SHORT_WAIT = timedelta(seconds=5)


@shared_task
def deliver_mail() -> None:
    deliver_due("mail")


@shared_task
def deliver_push() -> None:
    deliver_due("push")


@shared_task
def deliver_webhook() -> None:
    """Deliver webhooks, and wait out a short rate limit: the next scheduled run is ten seconds away."""
    deliver_due("webhook")
    while OutboxMessage.objects.filter(channel="webhook", due_at__lt=timezone.now() + SHORT_WAIT).exists():
        time.sleep(0.25)
        deliver_due("webhook")


@shared_task
def forget_old_messages() -> None:
    oldest = timezone.now() - MESSAGES_KEPT
    Delivery.objects.filter(created_at__lt=oldest).delete()
    OutboxMessage.objects.filter(due_at=None, created_at__lt=oldest).delete()
