from typing import Any

from django.dispatch import receiver

from decklists.actions.rechecks import ask_recheck
from tournaments.models import Event, LogEntry
from tournaments.signals import change_recorded, event_copied


@receiver(change_recorded)
def follow_the_date(entry: LogEntry, **_: Any) -> None:
    """Lists are judged on the event's day, so moving it may bring a ban into force."""
    if isinstance(entry.after, dict) and entry.before and entry.after.keys() & {"starts_at", "time_zone"}:
        ask_recheck(Event.objects.filter(pk=entry.event_id))


@receiver(event_copied)
def keep_house_formats(source: Event, event: Event, **_: Any) -> None:
    for played in source.house_formats.all():
        event.house_formats.create(format_key=played.format_key, house_id=played.house_id)
