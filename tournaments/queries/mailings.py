"""Who gets a mail from staff."""

from django.db.models import Q, QuerySet

from accounts.models import Organisation, User
from tournaments.models import Entry, Event, Player, Profile
from tournaments.queries.bars import bars_of

_PLACED = [Entry.Status.ACTIVE, Entry.Status.DROPPED]
GROUPS = {"placed": _PLACED, "waiting": [Entry.Status.WAITING], "all": [*_PLACED, Entry.Status.WAITING]}


def event_readers(event: Event, group: str) -> dict[str, Player]:
    """Return a group's players by address. An address at which one of them stopped the event's mail is left out."""
    players = event.players.filter(Q(user=None) | Q(user__is_active=True)).select_related("user", "entry")
    readers, stopped = {}, {""}
    for player in players:
        address = ((player.user and player.user.email) or player.email).lower()
        if not player.wants_mail:
            stopped.add(address)
        elif player.entry.status in GROUPS[group]:
            readers[address] = player
    return {address: player for address, player in readers.items() if address not in stopped}


def news_readers(organisation: Organisation) -> dict[str, Profile]:
    """Return those who agreed to get news and are not barred, by address: one for each person."""
    barred = set(bars_of(organisation.pk).values_list("person", flat=True))  # type: ignore[misc]
    profiles = organisation.profiles.exclude(subscribed_at=None).filter(Q(user=None) | Q(user__is_active=True))
    latest = {
        each.merged_into_id or each.pk: each for each in profiles.select_related("user").order_by("subscribed_at")
    }
    return {each.address: each for person, each in latest.items() if each.address and person not in barred}


def news_of(user: User) -> QuerySet[Organisation]:
    """Return the organisations whose news a person gets."""
    subscribed = user.profiles.all().with_aliases().exclude(subscribed_at=None)
    return Organisation.objects.filter(pk__in=subscribed.values("organisation"))
