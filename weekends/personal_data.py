"""A person's places in queues, and their agreements to be named on a stream."""

from typing import Any

from django.db.models import Q

from accounts.models import User
from accounts.personal_data import addresses_of
from tournaments import live
from tournaments.personal_data import Renaming
from weekends.models import Ticket

HANDLED = frozenset({"weekends.Ticket.user"})


def export(user: User) -> dict[str, Any]:
    agreed = user.players.exclude(stream_agreed_at=None).order_by("pk")
    return {
        "queues": list(user.tickets.values("queue__weekend__name", "queue__name", "name", "joined_at")),
        "stream_agreements": list(agreed.values("event__name", "stream_agreed_at")),
    }


def erase(user: User, alias: str) -> None:
    tickets = Ticket.objects.filter(Q(user=user) | Q(email__in=addresses_of(user)))
    for weekend in set(tickets.values_list("queue__weekend", flat=True)):
        live.refresh_weekend(weekend)
    tickets.delete()


def erase_in_event(renaming: Renaming) -> None:
    renaming.event.players.filter(user=renaming.user).update(stream_agreed_at=None)
