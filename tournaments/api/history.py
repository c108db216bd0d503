"""The caller's own history."""

from django.db.models import QuerySet
from rest_framework import serializers

from accounts.api.requests import ApiRequest
from tournaments.api.serializers import EntryName, EventName
from tournaments.models import Player
from tournaments.queries import history
from web.api.endpoints import Endpoints
from web.api.fields import LocalisedField, Output
from web.pages import Audience

api = Endpoints("History", ApiRequest)


class PagedHistory:
    """Ranks only the events of the page that is asked for."""

    def __init__(self, players: QuerySet[Player]) -> None:
        self.players = players

    def __len__(self) -> int:
        return self.players.count()

    def __getitem__(self, part: slice) -> list[history.HistoryLine]:
        return history.history_lines(history.with_field_size(self.players)[part])


class MatchRecord(Output):
    wins = serializers.IntegerField()
    losses = serializers.IntegerField()
    draws = serializers.IntegerField()


class HistoryLineSerializer(Output):
    event = EventName(source="player.event")
    starts_at = serializers.DateTimeField(source="player.event.starts_at")
    is_imported = serializers.BooleanField(source="player.event.is_imported", help_text="It was played elsewhere.")
    entry = EntryName(source="player.entry")
    rank = serializers.IntegerField(allow_null=True)
    ranked = serializers.IntegerField(source="field", help_text="How many entries were ranked.")
    record = MatchRecord(allow_null=True, help_text="As the standings give it.")


class GameTotal(Output):
    game = serializers.CharField()
    name = LocalisedField()
    events = serializers.IntegerField()
    imported = serializers.IntegerField(help_text="How many of them were played elsewhere.")
    titles = serializers.IntegerField()
    best_rank = serializers.IntegerField(allow_null=True)
    record = MatchRecord(help_text="With top cuts, without byes.")
    win_rate = serializers.FloatField(allow_null=True, help_text="In percent. Null where the publisher allows none.")


class OpponentSerializer(Output):
    name = serializers.CharField()
    organisation = serializers.CharField()
    last_met = serializers.DateField()
    record = MatchRecord()


@api.get("me/history/", Audience.SIGNED_IN, HistoryLineSerializer, paged=True)
def list_my_history(request: ApiRequest) -> PagedHistory:
    """Latest first."""
    return PagedHistory(history.history_of_player(request.actor))


@api.get("me/history/totals/", Audience.SIGNED_IN, GameTotal, paged=True)
def list_my_totals(request: ApiRequest) -> list[history.Total]:
    """Finished events, by game."""
    return history.totals_of(history.history_of_player(request.actor))


@api.get("me/history/opponents/", Audience.SIGNED_IN, OpponentSerializer, paged=True)
def list_my_opponents(request: ApiRequest) -> list[history.Opponent]:
    """Head-to-head records, the most met first."""
    return history.head_to_head(history.history_of_player(request.actor))
