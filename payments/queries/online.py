"""Where online payments stand."""

from decimal import Decimal

from django.db.models import Q, QuerySet

from accounts.models import Organisation
from payments.amounts import total
from payments.models import Checkout, Hold, OnlineRefund, StripeAccount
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
    sent = checkout.refunds.exclude(status=OnlineRefund.Status.FAILED)
    return checkout.amount + total(sent.values_list("line__amount", flat=True))


def refundable_online(entry: Entry) -> Decimal:
    return total(map(refundable, entry.checkouts.filter(status=Checkout.Status.PAID)))


def unsettled_checkouts() -> QuerySet[Checkout]:
    """Those on which money may still move."""
    return Checkout.objects.filter(Q(status__in=UNDECIDED) | Q(refunds__status=OnlineRefund.Status.PENDING)).distinct()


def noteworthy_checkouts(event: Event) -> QuerySet[Checkout]:
    """For staff: payments that came without a place, and refunds that have not gone through."""
    troubled = Q(had_no_place=True) | Q(refunds__status__in=[OnlineRefund.Status.PENDING, OnlineRefund.Status.FAILED])
    found = Checkout.objects.filter(troubled, entry__event=event).distinct()
    return found.select_related("entry").prefetch_related("refunds__line")
