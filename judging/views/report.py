import csv

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import get_language

from accounts.permissions import Permission
from judging.queries.penalties import rulings_of
from judging.queries.report import report_of, report_rows
from tournaments.models import Event
from tournaments.views.access import EventRequest, event_page, paged


@event_page(Permission.JUDGE)
def penalties(request: EventRequest, event: Event) -> HttpResponse:
    return render(request, "judging/penalties.html", {"page": paged(request, rulings_of(event).reverse(), 50)})


@event_page(Permission.HEAD_JUDGE)
def report(request: EventRequest, event: Event) -> HttpResponse:
    rulings = rulings_of(event)
    serious = [ruling for ruling in rulings if ruling.is_loss or ruling.deviates or ruling.penalty.appeal]
    return render(request, "judging/report.html", {"report": report_of(event), "serious": serious})


@event_page(Permission.HEAD_JUDGE)
def export(request: EventRequest, event: Event) -> HttpResponse:
    response = HttpResponse("\ufeff", content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{event.slug}-penalties.csv") or ""
    writer = csv.writer(response, delimiter=";" if get_language() == "fr" else ",")
    for row in report_rows(event):
        writer.writerow(f"'{cell}" if str(cell).startswith(("=", "+", "-", "@")) else cell for cell in row)
    return response
