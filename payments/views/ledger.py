"""The till: takings, one entry's payments, receipts and exports."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from accounts.permissions import Permission
from accounts.views.access import signed_in
from payments.actions import ledger, online
from payments.amounts import total
from payments.forms import PaymentForm, cleaned, ticked_entries
from payments.models import Method
from payments.queries.credit import customer_of
from payments.queries.exports import event_ledger_rows
from payments.queries.ledger import balance_of, takings_of
from payments.queries.online import (
    UNDECIDED,
    due_refunds,
    noteworthy_checkouts,
    refundable_online,
    takes_online_payments,
)
from tournaments.models import Entry, Event
from tournaments.views.access import EventHttpRequest, event_page, seen
from tournaments.views.files import spreadsheet_response
from web.pages import POST, Audience, go_back, paged
from web.text import whole_number

DESK = Permission.MANAGE_ENTRIES


@event_page(DESK)
def takings(request: EventHttpRequest, event: Event) -> HttpResponse:
    found = takings_of(event)
    pending = sorted((each for each in found.balances if each.due or each.to_refund), key=lambda each: bool(each.due))
    context = {
        "takings": found,
        "page": paged(
            request, pending + [each for each in found.balances if each.lines and not each.due + each.to_refund]
        ),
        "methods": ledger.BULK_METHODS,
        "due_online": takes_online_payments(event) and total(due_refunds(event, found.balances).values()),
        "checkouts": noteworthy_checkouts(event),
    }
    return render(request, "payments/takings.html", context)


@event_page(DESK, POST)
def settle(request: EventHttpRequest, event: Event) -> HttpResponse:
    entries = ticked_entries(request, event)
    count = ledger.settle_entries(signed_in(request), event, entries, request.POST.get("method", ""))
    marked = ngettext("%(count)s entry marked as paid.", "%(count)s entries marked as paid.", count)
    messages.success(request, marked % {"count": count})
    return go_back(request, event.get_absolute_url())


@event_page(DESK, POST)
def mark(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    """The desk's one-click buttons. `undo` holds the number of lines that the page knew of."""
    entry = _entry(event, number)
    if "undo" in request.POST:
        ledger.unsettle_entry(signed_in(request), entry, seen_lines=whole_number(request.POST["undo"]))
    elif not ledger.settle_entries(signed_in(request), event, [entry], request.POST.get("method", Method.CASH)):
        messages.error(request, _("%(name)s has already paid. Nothing was recorded.") % {"name": entry})
    return go_back(request, event.get_absolute_url())


@event_page(DESK)
@never_cache
def entry_ledger(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    entry = _entry(event, number)
    balance = balance_of(entry)
    context = {
        "entry": entry,
        "balance": balance,
        "customer": customer_of(entry.players.all()[0]),
        "methods": list(Method),
        "refundable_online": takes_online_payments(event) and min(balance.paid, refundable_online(entry)),
        "refund_methods": ledger.REFUND_METHODS,
        "paid_by": max(ledger.REFUND_METHODS, key=balance.by),
    }
    return render(request, "payments/entry.html", context)


@event_page(DESK, POST)
def pay(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    ledger.record_payment(signed_in(request), _entry(event, number), **cleaned(PaymentForm(request.POST)))
    messages.success(request, _("Payment recorded."))
    return redirect("payments:entry", event.slug, number)


@event_page(DESK, POST)
def refund(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    ledger.record_refund(signed_in(request), _entry(event, number), **cleaned(PaymentForm(request.POST)))
    messages.success(request, _("Refund recorded."))
    return redirect("payments:entry", event.slug, number)


@event_page(DESK, POST)
def choose_price(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    chosen = whole_number(request.POST.get("price", ""))
    price = get_object_or_404(event.prices.all(), pk=chosen) if chosen else None
    ledger.choose_price(signed_in(request), _entry(event, number), price)
    return redirect("payments:entry", event.slug, number)


@event_page(DESK, POST)
def correct(request: EventHttpRequest, event: Event, line: int) -> HttpResponse:
    correction = ledger.correct_payment(signed_in(request), get_object_or_404(event.payments.all(), pk=line))
    return redirect("payments:entry", event.slug, correction.entry.number)


@event_page(DESK)
def receipt(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    return render(request, "payments/receipt.html", {"balance": balance_of(_entry(event, number))})


@event_page(Audience.PLAYER)
@never_cache
def own_receipt(request: EventHttpRequest, event: Event) -> HttpResponse:
    """Stripe sends the player back here, so a payment is read at once even where no webhook comes."""
    player = request.viewer.player
    assert player is not None
    online.try_to_reconcile(player.entry.checkouts.filter(status__in=UNDECIDED))
    player.entry.refresh_from_db()
    customer = None if signed_in(request).is_guest else customer_of(player)
    return render(
        request, "payments/receipt.html", {"balance": balance_of(player.entry), "own_credit": customer, "is_own": True}
    )


@event_page(Audience.PLAYER, POST)
def pay_with_credit(request: EventHttpRequest, event: Event) -> HttpResponse:
    assert request.viewer.player is not None
    ledger.pay_with_own_credit(signed_in(request), request.viewer.player, seen_lines=seen(request, "lines"))
    messages.success(request, _("Payment recorded."))
    return redirect("payments:own_receipt", event.slug)


@event_page(Permission.EXPORT_EVENT)
def export(request: EventHttpRequest, event: Event, extension: str) -> HttpResponse:
    return spreadsheet_response(event_ledger_rows(event), _("Ledger"), f"{event.slug}-ledger", extension)


def _entry(event: Event, number: int) -> Entry:
    return get_object_or_404(event.entries.all(), number=number)
