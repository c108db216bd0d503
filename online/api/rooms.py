from django.db.models import QuerySet
from rest_framework import serializers

from accounts.api.calls import Call
from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Input, Link, ModelOutput, Number, Output, Words
from accounts.links import new_token
from accounts.views.access import Audience
from online.actions import chat, check_in, judges, practice, sideboarding
from online.api.calls import PRESENT, RoomCall
from online.forms import LONGEST_LIST
from online.models import ChatMessage, Room
from online.queries.access import places_of
from online.queries.decks import read_deck
from online.queries.rooms import detailed_rooms, practice_rooms_of
from online.queries.score import tally_of

site = Endpoints("Rooms")
api = Endpoints("Rooms", RoomCall)
ANYONE = Audience.SIGNED_IN


class PlaceSerializer(Output):
    name = serializers.CharField()
    side = serializers.IntegerField()
    checked_in_at = serializers.DateTimeField(allow_null=True)
    is_absent = serializers.BooleanField()


class RoomSerializer(ModelOutput):
    url = Link(source="get_absolute_url")
    match = serializers.IntegerField(source="match_id", allow_null=True)
    game = serializers.CharField(source="game_key")
    format = serializers.CharField(source="format_key")
    places = PlaceSerializer(many=True)

    class Meta:
        model = Room
        fields = ["key", "url", "match", "board", "game", "format", "has_table", "places", "started_at", "finished_at"]


class OwnRoom(RoomSerializer):
    wins = serializers.SerializerMethodField(help_text="By side.")

    class Meta(RoomSerializer.Meta):
        fields = [*RoomSerializer.Meta.fields, "link", "wins"]

    def get_wins(self, room: Room) -> list[int]:
        return list(tally_of(room, places_of(room)).wins)


class Deck(Input):
    decklist = Words(LONGEST_LIST)


class Practice(Input):
    game = serializers.SlugField(source="game_key", max_length=30)
    format = serializers.SlugField(source="format_key", max_length=40)
    decklist = serializers.CharField(max_length=LONGEST_LIST)
    players = Number(1, 6, default=2)


class SharedLink(Input):
    link = Words()


class Remark(Input):
    text = Words()


class ChatMessageSerializer(ModelOutput):
    class Meta:
        model = ChatMessage
        fields = ["id", "role", "name", "text", "at"]


def _fresh(room: Room) -> Room:
    return detailed_rooms().get(pk=room.pk)


@site.get("practice/", ANYONE, RoomSerializer, paged=True)
def list_practice_rooms(call: Call) -> QuerySet[Room]:
    return practice_rooms_of(call.actor)


@site.post("practice/", ANYONE, OwnRoom, body=Practice, creates=True)
def open_practice(call: Call) -> Room:
    """The room's address is the invitation."""
    return _fresh(practice.open_practice(call.actor, **call.data))


@api.get("", ANYONE, OwnRoom, scopes=PRESENT)
def get_room(call: RoomCall) -> Room:
    """For its players and the event's judges."""
    call.require_presence()
    return call.room


@api.post("check-in/", ANYONE, OwnRoom, body=Deck)
def check_in_to_room(call: RoomCall) -> Room:
    """In practice, this also takes a free place. `decklist` is for those with no registered list."""
    (check_in.check_in if call.room.event else practice.join_practice)(call.actor, call.room, call.data["decklist"])
    return _fresh(call.room)


@api.put("link/", ANYONE, OwnRoom, body=SharedLink)
def share_link(call: RoomCall) -> Room:
    check_in.share_link(call.actor, call.room, call.data["link"])
    return _fresh(call.room)


@api.post("deck/", ANYONE, OwnRoom, body=Deck)
def present_deck(call: RoomCall) -> Room:
    """Be ready for the next game with this deck or, without one, with the last game's."""
    call.require_presence()
    text = call.data["decklist"]
    sideboarding.present_deck(call.actor, call.room, read_deck(call.room, text) if text else None)
    return _fresh(call.room)


@api.get("chat/", ANYONE, ChatMessageSerializer, paged=True, scopes=PRESENT)
def list_chat(call: RoomCall) -> QuerySet[ChatMessage]:
    call.require_presence()
    return call.room.chat.all()


@api.post("chat/", ANYONE, body=Remark, scopes=PRESENT)
def say(call: RoomCall) -> None:
    call.require_presence()
    chat.say(call.actor, call.room, call.data["text"], new_token())


@api.post("call-judge/", ANYONE, body=Remark)
def call_judge_to_room(call: RoomCall) -> None:
    judges.call_judge_to_room(call.actor, call.room, call.data["text"])


@api.post("play-again/", ANYONE, OwnRoom)
def play_again(call: RoomCall) -> Room:
    practice.play_again(call.actor, call.room)
    return _fresh(call.room)


@api.post("close/", ANYONE, OwnRoom)
def close_practice(call: RoomCall) -> Room:
    practice.close_practice(call.actor, call.room)
    return _fresh(call.room)
