"""An organisation's customers and their credit, and its export for the accountant."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.models import Organisation
from accounts.permissions import Permission, permissions_of
from accounts.views.access import organisation_page, signed_in
from payments.actions import credit
from payments.forms import AdjustmentForm, CustomerForm, PeriodForm, cleaned
from payments.models import Customer
from payments.queries.credit import find_customers, usual_currency
from payments.queries.exports import organisation_ledger_rows
from tournaments.views.files import spreadsheet_response
from web.pages import POST, paged, posted_number
from web.text import one_line


@organisation_page(Permission.MANAGE_ENTRIES)
def customers(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    found = find_customers(organisation, one_line(request.GET.get("q", "")[:100]))
    context = {"page": paged(request, found), "form": CustomerForm(), "period": PeriodForm()}
    return render(request, "payments/customers.html", context | _frame(request, organisation))


@organisation_page(Permission.MANAGE_EVENT, POST)
def add_customer(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    name = cleaned(CustomerForm(request.POST))["name"]
    added = credit.add_customer(signed_in(request), organisation, name, usual_currency(organisation))
    return redirect("payments:customer", organisation.slug, added.pk)


@organisation_page(Permission.MANAGE_EVENT, POST)
def open_credit(request: HttpRequest, organisation: Organisation, profile: int) -> HttpResponse:
    found = get_object_or_404(organisation.profiles.current(), pk=profile)
    opened = credit.open_credit(signed_in(request), found, usual_currency(organisation))
    return redirect("payments:customer", organisation.slug, opened.pk)


@organisation_page(Permission.MANAGE_ENTRIES)
@never_cache
def customer_ledger(request: HttpRequest, organisation: Organisation, customer: int) -> HttpResponse:
    found = _customer(organisation, customer)
    lines = paged(request, found.lines.reverse())
    context = {
        "customer": found,
        "page": lines,
        "form": AdjustmentForm(initial={"seen_lines": lines.paginator.count}),
        "others": find_customers(organisation).filter(currency=found.currency).exclude(pk=found.pk),
    }
    return render(request, "payments/customer.html", context | _frame(request, organisation))


@organisation_page(Permission.MANAGE_EVENT, POST)
def adjust(request: HttpRequest, organisation: Organisation, customer: int) -> HttpResponse:
    found, given = _customer(organisation, customer), cleaned(AdjustmentForm(request.POST))
    given["amount"] *= -1 if "take" in request.POST else 1
    credit.adjust_credit(signed_in(request), found, **given)
    messages.success(request, _("Saved."))
    return redirect("payments:customer", organisation.slug, customer)


@organisation_page(Permission.MANAGE_EVENT, POST)
def merge(request: HttpRequest, organisation: Organisation, customer: int) -> HttpResponse:
    source, target = _customer(organisation, customer), _customer(organisation, posted_number(request, "into"))
    credit.merge_customers(signed_in(request), source, target)
    return redirect("payments:customer", organisation.slug, target.pk)


@organisation_page(Permission.EXPORT_EVENT)
def export(request: HttpRequest, organisation: Organisation, extension: str) -> HttpResponse:
    rows = organisation_ledger_rows(organisation, **cleaned(PeriodForm(request.GET)))
    return spreadsheet_response(rows, _("Ledger"), f"{organisation.slug}-ledger", extension)


def _customer(organisation: Organisation, pk: int) -> Customer:
    return get_object_or_404(organisation.customers.all(), pk=pk)


def _frame(request: HttpRequest, organisation: Organisation) -> dict[str, object]:
    return {"organisation": organisation, "can": dict.fromkeys(permissions_of(request.user, organisation), True)}
