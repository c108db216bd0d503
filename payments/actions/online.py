"""Paying and refunding through Stripe.

`reconcile` alone writes what happened there, and reads it from Stripe each time. A webhook, a player's return and the
periodic task only prompt it, so their order and number do not matter.
"""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Organisation, User
from accounts.permissions import Permission, require
from payments.actions.credit import refuse_if_lines_changed
from payments.actions.holds import free_lapsed_place, give_place_back, holds_to_end, restart_holds, start_holds
from payments.actions.ledger import add_line, more_than_paid
from payments.amounts import ZERO, check_amount, total
from payments.models import Checkout, Hold, Method, OnlineRefund, Payment, StripeAccount
from payments.queries.ledger import balance_of, takings_of
from payments.queries.online import UNDECIDED, due_refunds, refundable, refundable_online, unsettled_checkouts
from payments.stripe_api import Refund, Session, Stripe, StripeRefusedError
from tournaments import live
from tournaments.audit import Change, record
from tournaments.locking import event_locked, event_locked_for
from tournaments.models import Entry, Event, Player
from web.errors import ActionRefusedError
from web.text import absolute_url

NO_PLACE = Change("payment.no_place", _("%(subject)s paid, but no place was left."))
REFUND_FAILED = Change("payment.refund_failed", _("The refund of %(amount)s to %(subject)s failed."))
ABANDONED = Change(
    "payment.abandoned",
    _("%(actor)s disconnected Stripe with money under way for %(subject)s. Check it in Stripe’s dashboard."),
)
SOON = timedelta(minutes=1)
LATER = timedelta(hours=12)
WATCHED_FOR = timedelta(days=60)
"""A refund can fail long after it succeeded, or be made in Stripe's dashboard."""
_OUTCOMES = {
    "succeeded": OnlineRefund.Status.SUCCEEDED,
    "failed": OnlineRefund.Status.FAILED,
    "canceled": OnlineRefund.Status.FAILED,
}

logger = logging.getLogger(__name__)


def connect_stripe(actor: User, organisation: Organisation, secret_key: str = "", webhook_secret: str = "") -> None:
    """An empty value keeps the stored one. The key is tried first, also on a payment that is still under way."""
    require(actor, Permission.MANAGE_ORGANISATION, organisation)
    account = StripeAccount.objects.filter(organisation=organisation).first() or StripeAccount()
    key, secret = secret_key or account.secret_key, webhook_secret or account.webhook_secret
    if not re.fullmatch(r"[sr]k_(live|test)_[A-Za-z0-9]{8,250}", key):
        raise ActionRefusedError(gettext("A secret key starts with sk_ or rk_. Copy it whole from Stripe."), "bad_key")
    if webhook_secret and not re.fullmatch(r"whsec_[!-~]{8,250}", webhook_secret):
        raise ActionRefusedError(gettext("A signing secret starts with whsec_. Copy it whole from Stripe."), "bad_key")
    stripe = Stripe(key)
    stripe.check_key()
    if under_way := unsettled_checkouts().filter(entry__event__organisation=organisation).first():
        try:
            stripe.read_session(under_way.session_id)
        except StripeRefusedError:
            why = gettext("This key does not know a payment that is under way. Disconnect Stripe first, to close it.")
            raise ActionRefusedError(why, "under_way") from None
    with transaction.atomic():
        StripeAccount.objects.update_or_create(
            organisation=organisation, defaults={"secret_key": key, "webhook_secret": secret}
        )
        if account.needs_keys:
            restart_holds(organisation)
            watched = Checkout.objects.filter(entry__event__organisation=organisation).exclude(check_at=None)
            watched.update(check_at=timezone.now())
    live.outdate_events(organisation)


def disconnect_stripe(actor: User, organisation: Organisation) -> None:
    require(actor, Permission.MANAGE_ORGANISATION, organisation)
    checkouts = unsettled_checkouts().filter(entry__event__organisation=organisation)
    for checkout in checkouts:
        reconcile(checkout, close=True)
    if checkouts.all().exists():
        raise ActionRefusedError(gettext("A payment or a refund is still under way. Try again later."), "under_way")
    forget_stripe(organisation)


def abandon_stripe(actor: User, organisation: Organisation) -> list[Checkout]:
    """Disconnect an account that is lost for good. Returns what was under way, for staff to check by hand.

    Nothing is given up while Stripe accepts the key, or only fails to answer.
    """
    try:
        disconnect_stripe(actor, organisation)
    except ActionRefusedError as refusal:
        if refusal.code != "bad_key":
            raise
    abandoned = []
    under_way = unsettled_checkouts().filter(entry__event__organisation=organisation)
    for checkout in under_way.select_related("entry__event"):
        entry = checkout.entry
        with event_locked(entry.event):
            if under_way.filter(pk=checkout.pk).exists():
                checkout.status = Checkout.Status.ABANDONED
                checkout.save(update_fields=["status"])
                # The player may have paid, so the place stays theirs.
                Hold.objects.filter(entry=entry).delete()
                record(entry.event, actor, ABANDONED, entry, entries=[entry])
                abandoned.append(checkout)
    forget_stripe(organisation)
    return abandoned


