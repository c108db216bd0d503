"""Dropping entries, and the waiting list, which moves up by itself until round 1."""

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission, require
from tournaments import live
from tournaments.actions.hall import free_tables_if_deserted
from tournaments.actions.profiles import separate_namesakes
from tournaments.audit import Change, record
from tournaments.confirmations import take_back_messages, tell_of_place
from tournaments.locking import event_locked, refuse_if_over
from tournaments.models import Entry, Event, Round
from tournaments.queries.bars import refuse_if_barred
from tournaments.queries.registration import places_left
from tournaments.queries.stages import current_round
from web.errors import ActionRefusedError

PROMOTED = Change("entry.promoted", _("%(actor)s gave a place to %(after)s, from the waiting list."))
STATUS_CHANGES = {
    Entry.Status.ACTIVE: Change(
        "entry.reinstated",
        _("%(actor)s gave %(subject)s a place in the event."),
        own=_("%(actor)s came back into the event."),
    ),
    Entry.Status.WAITING: Change(
        "entry.waitlisted",
        _("%(actor)s put %(subject)s on the waiting list."),
        own=_("%(actor)s joined the waiting list."),
        shows_values=False,
    ),
    Entry.Status.WITHDRAWN: Change(
        "entry.withdrawn",
        _("%(actor)s withdrew %(subject)s from the event."),
        own=_("%(actor)s withdrew from the event."),
        shows_values=False,
    ),
    Entry.Status.DROPPED: Change(
        "entry.dropped",
        _("%(actor)s dropped %(subject)s from the event."),
        own=_("%(actor)s dropped from the event."),
        shows_values=False,
    ),
    Entry.Status.DISQUALIFIED: Change(
        "entry.disqualified", _("%(actor)s disqualified %(subject)s."), shows_values=False
    ),
}


def fill_places(event: Event) -> None:
    """Give the free places to those who wait. Whoever frees or adds a place calls this, holding the lock."""
    if event.status != Event.Status.REGISTRATION:
        return
    if waiting := list(event.entries.waiting()):
        # Their places in line may have moved.
        live.refresh(event, entries=waiting)
    entries = list(event.entries.waiting()[: places_left(event)])
    if not entries:
        return
    event.entries.filter(pk__in=[entry.pk for entry in entries]).update(status=Entry.Status.ACTIVE)
    labels = [entry.label for entry in entries]
    record(event, None, PROMOTED, ", ".join(labels[:10]), after=labels, entries=entries)
    tell_of_place(event, entries)


def drop_entry(actor: User, entry: Entry, reason: str = "") -> None:
    """Drop an entry, as staff or as one of its players. Leaving before round 1 leaves the standings too (MTR 2.10)."""
    event = entry.event
    if not entry.players.filter(user=actor).exists():
        require(actor, Permission.MANAGE_ENTRIES, event)
    with event_locked(event, entry):
        refuse_if_over(event)
        if entry.status not in (Entry.Status.ACTIVE, Entry.Status.WAITING):
            raise ActionRefusedError(gettext("%(name)s has already left.") % {"name": entry}, "already_dropped")
        played = event.has_started and entry.is_active
        set_status(actor, entry, Entry.Status.DROPPED if played else Entry.Status.WITHDRAWN, reason)
        fill_places(event)
        free_tables_if_deserted(event)


def set_status(actor: User | None, entry: Entry, status: Entry.Status, reason: str = "") -> None:
    """Change an entry's status, and log it. The caller holds the lock and has checked who may."""
    event, before = entry.event, {"status": entry.status}
    if entry.status == Entry.Status.WITHDRAWN and status in (Entry.Status.ACTIVE, Entry.Status.WAITING):
        refuse_if_barred(actor, event, entry.players.all())
        separate_namesakes(entry)
    if status in (Entry.Status.DROPPED, Entry.Status.WITHDRAWN) and not event.has_started:
        status = Entry.Status.WITHDRAWN
    elif status == Entry.Status.WITHDRAWN and entry.seats.filter(round__status=Round.Status.PUBLISHED).exists():
        status = Entry.Status.DROPPED
    last = current_round(event) if status in (Entry.Status.DROPPED, Entry.Status.DISQUALIFIED) else None
    if entry.is_active and status == Entry.Status.WITHDRAWN:
        entry.withdrawn_at = timezone.now()
    elif status == Entry.Status.WAITING and not entry.is_paid:
        # It had no fee to lose, so what it pays while it waits is owed back whatever the refund deadline.
        entry.withdrawn_at = None
    entry.status, entry.dropped_after = status, (entry.dropped_after or last.number) if last else None
    entry.save(update_fields=["status", "dropped_after", "withdrawn_at"])
    if status == Entry.Status.WITHDRAWN:
        take_back_messages(event, entry.players.all())
    change = STATUS_CHANGES[status]
    record(event, actor, change, entry, before=before, after={"status": status}, reason=reason, entries=[entry])
