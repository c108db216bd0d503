"""Payments, refunds and corrections. Each adds a line, and keeps `Entry.is_paid` true to the lines."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from payments.actions.credit import move_credit, open_customer, refuse_if_lines_changed
from payments.amounts import ZERO, check_amount, total
from payments.models import Bill, CreditLine, Customer, Method, Payment, Price, StripeAccount, signed_by
from payments.queries.credit import customer_of
from payments.queries.ledger import Balance, balance_of, balances_of
from payments.queries.online import refundable_online
from tournaments.audit import Change, record
from tournaments.locking import event_locked, event_locked_for
from tournaments.models import Entry, Event, Player
from web.errors import ActionRefusedError
from web.text import format_money

PRICE_CHOSEN = Change("payment.price_chosen", _("%(actor)s changed the price for %(subject)s."))
CHANGES = {
    Payment.Kind.PAYMENT: Change(
        "payment.recorded",
        _("%(actor)s recorded a payment of %(amount)s from %(subject)s."),
        own=_("%(actor)s paid %(amount)s."),
    ),
    Payment.Kind.REFUND: Change("payment.refunded", _("%(actor)s refunded %(amount)s to %(subject)s.")),
    Payment.Kind.CORRECTION: Change(
        "payment.corrected", _("%(actor)s cancelled a line in the payments of %(subject)s.")
    ),
}
REFUND_METHODS = [method for method in Method if method != Method.WAIVED]
BULK_METHODS = [method for method in Method if method != Method.CREDIT]
_BATCH = 500


def record_payment(
    actor: User, entry: Entry, amount: Decimal, method: str, *, seen_lines: int | None = None
) -> Payment:
    """All or part of what is left to pay. A team's credit is its first player's."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, entry.event, entry):
        check_amount(amount)
        balance = _balance_as_seen(entry, seen_lines)
        if amount > balance.unpaid:
            why = gettext("%(name)s has %(amount)s left to pay. Nothing was recorded.")
            raise ActionRefusedError(why % _words(balance, balance.unpaid), "more_than_owed")
        return add_line(actor, balance, Payment.Kind.PAYMENT, Method(method), amount)


def pay_with_own_credit(actor: User, player: Player, *, seen_lines: int | None = None) -> Payment:
    """As much of what is due as the credit covers. Anybody can type a name, so a guest must ask the desk."""
    entry = player.entry
    with event_locked(entry.event, entry, player):
        if player.user_id != actor.pk:
            raise PermissionDenied
        balance, customer = _balance_as_seen(entry, seen_lines), None if actor.is_guest else customer_of(player)
        if not balance.due:
            raise ActionRefusedError(gettext("You have nothing to pay."), "more_than_owed")
        if not (customer and customer.balance):
            raise ActionRefusedError(gettext("Your account has no credit here."), "not_enough_credit")
        amount = min(balance.due, customer.balance)
        return add_line(actor, balance, Payment.Kind.PAYMENT, Method.CREDIT, amount, customer=customer)


def settle_entries(actor: User, event: Event, entries: Iterable[Entry], method: str) -> int:
    """Record all that these entries have left to pay. Returns how many were not paid yet."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event):
        if method not in BULK_METHODS:
            raise ActionRefusedError(gettext("Credit is spent one entry at a time."), "bad_method")
        wanted = {entry.pk for entry in entries}
        unpaid = [entry for entry in event.entries.filter(is_paid=False) if entry.pk in wanted]
        balances = balances_of(event, unpaid)
        lines = [
            Payment(event=event, entry=each.entry, method=method, amount=each.unpaid, **signed_by(actor))
            for each in balances
            if each.unpaid
        ]
        Bill.objects.bulk_create([each.bill for each in balances if each.bill.pk is None], _BATCH)
        Payment.objects.bulk_create(lines, _BATCH)
        if unpaid:
            event.entries.filter(pk__in=[entry.pk for entry in unpaid]).update(is_paid=True)
            after = {"amount": total(line.amount for line in lines), "method": method}
            names = ", ".join(entry.label for entry in unpaid[:10]) + ("…" if unpaid[10:] else "")
            record(event, actor, CHANGES[Payment.Kind.PAYMENT], names, after=after, entries=unpaid)
        return len(unpaid)


def unsettle_entry(actor: User, entry: Entry, *, seen_lines: int | None = None) -> None:
    """Take back a paid mark, by correcting the latest payments until something is left to pay."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, entry.event, entry):
        if not entry.is_paid:
            return
        balance = _balance_as_seen(entry, seen_lines)
        for line in reversed(balance.standing_lines):
            if entry.is_paid:
                _correct(actor, balance_of(entry), line)
        if entry.is_paid:
            # It was free.
            _set_price(actor, entry, None)


