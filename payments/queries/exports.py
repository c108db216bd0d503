"""The ledgers as one sheet, for the accountant."""

from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import TypeVar

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import Organisation
from payments.models import CreditLine, Line, Method, Payment, Payout
from tournaments.actions.files import IMPORTED
from tournaments.exports import Cell, Rows
from tournaments.models import Event

_Dated = tuple[datetime, list[Cell]]
_Line = TypeVar("_Line", Payment, Payout)


def event_ledger_rows(event: Event) -> Rows:
    return _sheet(_event_lines(Q(event=event)))


def organisation_ledger_rows(organisation: Organisation, first: date | None = None, last: date | None = None) -> Rows:
    """Of all its events, with the credit that staff changed by hand. A line's day is that of its event's zone."""
    lines = _event_lines(Q(event__organisation=organisation))
    adjustments = CreditLine.objects.filter(customer__organisation=organisation, reason=CreditLine.Reason.ADJUSTMENT)
    for line in adjustments.select_related("customer__profile"):
        at = line.at.astimezone(Event(time_zone=organisation.time_zone or "UTC").zone)
        # As for a prize, credit that is given counts against the organisation.
        what: list[Cell] = [_("Adjustment"), str(Method.CREDIT.label), -line.amount, line.customer.currency]
        lines.append((at, ["", line.customer.name, *what, line.actor_name, line.note]))
    return _sheet([line for line in lines if (first or date.min) <= line[0].date() <= (last or date.max)])


def _event_lines(of: Q) -> list[_Dated]:
    lines = [
        _dated(line, line.event, line.entry.label, line.get_kind_display(), Method(line.method), line.amount)
        for line in _once_each(Payment.objects.filter(of))
    ]
    for payout in _once_each(Payout.objects.filter(of)):
        lines += [
            _dated(payout, payout.event, payout.entry.label, _("Prize"), method, -amount)
            for method, amount in ((Method.CASH, payout.cash), (Method.CREDIT, payout.credit))
            if amount
        ]
    return lines


def _once_each(lines: QuerySet[_Line]) -> Iterator[_Line]:
    """An event that went to a laptop comes back beside its original, with a copy of the lines that it left with."""
    imported = set(
        Event.objects.filter(pk__in=lines.values("event"), log__change=IMPORTED.code).values_list("pk", flat=True)
    )
    first_event: dict[object, int] = {}
    for line in lines.select_related("event", "entry"):
        same = line.at, line.entry.number
        if first_event.setdefault(same, line.event_id) == line.event_id or line.event_id not in imported:
            yield line


def _dated(line: Line, event: Event, name: str, kind: str, method: Method, amount: Decimal) -> _Dated:
    """What is waived is no money, so it stays out of the column that adds up."""
    counted, note = (None, str(amount)) if method == Method.WAIVED else (amount, "")
    cells: list[Cell] = [event.name, name, kind, str(method.label), counted, event.currency, line.actor_name, note]
    return line.at.astimezone(event.zone), cells


def _sheet(lines: list[_Dated]) -> Rows:
    headings = [_("Date"), _("Event"), _("Name"), _("Operation"), _("Payment method"), _("Amount"), _("Currency")]
    rows: list[list[Cell]] = [[*headings, _("Recorded by"), _("Note")]]
    return rows + [[f"{at:%Y-%m-%d %H:%M}", *cells] for at, cells in sorted(lines, key=lambda line: line[0])]
