from celery import shared_task

from tournaments import confirmations


@shared_task
def send_reminders() -> None:
    confirmations.send_reminders()
