"""An event's remote play: its settings, and its rooms as staff see them."""

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.calls import Call
from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Input, ModelInput, Output
from accounts.permissions import Permission
from accounts.views.access import Audience
from online.actions import check_in, settings
from online.api.rooms import OwnRoom, RoomSerializer
from online.models import RemoteSettings, Room, SiteSettings
from online.queries.overview import RoomRow, overview_of
from online.queries.rooms import current_place, tables_to_watch
from online.queries.settings import settings_of, site_settings
from tournaments.api.calls import EventCall
from tournaments.queries.structure import current_round

site = Endpoints("Rooms")
api = Endpoints("Rooms", EventCall)


class RemotePlay(ModelInput):
    class Meta:
        model = RemoteSettings
        exclude = ["event"]


class TableSettings(Input):
    card_images = serializers.BooleanField()


class RoomStatus(Output):
    room = RoomSerializer()
    late = serializers.ListField(child=serializers.CharField(), help_text="Those whose no-show is proposed.")
    has_called = serializers.BooleanField()
    trouble = serializers.CharField(source="room.trouble")


class WatchedTable(Output):
    """Without the room's times, which would tell of a match's end before the delay."""

    room = serializers.CharField(source="key")
    table = serializers.IntegerField(source="match.table")
    board = serializers.IntegerField()
    players = serializers.ListField(child=serializers.CharField(), source="places.all")


class RoomNoShow(Input):
    drop = serializers.BooleanField(default=True)


@api.get("remote/", Permission.MANAGE_EVENT, RemotePlay)
def get_remote_play(call: EventCall) -> RemoteSettings:
    return settings_of(call.event)


@api.patch("remote/", Permission.MANAGE_EVENT, RemotePlay, body=RemotePlay)
def configure_remote_play(call: EventCall) -> RemoteSettings:
    return settings.configure_remote_play(call.actor, call.event, **call.data)


@api.get("rooms/", Permission.VIEW_BACKSTAGE, RoomStatus, paged=True)
def list_rooms(call: EventCall) -> list[RoomRow]:
    """Of the current round. Those that need staff come first."""
    round_ = current_round(call.event)
    return overview_of(round_, settings_of(call.event)) if round_ else []


@api.get("tables/", Audience.PUBLIC, WatchedTable, paged=True)
def list_watched_tables(call: EventCall) -> QuerySet[Room]:
    """Those of the current round, if the event allows spectators."""
    if not settings_of(call.event).spectators:
        raise Http404
    return tables_to_watch(call.event)


@api.post("rooms/<slug:room>/no-show/", Permission.ENTER_RESULTS, body=RoomNoShow)
def record_room_no_show(call: EventCall, room: str) -> None:
    check_in.record_no_show(call.actor, get_object_or_404(call.event.rooms.all(), key=room), drop=call.data["drop"])


@api.get("me/room/", Audience.PLAYER, OwnRoom)
def get_my_room(call: EventCall) -> Room:
    if place := current_place(call.own_player):
        return place.room
    raise Http404


@site.get("table-settings/", Audience.ADMINISTRATOR, TableSettings)
def get_table_settings(call: Call) -> SiteSettings:
    return site_settings()


@site.put("table-settings/", Audience.ADMINISTRATOR, TableSettings, body=TableSettings)
def set_table_settings(call: Call) -> SiteSettings:
    settings.allow_card_images(call.actor, call.data["card_images"])
    return site_settings()