def forget_stripe(organisation: Organisation) -> None:
    """Delete its keys, and stop reading its payments. The caller has checked who may."""
    StripeAccount.objects.filter(organisation=organisation).delete()
    Checkout.objects.filter(entry__event__organisation=organisation).update(check_at=None)
    live.outdate_events(organisation)


def start_checkout(actor: User, player: Player) -> Checkout:
    """The page on which to pay what is due. An entry has one at a time, so a second click cannot charge twice."""
    entry, event = player.entry, player.entry.event
    if player.user_id != actor.pk:
        raise PermissionDenied
    stripe = _stripe_for(event, event.currency)
    for earlier in entry.checkouts.filter(status__in=UNDECIDED):
        reconcile(earlier)
    entry.refresh_from_db()
    due, currency = balance_of(entry).due, event.currency
    if found := _checkout_under_way(entry, due):
        return found
    back = absolute_url(reverse("payments:own_receipt", args=[event.slug]))
    session = stripe.create_session(due, event.name, f"{event.slug}-{entry.number}", back)
    with event_locked(event, entry):
        if (balance_of(entry).due, event.currency) != (due, currency):
            raise ActionRefusedError(gettext("Somebody changed this meanwhile. Look at it again."), "stale")
        return _checkout_under_way(entry, due) or entry.checkouts.create(
            session_id=session.id, url=session.url, amount=due, currency=currency
        )


def send_refund(actor: User, entry: Entry, amount: Decimal, *, seen_lines: int | None = None) -> None:
    """Send back money that was paid online. If Stripe does not answer, the periodic task goes on."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, entry.event, entry):
        check_amount(amount)
        _stripe_for(entry.event, entry.event.currency)
        balance = balance_of(entry)
        refuse_if_lines_changed(seen_lines, len(balance.lines))
        if amount > (most := max(ZERO, min(balance.paid, refundable_online(entry)))):
            raise more_than_paid(balance, most)
        checkouts = list(entry.checkouts.filter(status=Checkout.Status.PAID))
        for checkout in checkouts:
            if part := min(amount, refundable(checkout)):
                _add_refund(actor, checkout, part)
                amount -= part
    try_to_reconcile(checkouts)


def send_due_refunds(actor: User, event: Event, *, seen_amount: Decimal | None = None) -> list[OnlineRefund]:
    """Send back all that is due and was paid online. The periodic task calls Stripe, so that nobody waits for it."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event):
        _stripe_for(event, event.currency)
        due = due_refunds(event, takings_of(event).balances)
        if not due:
            raise ActionRefusedError(gettext("No refund through Stripe is due."), "nothing_due")
        if seen_amount not in (None, total(due.values())):
            why = gettext("The refunds that are due have changed, so none was sent. Check the new total.")
            raise ActionRefusedError(why, "stale")
        return [_add_refund(actor, checkout, amount) for checkout, amount in due.items()]


def try_to_reconcile(checkouts: Iterable[Checkout]) -> bool:
    """Returns whether Stripe answered for all. The others stay due for the periodic task."""
    answered = True
    for checkout in checkouts:
        try:
            reconcile(checkout)
        except ActionRefusedError as refusal:
            logger.warning("Checkout %s could not be read from Stripe: %s", checkout.pk, refusal.code)
            # Stripe refuses for good those of another key, such as the test key that came before.
            is_final = isinstance(refusal, StripeRefusedError)
            check_at = _next_check(checkout) if is_final else timezone.now() + SOON
            Checkout.objects.filter(pk=checkout.pk).update(check_at=check_at)
            answered = False
    return answered


def tend_online_payments() -> None:
    """Read what is due again from Stripe, then free the places whose hold is over."""
    due = Checkout.objects.filter(check_at__lte=timezone.now()).select_related("entry__event")
    try_to_reconcile(due.order_by("check_at")[:100])
    start_holds()
    for hold in holds_to_end():
        # While Stripe is silent, the player may have paid: the place stays theirs.
        with suppress(ActionRefusedError):
            for checkout in hold.entry.checkouts.filter(status=Checkout.Status.OPEN):
                reconcile(checkout, close=True)
            free_lapsed_place(hold)


def reconcile(checkout: Checkout, *, close: bool = False) -> None:
    """Bring the ledger up to what Stripe says. A page that is no longer wanted, or is to `close`, is expired first."""
    entry = Entry.objects.select_related("event").get(pk=checkout.entry_id)
    checkout.entry, stripe = entry, _stripe_for(entry.event, checkout.currency)
    if checkout.status in UNDECIDED:
        if checkout.status == Checkout.Status.OPEN and (close or balance_of(entry).due != checkout.amount):
            # Refused if it has just been paid.
            with suppress(StripeRefusedError):
                stripe.expire_session(checkout.session_id)
        _record_session(checkout, stripe.read_session(checkout.session_id))
    if checkout.status == Checkout.Status.PAID:
        _reconcile_refunds(checkout, stripe)
    with event_locked(entry.event):
        checkout.check_at = _next_check(checkout)
        checkout.save(update_fields=["check_at"])


