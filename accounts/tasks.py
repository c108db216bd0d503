from datetime import timedelta

from celery import shared_task
from django.utils import timezone

import accounts.mail
import accounts.webhooks.deliveries  # noqa: F401 (both register their senders)
from accounts.models import Delivery, StoredReply
from accounts.outbox import deliver_due

REPLIES_KEPT = timedelta(days=1)
DELIVERIES_KEPT = timedelta(days=14)


@shared_task
def deliver_outbox() -> None:
    deliver_due()


@shared_task
def forget_old_api_records() -> None:
    StoredReply.objects.filter(created_at__lt=timezone.now() - REPLIES_KEPT).delete()
    Delivery.objects.filter(created_at__lt=timezone.now() - DELIVERIES_KEPT).delete()