def record_refund(actor: User, entry: Entry, amount: Decimal, method: str, *, seen_lines: int | None = None) -> Payment:
    """Up to what was paid, whether or not a refund is due. What was paid in credit only goes back as credit."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, entry.event, entry):
        check_amount(amount)
        balance = _balance_as_seen(entry, seen_lines)
        # Even while its keys are missing: once they are back, Ronde reads the refund from Stripe.
        has_stripe = StripeAccount.objects.filter(organisation=entry.event.organisation_id).exists()
        if method == Method.ONLINE and has_stripe and refundable_online(entry):
            raise _moved_by_stripe()
        most = balance.paid - (ZERO if method == Method.CREDIT else max(ZERO, balance.by(Method.CREDIT)))
        most = most if method in REFUND_METHODS else ZERO
        if amount > most:
            raise more_than_paid(balance, most)
        payer = Customer.objects.filter(lines__payment__entry=entry, lines__amount__lt=0).order_by("lines__id").last()
        return add_line(actor, balance, Payment.Kind.REFUND, Method(method), -amount, payer)


def correct_payment(actor: User, line: Payment) -> Payment:
    """Cancel a line that was entered by mistake, with its opposite."""
    entry = line.entry
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, entry.event, entry):
        balance = balance_of(entry)
        if line not in balance.standing_lines:
            raise ActionRefusedError(gettext("This line is already cancelled, or is a correction."), "corrected")
        if line.method != Method.WAIVED and line.amount > balance.paid:
            raise ActionRefusedError(gettext("This payment was refunded. Cancel the refund first."), "refunded")
        return _correct(actor, balance, line)


def choose_price(actor: User, entry: Entry, price: Price | None) -> None:
    """None is the price that it would get today: the entry fee, or an early price."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, entry.event, entry, *([price] if price else [])):
        _set_price(actor, entry, price)


def enter_paid_marks(event: Event) -> None:
    """Give a bill and a payment to the entries of an event file that only has paid marks."""
    marked: Sequence[Entry] = list(event.entries.filter(is_paid=True, bill=None))
    fee = event.entry_fee or ZERO
    Bill.objects.bulk_create([Bill(entry=entry, amount=fee) for entry in marked], _BATCH)
    logged = event.log.filter(change="entry.paid").order_by("id").values_list("subject", "at", "actor_name")
    marks = {subject: {"at": at, "actor_name": name} for subject, at, name in logged}
    lines = [
        Payment(event=event, entry=entry, method=Method.OTHER, amount=fee, **signed)
        for entry in (marked if fee else [])
        for signed in [marks.get(entry.label, {"at": entry.registered_at})]
    ]
    Payment.objects.bulk_create(lines, _BATCH)


def _balance_as_seen(entry: Entry, seen_lines: int | None) -> Balance:
    balance = balance_of(entry)
    refuse_if_lines_changed(seen_lines, len(balance.lines))
    return balance


def more_than_paid(balance: Balance, most: Decimal) -> ActionRefusedError:
    why = gettext("At most %(amount)s can go back to %(name)s this way. Nothing was recorded.")
    return ActionRefusedError(why % _words(balance, most), "more_than_paid")


def _moved_by_stripe() -> ActionRefusedError:
    why = gettext("This money went through Stripe, so it cannot be changed by hand. Refund it through Stripe.")
    return ActionRefusedError(why, "paid_through_stripe")


def _words(balance: Balance, amount: Decimal) -> dict[str, object]:
    return {"name": balance.entry, "amount": format_money(amount, balance.event.currency)}


def _correct(actor: User, balance: Balance, line: Payment) -> Payment:
    if hasattr(line, "checkout") or (hasattr(line, "online_refund") and not line.online_refund.is_abandoned):
        raise _moved_by_stripe()
    payer = Customer.objects.filter(lines__payment=line).first()
    method = Method(line.method)
    return add_line(actor, balance, Payment.Kind.CORRECTION, method, -line.amount, payer, line)


def add_line(
    actor: User | None,
    balance: Balance,
    kind: Payment.Kind,
    method: Method,
    amount: Decimal,
    customer: Customer | None = None,
    corrects: Payment | None = None,
) -> Payment:
    """Add a line, with the credit that it moves, and log it. The caller holds the lock and has checked who may."""
    event, entry, signed = balance.event, balance.entry, signed_by(actor)
    line = event.payments.create(entry=entry, kind=kind, method=method, amount=amount, corrects=corrects, **signed)
    if method == Method.CREDIT:
        customer = customer or _confirmed_customer(entry)
        move_credit(customer, -amount, CreditLine.Reason.ENTRY, payment=line, note=event.name, **signed)
    _store_bill(entry, balance.bill, balance.settled + amount)
    record(event, actor, CHANGES[kind], entry, after={"amount": amount, "method": method}, entries=[entry])
    return line


def _confirmed_customer(entry: Entry) -> Customer:
    """Anybody can give a name, so a name alone neither spends credit nor is refunded in it."""
    player = entry.players.get(position=0)
    if player.is_matched_by_name:
        why = gettext("Only the name says that this credit is theirs. Confirm who %(name)s is first.")
        raise ActionRefusedError(why % {"name": entry}, "unconfirmed")
    return open_customer(player)


def _set_price(actor: User, entry: Entry, price: Price | None) -> None:
    before = balance_of(entry)
    Bill.objects.filter(entry=entry).delete()
    bill = Bill(entry=entry, price_name=price.name, amount=price.amount, is_chosen=True) if price else None
    bill = bill or balance_of(entry).bill
    _store_bill(entry, bill, before.settled)
    old, new = ({"name": each.price_name, "amount": each.amount} for each in (before.bill, bill))
    record(entry.event, actor, PRICE_CHOSEN, entry, before=old, after=new, entries=[entry])


def _store_bill(entry: Entry, bill: Bill, settled: Decimal) -> None:
    """An entry that has paid nothing follows the event's prices, unless staff chose one."""
    is_fixed = bill.is_chosen or settled > 0
    if is_fixed:
        bill.save()
    elif bill.pk:
        bill.delete()
    entry.is_paid = is_fixed and settled >= bill.amount
    entry.save(update_fields=["is_paid"])
