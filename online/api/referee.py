"""“What happens if?” and Uniques, for programs. docs/reference/positions.md describes positions."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import get_language
from rest_framework import serializers

from accounts.api.requests import ApiRequest
from accounts.models import TokenScope
from accounts.permissions import Permission
from engine.games import get_game
from engine.table.faces import Json
from online.actions import uniques, what_if
from online.api.rooms import RoomRequest
from online.models import EnteredUnique
from online.queries.access import find_place
from online.queries.referee import Coverage, coverage_at
from tournaments.api.requests import EventRequest
from web.api.endpoints import Endpoints
from web.api.fields import Input, IntegerField, LocalisedField, ModelOutput, Output
from web.pages import Audience

site = Endpoints("Referee", ApiRequest)
api = Endpoints("Referee", EventRequest)
rooms = Endpoints("Referee", RoomRequest)


class Position(Input):
    position = serializers.DictField()


class Explored(Output):
    outcomes = serializers.ListField(child=serializers.DictField())
    refused = serializers.DictField(allow_null=True, help_text="`move`, `rule` and `message`, if no branch is left.")
    complete = serializers.BooleanField()


class PositionStep(Input):
    step = IntegerField(required=False, help_text="The number of moves played. By default, all.")


class UnplayedCard(Output):
    card = serializers.CharField(source="identifier")
    name = LocalisedField()
    why = LocalisedField()


class ListCoverage(Output):
    unplayed = UnplayedCard(source="gaps", many=True, help_text="Any of these sends the match to the manual table.")


class UniqueDetails(Input):
    reference = serializers.SlugField(max_length=60)
    details = serializers.DictField(help_text="The card’s text and numbers.")


class PracticeUnique(UniqueDetails):
    game = serializers.SlugField(max_length=30)


class UniqueRuling(Input):
    confirm = serializers.BooleanField(help_text="False rejects the entry, and its player may enter it again.")


class EnteredUniqueSerializer(ModelOutput):
    player = serializers.IntegerField(source="player_id", allow_null=True)

    class Meta:
        model = EnteredUnique
        fields = ["id", "player", "reference", "name", "details", "is_confirmed"]


@api.post("what-if/", Permission.JUDGE, Explored, body=Position)
def explore_position(request: EventRequest) -> Json:
    """Every way in which the position's moves can end, in the event's game. It changes nothing."""
    return what_if.explore_position(request.actor, request.event, request.data["position"]).to_json(
        get_language() or "en"
    )


@rooms.get(
    "games/<int:game_number>/position/", Audience.SIGNED_IN, Position, query=PositionStep, scopes=(TokenScope.JUDGING,)
)
def take_position(request: RoomRequest, game_number: int) -> Json:
    """For judges: a step of a refereed game, with its hidden cards. It is logged as a replay is."""
    request.require_presence()
    game = get_object_or_404(request.room.games.defer("setup"), number=game_number)
    return {"position": what_if.position_in_game(request.actor, game, request.query.get("step")).position}


@rooms.get("coverage/", Audience.SIGNED_IN, ListCoverage)
def get_my_coverage(request: RoomRequest) -> Coverage | Json:
    """The cards of the caller's own list that the referee does not play. None if the room is not refereed."""
    request.require_presence()
    place = find_place(request.room, request.actor)
    return (place and coverage_at(place)) or {"gaps": []}


@api.post("me/uniques/", Audience.PLAYER, EnteredUniqueSerializer, body=UniqueDetails, creates=True)
def enter_unique(request: EventRequest) -> EnteredUnique:
    """For a Unique of the caller's list. It counts once staff confirm it."""
    return uniques.enter_unique(request.actor, request.event, **request.data)


@api.get("uniques/", Permission.VIEW_LISTS, EnteredUniqueSerializer, paged=True)
def list_entered_uniques(request: EventRequest) -> QuerySet[EnteredUnique]:
    return request.event.entered_uniques.all()


@api.post("uniques/<int:unique>/ruling/", Permission.MANAGE_LISTS, body=UniqueRuling)
def rule_on_unique(request: EventRequest, unique: int) -> None:
    uniques.rule_on_unique(request.actor, request.event, unique, confirm=request.data["confirm"])


@site.post("practice/uniques/", Audience.SIGNED_IN, EnteredUniqueSerializer, body=PracticeUnique, creates=True)
def enter_practice_unique(request: ApiRequest) -> EnteredUnique:
    """It serves only the caller's own practice tables."""
    data = request.data
    return uniques.enter_practice_unique(request.actor, get_game(data["game"]), data["reference"], data["details"])
