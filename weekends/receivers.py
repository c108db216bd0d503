"""How queues, schedules and streams follow what happens to events."""

from django.db import transaction
from django.dispatch import receiver

from accounts.models import User
from tournaments import signals
from tournaments.models import Match, Player, Weekend, WeekendLogEntry
from weekends.actions.pods import start_pods
from weekends.actions.stream import refresh_stream, store_agreement
from weekends.models import Ticket


@receiver(signals.tables_freed)
def start_pods_on_freed_tables(weekend: Weekend, **_sent: object) -> None:
    """After the commit, so that a pod can neither delay nor undo the result that freed its tables."""
    if Ticket.objects.filter(queue__weekend=weekend).exists():
        transaction.on_commit(lambda: start_pods(weekend), robust=True)


@receiver(signals.player_replaced)
def forget_stream_agreement(player: Player, **_sent: object) -> None:
    store_agreement(None, player, agrees=False)


@receiver([signals.result_changed, signals.match_extended, signals.seat_results_changed])
def refresh_featured_match(match: Match, **_sent: object) -> None:
    if match.is_featured:
        refresh_stream(match.round.event)


@receiver(signals.guest_adopted)
def move_tickets(guest: User, account: User, **_sent: object) -> None:
    guest.tickets.exclude(queue__in=account.tickets.values("queue")).update(user=account)
    guest.tickets.all().delete()
    WeekendLogEntry.objects.filter(actor=guest).update(actor=account)
    WeekendLogEntry.objects.filter(person=guest).update(person=account)
