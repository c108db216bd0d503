from celery import shared_task

from scheduling.actions import rounds, times


@shared_task
def remind_of_matches() -> None:
    times.send_reminders()
    times.remind_of_round_ends()
    times.forget_past_offers()


@shared_task
def pair_ended_rounds() -> None:
    rounds.pair_ended_rounds()
