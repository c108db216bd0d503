from celery import shared_task

import accounts.mail
import accounts.webhooks.deliveries  # noqa: F401 (both register their senders)
from accounts import retention
from accounts.outbox import deliver_due


@shared_task
def deliver_outbox() -> None:
    deliver_due()


@shared_task
def forget_stale_rows() -> None:
    retention.forget_stale_rows()
