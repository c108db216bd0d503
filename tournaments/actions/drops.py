"""Leaving an event."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission, require
from tournaments.actions.waiting import fill_places
from tournaments.audit import Change, record
from tournaments.locking import acting, changing, refuse_if_over
from tournaments.models import Entry
from tournaments.queries.structure import current_round

STATUS_CHANGES = {
    Entry.Status.ACTIVE: Change("entry.reinstated", _("Player reinstated")),
    Entry.Status.WAITING: Change("entry.waitlisted", _("Put on the waiting list")),
    Entry.Status.WITHDRAWN: Change("entry.withdrawn", _("Registration withdrawn")),
    Entry.Status.DROPPED: Change("entry.dropped", _("Player dropped")),
    Entry.Status.DISQUALIFIED: Change("entry.disqualified", _("Player disqualified")),
}


def drop_entry(actor: User, entry: Entry, reason: str = "") -> None:
    """By staff or by one of its players. Leaving before round 1 leaves the standings too (MTR 2.10)."""
    event = entry.event
    if not entry.players.filter(user=actor).exists():
        require(actor, Permission.MANAGE_ENTRIES, event)
    with changing(event, entry):
        refuse_if_over(event)
        if entry.status not in (Entry.Status.ACTIVE, Entry.Status.WAITING):
            raise RefusedError(gettext("%(name)s has already left.") % {"name": entry}, "already_dropped")
        played = event.has_started and entry.is_active
        set_status(actor, entry, Entry.Status.DROPPED if played else Entry.Status.WITHDRAWN, reason)
        fill_places(event)


def undrop_entry(actor: User, entry: Entry, reason: str = "") -> None:
    """Pair the entry again from the next round."""
    event = entry.event
    with acting(actor, Permission.MANAGE_ENTRIES, event, entry):
        refuse_if_over(event)
        if entry.status not in (Entry.Status.DROPPED, Entry.Status.WITHDRAWN):
            raise RefusedError(gettext("%(name)s has not dropped.") % {"name": entry}, "not_dropped")
        set_status(actor, entry, Entry.Status.ACTIVE, reason)


def set_status(actor: User | None, entry: Entry, status: Entry.Status, reason: str = "") -> None:
    """The caller holds the lock and has checked who may."""
    event = entry.event
    last = current_round(event) if status in (Entry.Status.DROPPED, Entry.Status.DISQUALIFIED) else None
    before = {"status": entry.status}
    entry.status, entry.dropped_after = status, last.number if last else None
    entry.save(update_fields=["status", "dropped_after"])
    change = STATUS_CHANGES[status]
    record(event, actor, change, entry, before=before, after={"status": status}, reason=reason, entries=[entry])
