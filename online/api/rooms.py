"""Match rooms and practice rooms."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.requests import ApiRequest
from accounts.links import new_token
from accounts.models import TokenScope
from accounts.permissions import Permission, may
from online.actions import check_in, practice, sideboarding
from online.forms import LONGEST_LIST
from online.models import ChatMessage, Room
from online.queries.access import find_place, places_of
from online.queries.decks import read_deck
from online.queries.games import tally_of
from online.queries.rooms import detailed_rooms, practice_rooms_of
from web.api.endpoints import Endpoints
from web.api.fields import Input, IntegerField, LinkField, ModelOutput, Output, TextField
from web.pages import Audience

PRESENT = (TokenScope.PLAY, TokenScope.JUDGING)
"""The scopes of an endpoint that calls `require_presence`."""


class RoomRequest(ApiRequest):
    prefix = "rooms/<slug:room>/"
    room: Room

    def open(self, parameters: dict[str, Any]) -> None:
        self.room = get_object_or_404(detailed_rooms(), key=parameters.pop("room"))

    def require_presence(self) -> None:
        """A player of the room, or a judge of its event."""
        if find_place(self.room, self.actor):
            is_present = self.has_scope(TokenScope.PLAY)
        else:
            is_present = self.room.event is not None and may(self.actor, Permission.JUDGE, self.room.event)
        if not is_present:
            raise PermissionDenied


site = Endpoints("Rooms", ApiRequest)
api = Endpoints("Rooms", RoomRequest)


class PlaceSerializer(Output):
    name = serializers.CharField()
    side = serializers.IntegerField()
    checked_in_at = serializers.DateTimeField(allow_null=True)
    is_bot = serializers.BooleanField()
    is_absent = serializers.BooleanField()


class RoomSerializer(ModelOutput):
    url = LinkField(source="get_absolute_url")
    match = serializers.IntegerField(source="match_id", allow_null=True)
    game = serializers.CharField(source="game_key")
    format = serializers.CharField(source="format_key")
    places = PlaceSerializer(many=True)

    class Meta:
        model = Room
        fields = [
            "key",
            "url",
            "match",
            "board",
            "game",
            "format",
            "has_table",
            "refereed",
            "places",
            "started_at",
            "finished_at",
        ]


class OwnRoom(RoomSerializer):
    wins = serializers.SerializerMethodField(help_text="By side.")

    class Meta(RoomSerializer.Meta):
        fields = [*RoomSerializer.Meta.fields, "link", "wins"]

    def get_wins(self, room: Room) -> list[int]:
        return list(tally_of(room, places_of(room)).wins)


class Deck(Input):
    decklist = TextField(LONGEST_LIST)


class Practice(Input):
    game = serializers.SlugField(source="game_key", max_length=30)
    format = serializers.SlugField(source="format_key", max_length=40)
    decklist = serializers.CharField(max_length=LONGEST_LIST)
    players = IntegerField(1, 6, default=2)
    refereed = serializers.BooleanField(default=True, help_text="False chooses the manual table.")
    bot = serializers.BooleanField(default=False, help_text="The bot takes the other place.")
    bot_decklist = TextField(LONGEST_LIST)


class SharedLink(Input):
    link = TextField()


class Remark(Input):
    text = TextField()


class ChatMessageSerializer(ModelOutput):
    class Meta:
        model = ChatMessage
        fields = ["id", "role", "name", "text", "at"]


def _fresh(room: Room) -> Room:
    return detailed_rooms().get(pk=room.pk)


@site.get("practice/", Audience.SIGNED_IN, RoomSerializer, paged=True)
def list_practice_rooms(request: ApiRequest) -> QuerySet[Room]:
    return practice_rooms_of(request.actor)


@site.post("practice/", Audience.SIGNED_IN, OwnRoom, body=Practice, creates=True)
def open_practice(request: ApiRequest) -> Room:
    """The room's address is the invitation."""
    return _fresh(practice.open_practice(request.actor, **request.data))


@api.get("", Audience.SIGNED_IN, OwnRoom, scopes=PRESENT)
def get_room(request: RoomRequest) -> Room:
    """For its players and the event's judges."""
    request.require_presence()
    return request.room


@api.post("check-in/", Audience.SIGNED_IN, OwnRoom, body=Deck)
def check_in_to_room(request: RoomRequest) -> Room:
    """In practice, this also takes a free place. `decklist` is for those with no registered list."""
    (check_in.check_in if request.room.event else practice.join_practice)(
        request.actor, request.room, request.data["decklist"]
    )
    return _fresh(request.room)


@api.put("link/", Audience.SIGNED_IN, OwnRoom, body=SharedLink)
def share_link(request: RoomRequest) -> Room:
    check_in.share_link(request.actor, request.room, request.data["link"])
    return _fresh(request.room)


@api.post("deck/", Audience.SIGNED_IN, OwnRoom, body=Deck)
def present_deck(request: RoomRequest) -> Room:
    """Be ready for the next game with this deck or, without one, with the last game's."""
    request.require_presence()
    text = request.data["decklist"]
    sideboarding.present_deck(request.actor, request.room, read_deck(request.room, text) if text else None)
    return _fresh(request.room)


@api.post("concede/", Audience.SIGNED_IN, OwnRoom)
def concede_match(request: RoomRequest) -> Room:
    """Between two games. During one, play the action `concede` first."""
    request.require_presence()
    sideboarding.concede_match(request.actor, request.room)
    return _fresh(request.room)


@api.get("chat/", Audience.SIGNED_IN, ChatMessageSerializer, paged=True, scopes=PRESENT)
def list_chat(request: RoomRequest) -> QuerySet[ChatMessage]:
    request.require_presence()
    return request.room.chat.all()


@api.post("chat/", Audience.SIGNED_IN, body=Remark, scopes=PRESENT)
def say(request: RoomRequest) -> None:
    request.require_presence()
    check_in.say(request.actor, request.room, request.data["text"], new_token())


@api.post("call-judge/", Audience.SIGNED_IN, body=Remark)
def call_judge_to_room(request: RoomRequest) -> None:
    check_in.call_judge_to_room(request.actor, request.room, request.data["text"])


@api.post("play-again/", Audience.SIGNED_IN, OwnRoom)
def play_again(request: RoomRequest) -> Room:
    practice.play_again(request.actor, request.room)
    return _fresh(request.room)


@api.post("close/", Audience.SIGNED_IN, OwnRoom)
def close_practice(request: RoomRequest) -> Room:
    practice.close_practice(request.actor, request.room)
    return _fresh(request.room)
