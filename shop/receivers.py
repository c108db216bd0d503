from django.db.models import QuerySet
from django.dispatch import receiver

from shop.models import Occurrence, Storefront
from tournaments.confirmations import Lines, adds_to_confirmation
from tournaments.models import Event, Player
from tournaments.signals import event_deleting


@receiver(event_deleting)
def forget_empty_repeat(event: Event, **_sent: object) -> None:
    own = Occurrence.objects.filter(event=event).first()
    if own and not own.repeat.occurrences.exclude(event=None).exclude(event=event).exists():
        own.repeat.delete()


@adds_to_confirmation
def shop_address(event: Event, _players: QuerySet[Player]) -> Lines:
    """An event without a venue of its own is at the shop."""
    front = None if event.venue else Storefront.objects.filter(organisation=event.organisation_id).first()
    return lambda _player: front.address.splitlines() if front else []
