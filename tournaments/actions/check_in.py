"""Who is here, and who has paid."""

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission, may
from tournaments.actions.registration import refuse_after_registration
from tournaments.actions.waiting import fill_places
from tournaments.audit import Change, record
from tournaments.locking import acting, changing
from tournaments.models import Entry, Event

CHECKED_IN = Change("entry.checked_in", _("Check-in"))
PAID = Change("entry.paid", _("Entry fee"))
ABSENT_REMOVED = Change("entry.absent_removed", _("Removed for not checking in"), for_everyone=True)


def check_in(actor: User, entry: Entry, present: bool = True) -> None:
    """By staff, or by one of the entry's players once check-in by phone is open."""
    event = entry.event
    by_staff = may(actor, Permission.MANAGE_ENTRIES, event)
    own = not by_staff and entry.players.filter(user=actor).exists()
    with changing(event, entry) if own else acting(actor, Permission.MANAGE_ENTRIES, event, entry):
        if not (event.takes_check_ins if by_staff else event.takes_check_ins_by_phone):
            raise RefusedError(gettext("Check-in is not open."), "check_in_closed")
        if entry.status not in (Entry.Status.ACTIVE, Entry.Status.WAITING):
            raise RefusedError(gettext("%(name)s has already left.") % {"name": entry}, "already_dropped")
        if present != (entry.checked_in_at is not None):
            entry.checked_in_at = timezone.now() if present else None
            entry.save(update_fields=["checked_in_at"])
            before, after = {"checked_in": not present}, {"checked_in": present}
            record(event, actor, CHECKED_IN, entry, before=before, after=after, entries=[entry])


def mark_paid(actor: User, entry: Entry, paid: bool = True) -> None:
    event = entry.event
    with acting(actor, Permission.MANAGE_ENTRIES, event, entry):
        if paid != entry.is_paid:
            entry.is_paid = paid
            entry.save(update_fields=["is_paid"])
            record(event, actor, PAID, entry, before={"paid": not paid}, after={"paid": paid}, entries=[entry])


def remove_absent(actor: User, event: Event) -> list[Entry]:
    """Withdraw all who have not checked in, so that their places go to those who wait and are here."""
    with acting(actor, Permission.MANAGE_ENTRIES, event):
        refuse_after_registration(event)
        if not event.takes_check_ins:
            raise RefusedError(gettext("Check-in is not open."), "check_in_closed")
        absent = event.entries.expected().filter(checked_in_at=None)
        removed = list(absent)
        if removed:
            absent.update(status=Entry.Status.WITHDRAWN)
            labels = [entry.label for entry in removed]
            record(event, actor, ABSENT_REMOVED, ", ".join(labels[:10]), before=labels)
            fill_places(event)
        return removed
