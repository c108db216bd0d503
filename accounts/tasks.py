from celery import shared_task

import accounts.mail  # noqa: F401 (registers the mail sender)
from accounts.outbox import deliver_due


@shared_task
def deliver_outbox() -> None:
    deliver_due()