def _next_check(checkout: Checkout) -> datetime | None:
    now = timezone.now()
    if unsettled_checkouts().filter(pk=checkout.pk).exists():
        return now + SOON
    return now + LATER if checkout.status == Checkout.Status.PAID and now < checkout.created_at + WATCHED_FOR else None


def _stripe_for(event: Event, currency: str) -> Stripe:
    account = StripeAccount.objects.filter(organisation=event.organisation_id).first()
    if account is None:
        raise ActionRefusedError(gettext("This organisation takes no online payments."), "no_stripe")
    if account.needs_keys:
        why = gettext("Online payment is paused until the organiser enters Stripe’s keys again.")
        raise ActionRefusedError(why, "bad_key")
    return Stripe(account.secret_key, currency)


def _checkout_under_way(entry: Entry, due: Decimal) -> Checkout | None:
    if not due:
        raise ActionRefusedError(gettext("You have nothing to pay."), "more_than_owed")
    found = entry.checkouts.filter(status__in=UNDECIDED).first()
    if found and (found.status, found.amount) != (Checkout.Status.OPEN, due):
        raise ActionRefusedError(gettext("A payment or a refund is still under way. Try again later."), "under_way")
    return found


def _record_session(checkout: Checkout, session: Session) -> None:
    event = checkout.entry.event
    with event_locked(event, checkout):
        if checkout.status not in UNDECIDED:
            return
        checkout.entry = event.entries.get(pk=checkout.entry_id)
        if session.is_paid:
            checkout.status, checkout.payment_intent = Checkout.Status.PAID, session.payment_intent
            _record_charge(checkout)
        elif session.status == "expired" or session.has_failed:
            checkout.status = Checkout.Status.CLOSED
        elif session.status == "complete":
            checkout.status = Checkout.Status.PROCESSING
        checkout.save()


def _record_charge(checkout: Checkout) -> None:
    """Every charge enters the ledger. What bought no place, or was already paid another way, is sent back."""
    entry, event = checkout.entry, checkout.entry.event
    give_place_back(entry)
    before = balance_of(entry)
    checkout.payment = add_line(None, before, Payment.Kind.PAYMENT, Method.ONLINE, checkout.amount)
    has_no_place = entry.status in (Entry.Status.WAITING, Entry.Status.WITHDRAWN)
    checkout.had_no_place = has_no_place or event.status == Event.Status.CANCELLED
    if checkout.had_no_place:
        record(event, None, NO_PLACE, entry, entries=[entry])
    if (surplus := checkout.amount - (ZERO if checkout.had_no_place else before.unpaid)) > 0:
        _add_refund(None, checkout, surplus)


def _add_refund(actor: User | None, checkout: Checkout, amount: Decimal, **details: str) -> OnlineRefund:
    line = add_line(actor, balance_of(checkout.entry), Payment.Kind.REFUND, Method.ONLINE, -amount)
    Checkout.objects.filter(pk=checkout.pk).update(check_at=timezone.now())
    return checkout.refunds.create(line=line, **details)


def _reconcile_refunds(checkout: Checkout, stripe: Stripe) -> None:
    """A refund is looked for before it is sent, since Stripe forgets an idempotency key after a day."""
    pending = list(checkout.refunds.filter(status=OnlineRefund.Status.PENDING).select_related("line"))
    try:
        found = stripe.list_refunds(checkout.payment_intent)
    except StripeRefusedError:
        # It was paid to a former Stripe account, so this one can never refund it.
        found = [_as_failed(refund) for refund in pending]
    _record_refunds(checkout, found)
    for refund in pending:
        if all(each.reference != refund.reference for each in found):
            try:
                sent = stripe.create_refund(checkout.payment_intent, -refund.line.amount, refund.reference)
            except StripeRefusedError:
                sent = _as_failed(refund)
            _record_refunds(checkout, [sent])


def _as_failed(refund: OnlineRefund) -> Refund:
    return Refund("", refund.reference, -refund.line.amount, "failed")


def _record_refunds(checkout: Checkout, refunds: list[Refund]) -> None:
    entry, event = checkout.entry, checkout.entry.event
    with event_locked(event, entry):
        for each in refunds:
            status, reference = _OUTCOMES.get(each.status, OnlineRefund.Status.PENDING), each.reference or each.id
            known = checkout.refunds.filter(reference=reference).first()
            if known is None and status != OnlineRefund.Status.FAILED:
                known = _add_refund(None, checkout, each.amount, reference=reference)
            # A reading may be older than the last one recorded, so a status only moves forward.
            if known is None or known.status in (status, OnlineRefund.Status.FAILED) or status == "pending":
                continue
            known.status = status
            known.save(update_fields=["status"])
            live.refresh(event, entries=[entry])
            if status == OnlineRefund.Status.FAILED:
                line = known.line
                add_line(None, balance_of(entry), Payment.Kind.CORRECTION, Method.ONLINE, -line.amount, corrects=line)
                record(event, None, REFUND_FAILED, entry, after={"amount": -line.amount})
