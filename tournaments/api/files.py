"""Rosters, spreadsheets, printouts and whole events, in and out."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.api.requests import ApiRequest, OrganisationRequest
from accounts.permissions import Permission
from engine.pairing.tables import parse_ranges
from tournaments.actions import files, registration
from tournaments.api.events import EventSerializer
from tournaments.api.leagues import LEAGUE, get_series
from tournaments.api.requests import EventRequest
from tournaments.exports import SHEETS, calendar_file, league_rows, public_file_of, write_csv, write_xlsx
from tournaments.models import Event
from tournaments.queries.boards import parse_name_ranges
from tournaments.queries.registration import preview_roster
from tournaments.queries.stages import current_round
from tournaments.transfer.lines import MAX_BYTES
from web.api.endpoints import Endpoints, download
from web.api.errors import looking_up
from web.api.fields import Input, IntegerField, LocalisedField, Output, Source, TextField
from web.pages import Audience

api = Endpoints("Files", EventRequest)
organisations = Endpoints("Files", OrganisationRequest)
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
PRINTOUTS = ["pairings-by-name", "pairings-by-table", "result-slips", "standings", "seatings", "bracket"]


class Roster(Source):
    preview = serializers.BooleanField(default=False, help_text="Add nobody, and answer with what was read.")


class ListedPlayer(Output):
    name = serializers.CharField()
    email = serializers.CharField()
    real_name = serializers.CharField()
    answers = serializers.DictField(child=serializers.CharField(), help_text="By question's id.")


class ListedEntry(Output):
    players = ListedPlayer(many=True)
    is_known = serializers.BooleanField(help_text="It was in the event already.")


class RosterNote(Output):
    line = serializers.IntegerField(allow_null=True)
    message = LocalisedField()


class RosterRead(Output):
    added = serializers.IntegerField()
    entries = ListedEntry(many=True)
    notes = RosterNote(many=True)


class SheetType(Input):
    type = serializers.ChoiceField(["csv", "xlsx"], default="csv")


class SheetChoice(SheetType):
    sheet = serializers.ChoiceField(list(SHEETS))


class Printout(Input):
    kind = serializers.ChoiceField(PRINTOUTS)
    round = IntegerField(1, required=False, help_text="Its number. The current one by default.")
    paper = serializers.ChoiceField(["a4", "letter"], default="a4")
    names = TextField(300, help_text="Such as `A-F, G-M, N-Z`: a page each.")
    tables = TextField(help_text="Such as `1-40`.")


@api.post("roster/", Permission.MANAGE_ENTRIES, RosterRead, body=Roster)
def import_roster(request: EventRequest) -> dict[str, Any]:
    """Add those of a spreadsheet or a list of names who are not in the event yet."""
    read = preview_roster(request.event, request.data["source"])
    added = (
        []
        if request.data["preview"]
        else registration.import_roster(request.actor, request.event, request.data["source"])
    )
    return {"added": len(added), "entries": read.entries, "notes": read.notes}


@api.get("spreadsheet/", Permission.EXPORT_EVENT, query=SheetChoice, media_types=("text/csv", XLSX))
def export_spreadsheet(request: EventRequest) -> HttpResponse:
    sheet = SHEETS[request.query["sheet"]]
    return spreadsheet(request, sheet.rows_of(request.event), request.query["sheet"], str(sheet.title))


def spreadsheet(request: EventRequest, rows: Any, key: str, title: str) -> HttpResponse:
    """Of the `SheetType` that was asked for."""
    return spreadsheet_response(request, rows, f"{request.event.slug}-{key}", title)


@organisations.get(f"{LEAGUE}spreadsheet/", Permission.CREATE_EVENTS, query=SheetType, media_types=("text/csv", XLSX))
def export_series_standings(request: OrganisationRequest, league: str) -> HttpResponse:
    return spreadsheet_response(request, league_rows(get_series(request, league)), league, _("Standings"))


def spreadsheet_response(request: ApiRequest, rows: Any, stem: str, title: str) -> HttpResponse:
    name = f"{stem}.{request.query['type']}"
    if request.query["type"] == "xlsx":
        return download(write_xlsx(rows, title), XLSX, name)
    return download(write_csv(rows), "text/csv; charset=utf-8", name)


@api.get("export/", Permission.EXPORT_EVENT, media_types=("application/octet-stream",))
def export_event(request: EventRequest) -> HttpResponse:
    """The whole event, hidden lists and judges' notes included. The log says who took it."""
    return download(
        files.export_event(request.actor, request.event), "application/octet-stream", f"{request.event.slug}.ronde"
    )


@organisations.post("event-imports/", Permission.CREATE_EVENTS, EventSerializer, upload=MAX_BYTES, creates=True)
def import_event(request: OrganisationRequest) -> Event:
    """A new event, from an export."""
    return files.import_event(request.actor, request.organisation, request.content)


@api.get("public-file/", Audience.PUBLIC, media_types=("application/json",))
def get_public_file(request: EventRequest) -> HttpResponse:
    """As `ronde standings` and `ronde pair` read it."""
    return JsonResponse(public_file_of(request.event))


@api.get("calendar/", Audience.PUBLIC, media_types=("text/calendar",))
def get_calendar_file(request: EventRequest) -> HttpResponse:
    return download(calendar_file(request.event), "text/calendar; charset=utf-8", f"{request.event.slug}.ics")


@api.get("printout/", Permission.VIEW_BACKSTAGE, query=Printout, media_types=("application/pdf",))
def get_printout(request: EventRequest) -> HttpResponse:
    return download(_print(request), "application/pdf", f"{request.event.slug}-{request.query['kind']}.pdf")


def _print(request: EventRequest) -> bytes:
    # Imported here because reportlab is slow to load, and most processes never print.
    from tournaments.paper import bracket, listings, sheet

    event, asked = request.event, request.query
    size = sheet.PAGE_SIZES[asked["paper"]]
    of_event = {"standings": listings.standings, "seatings": listings.seatings, "bracket": bracket.bracket}
    if asked["kind"] in of_event:
        return of_event[asked["kind"]](event, size)
    latest = current_round(event)
    with looking_up("round"):
        round_ = get_object_or_404(event.rounds.published(), number=asked.get("round", latest and latest.number))
    if asked["kind"] == "pairings-by-name":
        return listings.pairings_by_name(round_, size, parse_name_ranges(asked["names"]))
    if asked["kind"] == "result-slips":
        return listings.result_slips(round_, size, parse_ranges(asked["tables"]))
    return listings.pairings_by_table(round_, size)
