"""The waiting list, which moves up by itself until round 1."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tournaments.alerts import alert
from tournaments.audit import Change, record
from tournaments.models import Entry, Event, Player
from tournaments.queries.registration import places_left

PROMOTED = Change("entry.promoted", _("Moved up from the waiting list"))


def fill_places(event: Event) -> None:
    """Whoever frees or adds a place calls this, holding the lock."""
    if event.status != Event.Status.REGISTRATION:
        return
    entries = list(event.entries.waiting()[: places_left(event)])
    if not entries:
        return
    event.entries.filter(pk__in=[entry.pk for entry in entries]).update(status=Entry.Status.ACTIVE)
    labels = [entry.label for entry in entries]
    record(event, None, PROMOTED, ", ".join(labels[:10]), after=labels, entries=entries)
    tell_of_place(event, entries)


def tell_of_place(event: Event, entries: list[Entry]) -> None:
    def wording(_player: Player) -> tuple[str, str]:
        return gettext("You have a place"), gettext("A place came free and it is yours. Withdraw if you cannot come.")

    alert(event, event.players.filter(entry__in=entries), wording, tag="place")
