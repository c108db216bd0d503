from typing import Any

from django.dispatch import receiver

from accounts.models import User
from decklists.actions.formats import use_house_format
from decklists.actions.rechecks import ask_recheck
from tournaments.models import Event
from tournaments.signals import event_copied, event_copied_again, event_rescheduled


@receiver(event_rescheduled)
def recheck_lists(event: Event, **_: Any) -> None:
    """Recheck an event's lists when its date changes.

    Lists are judged on the event's day, so moving it may bring a ban into force.
    """
    ask_recheck(Event.objects.filter(pk=event.pk))


@receiver(event_copied)
def keep_house_formats(source: Event, event: Event, **_: Any) -> None:
    for played in source.house_formats.all():
        event.house_formats.create(format_key=played.format_key, house_id=played.house_id)


@receiver(event_copied_again)
def follow_house_formats(source: Event, event: Event, actor: User, **_: Any) -> None:
    houses = {played.format_key: played.house for played in source.house_formats.all()}
    for format_key in sorted({*houses, *event.house_formats.values_list("format_key", flat=True)}):
        use_house_format(actor, event, format_key, houses.get(format_key))
