"""How times follow their event."""

from typing import Any

from django.dispatch import receiver

from accounts.models import User
from scheduling.actions.rounds import start_long_round
from scheduling.actions.times import follow_pairings
from scheduling.models import Schedule
from tournaments.models import Event
from tournaments.signals import event_copied, event_copied_again, pairings_changed, round_published


@receiver(round_published)
def start_clock_of_days(actor: User | None, **sent: Any) -> None:
    if sent["round"].stage.lasts_days:
        start_long_round(actor, sent["round"])


@receiver(pairings_changed)
def follow_changed_tables(**sent: Any) -> None:
    follow_pairings(sent["round"])


@receiver([event_copied, event_copied_again])
def keep_schedule(source: Event, event: Event, **_: Any) -> None:
    Schedule.objects.filter(event=event).delete()
    if schedule := Schedule.objects.filter(event=source).first():
        schedule.event, schedule.staff_told = event, ""
        schedule.save(force_insert=True)
