from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.formats import get_format

from accounts.permissions import Permission
from accounts.views.access import Audience
from tournaments.calendar_file import calendar_file
from tournaments.models import Event
from tournaments.queries.public_file import public_file_of
from tournaments.queries.sheets import SHEETS
from tournaments.spreadsheets import write_csv, write_xlsx
from tournaments.views.access import EventRequest, event_page

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@event_page(Permission.EXPORT_EVENT)
def menu(request: EventRequest, event: Event) -> HttpResponse:
    return render(request, "tournaments/settings/exports.html", {"sheets": SHEETS})


@event_page(Permission.EXPORT_EVENT)
def spreadsheet(request: EventRequest, event: Event, sheet: str, extension: str) -> HttpResponse:
    if sheet not in SHEETS or extension not in ("csv", "xlsx"):
        raise Http404
    rows, name = SHEETS[sheet].rows_of(event), f"{event.slug}-{sheet}.{extension}"
    if extension == "xlsx":
        return _download(write_xlsx(rows, str(SHEETS[sheet].title)), XLSX, name)
    content = write_csv(rows, decimal_comma=get_format("DECIMAL_SEPARATOR") == ",")
    return _download(content, "text/csv; charset=utf-8", name)


@event_page(Audience.PUBLIC)
def public_file(request: EventRequest, event: Event) -> HttpResponse:
    return JsonResponse(public_file_of(event), json_dumps_params={"ensure_ascii": False})


@event_page(Audience.PUBLIC)
def calendar(request: EventRequest, event: Event) -> HttpResponse:
    return _download(calendar_file(event), "text/calendar; charset=utf-8", f"{event.slug}.ics")


def _download(content: bytes, kind: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return HttpResponse(content, content_type=kind, headers=headers)
