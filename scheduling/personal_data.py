"""A person's zone goes with their account. The times of their matches stay with the results, which name nobody."""

from typing import Any

from accounts.models import User
from scheduling.models import Arrangement, Offer, OwnZone
from tournaments.models import Entry
from tournaments.personal_data import Renaming

HANDLED = frozenset({"scheduling.OwnZone.user"})


def export(user: User) -> dict[str, Any]:
    numbers = dict(Entry.objects.filter(players__user=user).values_list("event", "number"))
    agreed = Arrangement.objects.filter(round__event__in=numbers, starts_at__isnull=False).select_related(
        "round__event"
    )
    offers = Offer.objects.filter(entry__players__user=user)
    return {
        "time_zone": OwnZone.objects.filter(user=user).values_list("time_zone", flat=True).first(),
        "match_times": [
            {"event": each.round.event.name, "round": each.round.number, "starts_at": each.starts_at}
            for each in agreed
            if str(numbers[each.round.event_id]) in each.lineup.split("-")
        ],
        "offered_times": list(offers.values("entry__event__name", "starts_at")),
    }


def erase_in_event(renaming: Renaming) -> None:
    """Withdraw the person's offers, which an opponent could otherwise accept."""
    if renaming.player and renaming.event.team_size == 1:
        Offer.objects.filter(entry=renaming.player.entry_id).delete()
