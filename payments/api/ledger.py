"""Prices, payments, refunds and takings."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.api.requests import OrganisationRequest
from accounts.permissions import Permission
from payments.actions import ledger, prices
from payments.amounts import CENT, ZERO
from payments.models import Method, Payment, Price
from payments.queries.exports import event_ledger_rows, organisation_ledger_rows
from payments.queries.ledger import Balance, Takings, balance_of, takings_of
from tournaments.api.files import XLSX, SheetType, spreadsheet, spreadsheet_response
from tournaments.api.registration import MOST_AT_ONCE
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import EntryName
from web.api.endpoints import Endpoints
from web.api.fields import Count, DateTimeField, Input, IntegerField, ModelOutput, Output
from web.pages import Audience

api = Endpoints("Money", EventRequest)
organisations = Endpoints("Money", OrganisationRequest)
DESK = Permission.MANAGE_ENTRIES
ENTRY = "entries/<int:entry>/"


class AmountField(serializers.DecimalField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_digits=8, decimal_places=2, **options)


class TotalField(serializers.DecimalField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_digits=16, decimal_places=2, **options)


class SeenLines(Input):
    seen_lines = IntegerField(required=False, help_text="If the ledger has more lines by now, it fails with `stale`.")


class NewPayment(SeenLines):
    amount = AmountField(min_value=CENT)
    method = serializers.ChoiceField(Method.values)


class NewRefund(NewPayment):
    method = serializers.ChoiceField([method.value for method in ledger.REFUND_METHODS])


class EntryNumbers(Input):
    entries = serializers.ListField(child=IntegerField(1), min_length=1, max_length=MOST_AT_ONCE)


class BulkPayment(EntryNumbers):
    method = serializers.ChoiceField([method.value for method in ledger.BULK_METHODS])


class NewPrice(Input):
    name = serializers.CharField(max_length=60)
    amount = AmountField(min_value=ZERO)
    until = DateTimeField(default=None, allow_null=True, help_text="It applies to those who register before then.")


class PriceChoice(Input):
    price = IntegerField(1, allow_null=True, help_text="Null is the entry fee, or the early price that applies.")


class LedgerPeriod(SheetType):
    first = serializers.DateField(default=None)
    last = serializers.DateField(default=None)


class PriceSerializer(ModelOutput):
    class Meta:
        model = Price
        fields = ["id", "name", "amount", "until"]


class OwnPaymentSerializer(ModelOutput):
    class Meta:
        model = Payment
        fields = ["id", "kind", "method", "amount", "corrects", "at"]


class PaymentSerializer(OwnPaymentSerializer):
    entry = EntryName()
    by = serializers.CharField(source="actor_name")

    class Meta:
        model = Payment
        fields = [*OwnPaymentSerializer.Meta.fields, "entry", "by"]


class TotalsSerializer(Output):
    paid = TotalField(help_text="Less refunds, and without what was waived.")
    due = TotalField(help_text="From active entries.")
    to_refund = TotalField()
    waived = TotalField()


class BalanceSerializer(TotalsSerializer):
    entry = EntryName()
    currency = serializers.CharField(source="event.currency")
    price = TotalField(source="bill.amount")
    price_name = serializers.CharField(source="bill.price_name")
    lines = OwnPaymentSerializer(many=True)


class MethodTotalSerializer(Output):
    method = serializers.ChoiceField(Method.values)
    received = TotalField()
    refunded = TotalField()
    net = TotalField()


class TakingsSerializer(TotalsSerializer):
    currency = serializers.CharField()
    cash_prizes = TotalField(help_text="Handed over, and not deducted from `paid` or `methods`.")
    methods = MethodTotalSerializer(many=True)


@api.get("prices/", Audience.PUBLIC, PriceSerializer, paged=True)
def list_prices(request: EventRequest) -> QuerySet[Price]:
    """Those beside the event's `entry_fee`."""
    return request.event.prices.all()


@api.post("prices/", Permission.MANAGE_EVENT, PriceSerializer, body=NewPrice, creates=True)
def add_price(request: EventRequest) -> Price:
    return prices.add_price(request.actor, request.event, **request.data)


