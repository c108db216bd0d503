from typing import Any

from rest_framework import serializers

from accounts.api.requests import OrganisationRequest
from accounts.permissions import Permission
from engine.imported import Source as FileKind
from engine.imported import read_standings
from engine.roster import MAX_PLAYERS
from tournaments.actions import imported as actions
from tournaments.api.events import EventSerializer
from tournaments.api.leagues import get_series
from tournaments.api.requests import EventRequest
from tournaments.api.standings import PointsField
from tournaments.models import Event
from tournaments.queries.imported import preview_rows, same_standings
from web.api.endpoints import Endpoints
from web.api.errors import looking_up
from web.api.fields import DateTimeField, Input, IntegerField, LocalisedField, Output, Source, TextField

of_organisation = Endpoints("Events played elsewhere", OrganisationRequest)
api = Endpoints("Events played elsewhere", EventRequest)


class ChosenPlayer(Input):
    row = IntegerField(1, MAX_PLAYERS, help_text="As the preview numbers it.")
    profile = IntegerField(1, allow_null=True, help_text="An id in the directory, or null for somebody new.")


class StandingsFile(Source):
    players = ChosenPlayer(many=True, required=False, help_text="Other rows land where the preview says.")


class ImportedEvent(StandingsFile):
    name = serializers.CharField(max_length=120)
    starts_at = DateTimeField()
    game = serializers.SlugField(source="game_key", max_length=30)
    format = serializers.SlugField(source="format_key", max_length=40, required=False)
    game_name = TextField(60, help_text="For the game `other`.")
    series = serializers.SlugField(max_length=60, required=False, help_text="A league that counts it.")
    is_listed = serializers.BooleanField(default=True)
    allow_duplicate = serializers.BooleanField(default=False, help_text="Add standings that were already imported.")


class ProfileName(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()


class PreviewedStanding(Output):
    row = serializers.SerializerMethodField()
    rank = serializers.IntegerField(source="placed.rank")
    player = serializers.CharField(source="placed.player")
    points = PointsField(source="placed.points", allow_null=True)
    profile = ProfileName(allow_null=True, help_text="Where the name lands by default. Null for somebody new.")
    candidates = ProfileName(many=True)

    def get_row(self, row: Any) -> int:
        return int(row.index + 1)


class StandingsPreview(Output):
    kind = serializers.ChoiceField([each.value for each in FileKind])
    standings = PreviewedStanding(many=True)
    notes = serializers.ListField(child=LocalisedField())
    already_imported = serializers.CharField(allow_null=True, help_text="The slug of an event with these standings.")


def _chosen(data: dict[str, Any]) -> actions.Chosen:
    return {each["row"] - 1: each["profile"] for each in data.pop("players", ())}


@of_organisation.post("imported-events/preview/", Permission.CREATE_EVENTS, StandingsPreview, body=Source)
def preview_standings(request: OrganisationRequest) -> dict[str, Any]:
    """Read standings and match their names to the directory. Nothing is stored."""
    standings = read_standings(request.data["source"])
    twin = same_standings(request.organisation, standings)
    return {
        "kind": standings.source,
        "standings": preview_rows(request.organisation, standings.rows),
        "notes": [note.message for note in standings.notes],
        "already_imported": twin and twin.slug,
    }


@of_organisation.post("imported-events/", Permission.CREATE_EVENTS, EventSerializer, body=ImportedEvent, creates=True)
def import_standings(request: OrganisationRequest) -> Event:
    """Add a finished event from its standings."""
    data = request.data
    standings, chosen = read_standings(data.pop("source")), _chosen(data)
    with looking_up("series"):
        league = get_series(request, data.pop("series")) if "series" in data else None
    return actions.import_standings(request.actor, request.organisation, standings, chosen, league=league, **data)


@api.put("imported-standings/", Permission.MANAGE_EVENT, EventSerializer, body=StandingsFile)
def correct_standings(request: EventRequest) -> Event:
    """Replace the standings of an event played elsewhere. A name that stays keeps its entry."""
    actions.correct_standings(
        request.actor, request.event, read_standings(request.data["source"]), _chosen(request.data)
    )
    return request.event
