"""Who has a place, who waits and who is here."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from accounts.models import User
from engine.folding import fold
from tournaments.models import Entry, Event, Player

_ACTIVE = Q(status=Entry.Status.ACTIVE)
_EXPECTED = Q(status__in=[Entry.Status.ACTIVE, Entry.Status.WAITING])

GROUPS = {
    "registered": _ACTIVE,
    "waiting": Q(status=Entry.Status.WAITING),
    "absent": _EXPECTED & Q(checked_in_at=None),
    "unpaid": _ACTIVE & Q(is_paid=False),
    "left": ~_EXPECTED,
}
"""The desk's filters."""


@dataclass(frozen=True)
class Headcount:
    registered: int
    waiting: int
    absent: int
    unpaid: int
    left: int


def headcount_of(event: Event) -> Headcount:
    return Headcount(**event.entries.aggregate(**{name: Count("pk", filter=rule) for name, rule in GROUPS.items()}))


def places_left(event: Event) -> int | None:
    """None when there is no limit."""
    return None if event.capacity is None else max(0, event.capacity - event.entries.active().count())


def place_in_line(entry: Entry) -> int:
    """1 for the first on the waiting list."""
    earlier = Q(registered_at__lt=entry.registered_at) | Q(registered_at=entry.registered_at, number__lte=entry.number)
    return Entry.objects.filter(earlier, event=entry.event_id, status=Entry.Status.WAITING).count()


def find_entries(event: Event, words: str = "", group: str = "") -> QuerySet[Entry]:
    """For staff: by name in any order of words, by a teammate's name, by email or by club."""
    entries = event.entries.waiting() if group == "waiting" else event.entries.filter(GROUPS.get(group, Q()))
    for word in words.replace(",", " ").split()[:5]:
        players = event.players.filter(Q(name__icontains=word) | Q(email__iexact=word) | Q(user__email=word.lower()))
        named = Q(folded_name__contains=fold(word)) | Q(club__icontains=word)
        entries = entries.filter(named | Q(pk__in=players.values("entry")))
    return entries


def players_without_account(event: Event) -> QuerySet[Player]:
    """Those whom a private link serves, by name."""
    players = event.players.filter(user__email=None).exclude(entry__status=Entry.Status.WITHDRAWN)
    return players.select_related("entry").order_by("entry", "position")


def history_of_player(user: User) -> QuerySet[Player]:
    """Latest first."""
    players = user.players.exclude(entry__status=Entry.Status.WITHDRAWN)
    return players.select_related("entry", "event__organisation").order_by("-event__starts_at", "-event")
