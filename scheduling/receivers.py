"""How times follow their event."""

from typing import Any

from django.dispatch import receiver

from accounts.models import User
from scheduling.actions.rounds import start_long_round
from scheduling.actions.times import follow_pairings
from scheduling.models import OwnZone, Schedule
from tournaments.models import Event
from tournaments.signals import (
    event_copied,
    event_copied_again,
    guest_adopted,
    pairings_changed,
    round_published,
    round_restored,
)


@receiver([round_published, round_restored])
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


@receiver(guest_adopted)
def keep_zone(guest: User, account: User, **_: Any) -> None:
    if zone := OwnZone.objects.filter(user=guest).first():
        OwnZone.objects.get_or_create(user=account, defaults={"time_zone": zone.time_zone})