@api.delete("prices/<int:price>/", Permission.MANAGE_EVENT)
def remove_price(request: EventRequest, price: int) -> None:
    prices.remove_price(request.actor, get_object_or_404(request.event.prices.all(), pk=price))


@api.get(f"{ENTRY}balance/", DESK, BalanceSerializer)
def get_balance(request: EventRequest, entry: int) -> Balance:
    return balance_of(request.entry(entry))


@api.put(f"{ENTRY}price/", DESK, BalanceSerializer, body=PriceChoice)
def choose_price(request: EventRequest, entry: int) -> Balance:
    chosen = request.data["price"]
    price = get_object_or_404(request.event.prices.all(), pk=chosen) if chosen else None
    ledger.choose_price(request.actor, request.entry(entry), price)
    return get_balance(request, entry)


@api.get(f"{ENTRY}payments/", DESK, PaymentSerializer, paged=True)
def list_entry_payments(request: EventRequest, entry: int) -> QuerySet[Payment]:
    return request.entry(entry).payments.all()


@api.post(f"{ENTRY}payments/", DESK, PaymentSerializer, body=NewPayment, creates=True)
def record_payment(request: EventRequest, entry: int) -> Payment:
    """All or part of what is left to pay. More than that fails with `more_than_owed`.

    The credit of a player who is only matched by name fails with `unconfirmed`, until staff confirm who they are.
    """
    return ledger.record_payment(request.actor, request.entry(entry), **request.data)


@api.post(f"{ENTRY}refunds/", DESK, PaymentSerializer, body=NewRefund, creates=True)
def record_refund(request: EventRequest, entry: int) -> Payment:
    """The amount is positive, and its line negative. More than was paid fails with `more_than_paid`."""
    return ledger.record_refund(request.actor, request.entry(entry), **request.data)


@api.get("payments/", DESK, PaymentSerializer, paged=True)
def list_payments(request: EventRequest) -> QuerySet[Payment]:
    """The event's whole ledger, oldest first."""
    return request.event.payments.select_related("entry")


@api.post("payments/", DESK, Count, body=BulkPayment)
def settle_entries(request: EventRequest) -> dict[str, int]:
    """Record all that these entries have left to pay."""
    entries = request.entries(request.data["entries"])
    return {"count": ledger.settle_entries(request.actor, request.event, entries, request.data["method"])}


@api.post("payments/<int:line>/correct/", DESK, PaymentSerializer, creates=True)
def correct_payment(request: EventRequest, line: int) -> Payment:
    """Cancel a mistaken line with its opposite."""
    return ledger.correct_payment(request.actor, get_object_or_404(request.event.payments.all(), pk=line))


@api.delete(f"{ENTRY}paid/", DESK)
def unsettle_entry(request: EventRequest, entry: int) -> None:
    """Correct its latest payments, until something is left to pay."""
    ledger.unsettle_entry(request.actor, request.entry(entry))


@api.get("takings/", DESK, TakingsSerializer)
def get_takings(request: EventRequest) -> Takings:
    return takings_of(request.event)


@api.get("me/balance/", Audience.PLAYER, BalanceSerializer)
def get_my_balance(request: EventRequest) -> Balance:
    return balance_of(request.own_player.entry)


@api.post("me/pay-with-credit/", Audience.PLAYER, OwnPaymentSerializer, creates=True)
def pay_with_own_credit(request: EventRequest) -> Payment:
    """As much of what is due as the credit covers."""
    return ledger.pay_with_own_credit(request.actor, request.own_player)


@api.get("ledger/", Permission.EXPORT_EVENT, query=SheetType, media_types=("text/csv", XLSX))
def export_ledger(request: EventRequest) -> HttpResponse:
    """Payments, refunds and prizes, for the accountant."""
    return spreadsheet(request, event_ledger_rows(request.event), "ledger", _("Ledger"))


@organisations.get("ledger/", Permission.EXPORT_EVENT, query=LedgerPeriod, media_types=("text/csv", XLSX))
def export_organisation_ledger(request: OrganisationRequest) -> HttpResponse:
    """Of every event, from the day `first` to the day `last`."""
    rows = organisation_ledger_rows(request.organisation, request.query["first"], request.query["last"])
    return spreadsheet_response(request, rows, f"{request.organisation.slug}-ledger", _("Ledger"))
