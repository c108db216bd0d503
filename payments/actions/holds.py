"""Where an event asks to be paid on registering, a place is held while its player pays, then freed."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Organisation
from payments.models import Checkout, Hold, StripeAccount
from payments.queries.ledger import balance_of
from payments.queries.online import takes_online_payments
from tournaments import live
from tournaments.actions.drops import fill_places, set_status
from tournaments.alerts import alert
from tournaments.locking import event_locked
from tournaments.models import Entry, Event, Player
from tournaments.queries.registration import places_left
from web.dates import format_date
from web.errors import ActionRefusedError

HELD_FOR = timedelta(minutes=30)
HELD_AFTER_WAITING = timedelta(days=1)
"""Somebody who moves up from the waiting list is not at their screen."""


def hold_place(entry: Entry) -> None:
    """For a player who has just registered. The caller holds the lock."""
    Hold.objects.filter(entry=entry).delete()
    if entry.event.requires_prepayment and takes_online_payments(entry.event):
        Hold.objects.create(entry=entry, until=timezone.now() + HELD_FOR if entry.is_active else None)


def start_holds() -> None:
    """Those of the entries that have moved up from the waiting list."""
    # Dropped for good once paid, or a payment that the desk corrects would cost its player the place.
    Hold.objects.filter(pk__in=list(Hold.objects.filter(entry__is_paid=True).values_list("pk", flat=True))).delete()
    for hold in _in_force().filter(until=None):
        event = hold.entry.event
        with event_locked(event):
            if _in_force().filter(pk=hold.pk, until=None).exists() and balance_of(hold.entry).due:
                _start(hold)


def restart_holds(organisation: Organisation) -> None:
    """Nobody could pay while Stripe's keys were missing, so `start_holds` gives each player a new deadline."""
    Hold.objects.filter(entry__event__organisation=organisation, has_lapsed=False).update(until=None)


def holds_to_end() -> QuerySet[Hold]:
    return _in_force().filter(until__lte=timezone.now())


def free_lapsed_place(hold: Hold) -> None:
    """Somebody who is checked in, or has paid a part, is left to the desk."""
    entry, event = hold.entry, hold.entry.event
    with event_locked(event, entry):
        if not holds_to_end().filter(pk=hold.pk).exists() or entry.checkouts.filter(status=Checkout.Status.OPEN):
            return
        balance = balance_of(entry)
        if not balance.due or balance.settled or entry.checked_in_at:
            hold.delete()
            live.refresh(event, entries=[entry])
            return
        Hold.objects.filter(pk=hold.pk).update(has_lapsed=True)
        set_status(None, entry, Entry.Status.WITHDRAWN, _("Not paid in time"))
        # It gave nothing up, so a payment that comes late is owed back whatever the refund deadline.
        event.entries.filter(pk=entry.pk).update(withdrawn_at=None)
        fill_places(event)

        def wording(_player: Player) -> tuple[str, str]:
            return _("Not paid in time"), _("Your place was freed, because it was not paid in time.")

        alert(event, entry.players.all(), wording, tag="place")


def give_place_back(entry: Entry) -> None:
    """For a payment that comes after its hold, if a place is still free. The caller holds the lock."""
    # Without its account, its player was erased or has registered another team.
    event, lapsed = entry.event, Hold.objects.filter(entry=entry, has_lapsed=True, entry__players__user__isnull=False)
    is_open = event.status == Event.Status.REGISTRATION and places_left(event) != 0
    if is_open and entry.status == Entry.Status.WITHDRAWN and entry.withdrawn_at is None and lapsed.exists():
        # Somebody who was barred meanwhile stays out, and their payment must still be recorded.
        with suppress(ActionRefusedError), transaction.atomic():
            set_status(None, entry, Entry.Status.ACTIVE)
            lapsed.delete()


def _in_force() -> QuerySet[Hold]:
    able = [account.organisation_id for account in StripeAccount.objects.all() if not account.needs_keys]
    return Hold.objects.filter(
        has_lapsed=False,
        entry__status=Entry.Status.ACTIVE,
        entry__is_paid=False,
        entry__event__status=Event.Status.REGISTRATION,
        entry__event__requires_prepayment=True,
        entry__event__organisation__in=able,
    ).select_related("entry__event")


def _start(hold: Hold) -> None:
    entry, until = hold.entry, timezone.now() + HELD_AFTER_WAITING
    Hold.objects.filter(pk=hold.pk).update(until=until)
    live.refresh(entry.event, entries=[entry])

    def wording(_player: Player) -> tuple[str, str]:
        when = format_date(until.astimezone(entry.event.zone), "l j F, H:i")
        return _("You have a place"), _("Pay by %(when)s to keep your place.") % {"when": when}

    alert(entry.event, entry.players.all(), wording, tag="place")
