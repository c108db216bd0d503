"""Where online payments stand."""

from collections.abc import Iterable
from decimal import Decimal

from django.db.models import Q, QuerySet

from accounts.models import Organisation
from payments.amounts import ZERO, total
from payments.models import Checkout, Hold, OnlineRefund, StripeAccount
from payments.queries.ledger import Balance
from tournaments.models import Entry, Event

UNDECIDED = (Checkout.Status.OPEN, Checkout.Status.PROCESSING)


def takes_online_payments(event: Event) -> bool:
    account = StripeAccount.objects.filter(organisation=event.organisation_id).first()
    return account is not None and not account.needs_keys


def needs_stripe_keys(organisation: Organisation) -> bool:
    return any(account.needs_keys for account in StripeAccount.objects.filter(organisation=organisation))


def hold_of(entry: Entry) -> Hold | None:
    return Hold.objects.filter(entry=entry).first()


def refundable(checkout: Checkout) -> Decimal:
    sent = (each for each in checkout.refunds.all() if each.status != OnlineRefund.Status.FAILED)
    return checkout.amount + total(each.line.amount for each in sent)


def refundable_online(entry: Entry) -> Decimal:
    return total(map(refundable, entry.checkouts.filter(status=Checkout.Status.PAID)))


def due_refunds(event: Event, balances: Iterable[Balance]) -> dict[Checkout, Decimal]:
    """How much of each online payment is owed back. What was paid another way is left to the desk."""
    owed, due = {each.entry.pk: each.to_refund for each in balances}, {}
    paid = Checkout.objects.filter(entry__event=event, status=Checkout.Status.PAID)
    for checkout in paid.prefetch_related("refunds__line"):
        if (amount := min(owed.get(checkout.entry_id, ZERO), refundable(checkout))) > 0:
            due[checkout] = amount
            owed[checkout.entry_id] -= amount
    return due


def unsettled_checkouts() -> QuerySet[Checkout]:
    """Those on which money may still move."""
    is_refunding = Q(status=Checkout.Status.PAID, refunds__status=OnlineRefund.Status.PENDING)
    return Checkout.objects.filter(Q(status__in=UNDECIDED) | is_refunding).distinct()


def abandoned_checkouts(organisation: Organisation) -> QuerySet[Checkout]:
    found = Checkout.objects.filter(entry__event__organisation=organisation, status=Checkout.Status.ABANDONED)
    return found.select_related("entry__event")


def noteworthy_checkouts(event: Event) -> QuerySet[Checkout]:
    """For staff: payments that came without a place or were abandoned, and refunds that have not gone through."""
    troubled = Q(had_no_place=True) | Q(refunds__status__in=[OnlineRefund.Status.PENDING, OnlineRefund.Status.FAILED])
    found = Checkout.objects.filter(troubled | Q(status=Checkout.Status.ABANDONED), entry__event=event).distinct()
    return found.select_related("entry").prefetch_related("refunds__line")
