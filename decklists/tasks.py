from celery import shared_task

from decklists.actions.rechecks import recheck_due


@shared_task
def recheck_lists() -> None:
    recheck_due()
