from django.dispatch import receiver

from shop.models import Occurrence
from tournaments.models import Event
from tournaments.signals import event_deleting


@receiver(event_deleting)
def forget_empty_repeat(event: Event, **_sent: object) -> None:
    own = Occurrence.objects.filter(event=event).first()
    if own and not own.repeat.occurrences.exclude(event=None).exclude(event=event).exists():
        own.repeat.delete()
