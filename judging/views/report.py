from django.http import HttpResponse
from django.shortcuts import render
from django.utils.formats import get_format
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from judging.queries.penalties import rulings_of
from judging.queries.report import report_of, report_rows
from tournaments.exports.spreadsheets import write_csv, write_xlsx
from tournaments.models import Event
from tournaments.views.access import EventRequest, event_page, paged
from tournaments.views.exports import XLSX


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
    rows = report_rows(event)
    if request.GET.get("as") == "xlsx":
        extension, kind, content = "xlsx", XLSX, write_xlsx(rows, _("Penalties"))
    else:
        content = write_csv(rows, decimal_comma=get_format("DECIMAL_SEPARATOR") == ",")
        extension, kind = "csv", "text/csv; charset=utf-8"
    disposition = f'attachment; filename="{event.slug}-penalties.{extension}"'
    return HttpResponse(content, kind, headers={"Content-Disposition": disposition, "Cache-Control": "no-store"})
