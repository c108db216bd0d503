"""What each entry has paid, owes and is owed, and an event's takings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from payments.amounts import ZERO, total
from payments.models import Bill, Method, Payment, Price
from tournaments.models import Entry, Event

_MOST_LISTED = 500


@dataclass(frozen=True)
class Balance:
    event: Event
    entry: Entry
    bill: Bill
    """Unsaved until a payment or staff fix the price."""
    lines: Sequence[Payment]

    def by(self, *methods: str) -> Decimal:
        return total(line.amount for line in self.lines if line.method in methods)

    @property
    def settled(self) -> Decimal:
        return total(line.amount for line in self.lines)

    @property
    def waived(self) -> Decimal:
        return self.by(Method.WAIVED)

    @property
    def paid(self) -> Decimal:
        """Less what was refunded."""
        return self.settled - self.waived

    @property
    def unpaid(self) -> Decimal:
        """The rest of its price, whether or not it has a place."""
        return max(ZERO, self.bill.amount - self.settled)

    @property
    def due(self) -> Decimal:
        return self.unpaid if self.entry.is_active and self.event.status != Event.Status.CANCELLED else ZERO

    @property
    def to_refund(self) -> Decimal:
        return max(ZERO, self.paid - (ZERO if self._gets_all_back else self.bill.amount))

    @property
    def standing_lines(self) -> list[Payment]:
        """The payments and refunds that no correction cancels."""
        corrected = {line.corrects_id for line in self.lines}
        return [line for line in self.lines if line.kind != Payment.Kind.CORRECTION and line.pk not in corrected]

    @property
    def _gets_all_back(self) -> bool:
        event, entry = self.event, self.entry
        if event.status == Event.Status.CANCELLED:
            return True
        if event.refund_deadline and entry.withdrawn_at and entry.withdrawn_at > event.refund_deadline:
            return False
        return entry.status == Entry.Status.WITHDRAWN or (entry.status == Entry.Status.WAITING and event.has_started)


@dataclass(frozen=True)
class MethodTotal:
    method: Method
    received: Decimal
    refunded: Decimal

    @property
    def net(self) -> Decimal:
        return self.received - self.refunded


@dataclass(frozen=True)
class Takings:
    currency: str
    paid: Decimal
    due: Decimal
    to_refund: Decimal
    waived: Decimal
    cash_prizes: Decimal
    """Those that were handed over."""
    methods: list[MethodTotal]
    balances: list[Balance]

    @property
    def cash_left(self) -> Decimal:
        """What the event added to the till."""
        return total(each.net for each in self.methods if each.method == Method.CASH) - self.cash_prizes


def balances_of(event: Event, entries: Iterable[Entry]) -> list[Balance]:
    """In three queries, however many entries there are."""
    entries = list(entries)
    bills, payments = Bill.objects.filter(entry__event=event), Payment.objects.filter(event=event)
    if len(entries) <= _MOST_LISTED:
        bills, payments = bills.filter(entry__in=entries), payments.filter(entry__in=entries)
    fixed = {bill.entry_id: bill for bill in bills}
    lines: defaultdict[int, list[Payment]] = defaultdict(list)
    for line in payments:
        lines[line.entry_id].append(line)
    early = list(Price.objects.filter(event=event).exclude(until=None))
    return [
        Balance(event, entry, fixed.get(entry.pk) or _usual_bill(event, entry, early), lines[entry.pk])
        for entry in entries
    ]


def balance_of(entry: Entry) -> Balance:
    return balances_of(entry.event, [entry])[0]


def takings_of(event: Event) -> Takings:
    balances = balances_of(event, event.entries.all())
    lines = [line for balance in balances for line in balance.standing_lines]
    methods = [
        MethodTotal(method, total(each for each in amounts if each > 0), total(-each for each in amounts if each < 0))
        for method in Method
        if method != Method.WAIVED and (amounts := [line.amount for line in lines if line.method == method])
    ]
    return Takings(
        currency=event.currency,
        paid=total(each.paid for each in balances),
        due=total(each.due for each in balances),
        to_refund=total(each.to_refund for each in balances),
        waived=total(each.waived for each in balances),
        cash_prizes=total(event.payouts.values_list("cash", flat=True)),
        methods=methods,
        balances=balances,
    )


def _usual_bill(event: Event, entry: Entry, early: Sequence[Price]) -> Bill:
    """The entry fee, or the cheapest early price that the entry registered in time for."""
    fee = event.entry_fee or ZERO
    for price in early:
        if price.until and entry.registered_at < price.until and price.amount < fee:
            return Bill(entry_id=entry.pk, price_name=price.name, amount=price.amount)
    return Bill(entry_id=entry.pk, amount=fee)
