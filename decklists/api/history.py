"""The decks that the caller played."""

from rest_framework import serializers

from accounts.api.requests import ApiRequest
from decklists.queries.history import DeckPlayed, decks_played
from tournaments.api.history import MatchRecord
from tournaments.api.serializers import EventName
from web.api.endpoints import Endpoints
from web.api.fields import Output
from web.pages import Audience

api = Endpoints("History", ApiRequest)


class DeckPlayedSerializer(Output):
    name = serializers.CharField()
    game = serializers.CharField(source="latest.event.game_key")
    format = serializers.CharField(source="latest.format_key")
    events = serializers.IntegerField()
    record = MatchRecord(help_text="Over the events in which it was the player's only deck.")
    last_event = EventName(source="latest.event")
    last_decklist = serializers.IntegerField(source="latest.pk")


@api.get("me/history/decks/", Audience.SIGNED_IN, DeckPlayedSerializer, paged=True)
def list_my_decks_played(request: ApiRequest) -> list[DeckPlayed]:
    """Lists of one name count as one deck. The latest played comes first."""
    return decks_played(request.actor)
