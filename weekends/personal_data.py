"""A person's places in queues, their lines in weekends' logs, and their agreements to be named on a stream."""

from typing import Any

from django.db.models import Q

from accounts.models import User
from accounts.personal_data import addresses_of
from tournaments import live
from tournaments.models import WeekendLogEntry
from tournaments.personal_data import Renaming
from weekends.actions.pods import PLACE_LOST
from weekends.actions.queues import JOINED
from weekends.models import Ticket

HANDLED = frozenset({"weekends.Ticket.user", "tournaments.WeekendLogEntry.actor", "tournaments.WeekendLogEntry.person"})


def export(user: User) -> dict[str, Any]:
    agreed = user.players.exclude(stream_agreed_at=None).order_by("pk")
    logged = WeekendLogEntry.objects.filter(Q(actor=user) | Q(person=user)).order_by("pk")
    return {
        "queues": list(user.tickets.values("queue__weekend__name", "queue__name", "name", "joined_at")),
        "weekend_log": list(logged.values("weekend__name", "at", "change")),
        "stream_agreements": list(agreed.values("event__name", "stream_agreed_at")),
    }


def erase(user: User, alias: str) -> None:
    tickets = Ticket.objects.filter(Q(user=user) | Q(email__in=addresses_of(user)))
    for weekend, name in set(tickets.values_list("queue__weekend", "name")):
        _erase_desk_name(weekend, {name}, alias)
        live.refresh_weekend(weekend)
    tickets.delete()
    WeekendLogEntry.objects.filter(actor=user).update(actor=None, actor_name=alias)
    WeekendLogEntry.objects.filter(person=user).update(person=None, subject=alias)


def erase_in_event(renaming: Renaming) -> None:
    renaming.event.players.filter(user=renaming.user).update(stream_agreed_at=None)
    if renaming.player and renaming.event.weekend_id:
        _erase_desk_name(renaming.event.weekend_id, renaming.names, renaming.alias)


def _erase_desk_name(weekend_id: int, names: set[str], alias: str) -> None:
    """A sign-up at the desk is tied to no account, so only its name finds it."""
    logged = WeekendLogEntry.objects.filter(weekend=weekend_id, change__in=[JOINED.code, PLACE_LOST.code])
    logged.filter(person=None, subject__in=names).update(subject=alias)
