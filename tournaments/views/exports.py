from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.formats import get_format
from django.utils.translation import gettext as _

from accounts.models import Organisation
from accounts.permissions import Permission
from accounts.queries import organisations_where
from accounts.views.access import FORM, POST, Audience, organisation_page, page, refusals_on, signed_in, submitted
from tournaments.actions.event_file import export_event, import_event
from tournaments.exports.calendar_file import calendar_file
from tournaments.exports.public_file import public_file_of
from tournaments.exports.sheets import SHEETS, series_rows
from tournaments.exports.spreadsheets import Rows, write_csv, write_xlsx
from tournaments.forms.events import EventFileForm
from tournaments.models import Event
from tournaments.transfer.lines import MAX_BYTES
from tournaments.views.access import EventRequest, event_page

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@event_page(Permission.EXPORT_EVENT)
def menu(request: EventRequest, event: Event) -> HttpResponse:
    return render(request, "tournaments/settings/exports.html", {"sheets": SHEETS})


@event_page(Permission.EXPORT_EVENT)
def spreadsheet(request: EventRequest, event: Event, sheet: str, extension: str) -> HttpResponse:
    if sheet not in SHEETS:
        raise Http404
    return _spreadsheet(SHEETS[sheet].rows_of(event), str(SHEETS[sheet].title), f"{event.slug}-{sheet}", extension)


@organisation_page(Permission.CREATE_EVENTS)
def series_spreadsheet(request: HttpRequest, organisation: Organisation, series: str, extension: str) -> HttpResponse:
    found = get_object_or_404(organisation.series.all(), slug=series)
    return _spreadsheet(series_rows(found), _("Standings"), found.slug, extension)


@event_page(Permission.EXPORT_EVENT, POST)
def whole_event(request: EventRequest, event: Event) -> HttpResponse:
    name = f"{event.slug}-{timezone.localtime():%Y%m%d-%H%M}.ronde"
    return _download(export_event(signed_in(request), event), "application/octet-stream", name)


@page(Audience.ACCOUNT, FORM)
def bring_in(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    organisations = organisations_where(user, Permission.CREATE_EVENTS)
    if not organisations:
        return redirect("tournaments:create")
    form = EventFileForm(submitted(request), request.FILES or None, organisations)
    if form.is_valid():
        with refusals_on(form):
            event = import_event(user, form.cleaned_data["organisation"], form.cleaned_data["file"].read(MAX_BYTES + 1))
            messages.success(request, _("The event is imported. Players get in by their private links, at the desk."))
            return redirect("tournaments:control", event.slug)
    return render(request, "tournaments/import.html", {"form": form})


@event_page(Audience.PUBLIC)
def public_file(request: EventRequest, event: Event) -> HttpResponse:
    return JsonResponse(public_file_of(event), json_dumps_params={"ensure_ascii": False})


@event_page(Audience.PUBLIC)
def calendar(request: EventRequest, event: Event) -> HttpResponse:
    return _download(calendar_file(event), "text/calendar; charset=utf-8", f"{event.slug}.ics")


def _spreadsheet(rows: Rows, title: str, name: str, extension: str) -> HttpResponse:
    if extension == "xlsx":
        return _download(write_xlsx(rows, title), XLSX, f"{name}.xlsx")
    if extension != "csv":
        raise Http404
    content = write_csv(rows, decimal_comma=get_format("DECIMAL_SEPARATOR") == ",")
    return _download(content, "text/csv; charset=utf-8", f"{name}.csv")


def _download(content: bytes, kind: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return HttpResponse(content, content_type=kind, headers=headers)
