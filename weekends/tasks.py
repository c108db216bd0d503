from celery import shared_task

from weekends.actions import pods


@shared_task
def start_waiting_pods() -> None:
    pods.start_waiting_pods()
