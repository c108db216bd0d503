from django.db.models import QuerySet
from rest_framework import serializers

from accounts.api.calls import Call
from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Output
from accounts.views.access import Audience
from tournaments.api.shapes import EntryName, EventName
from tournaments.models import Player
from tournaments.queries.registration import history_of_player

api = Endpoints("Account")


class EventPlayed(Output):
    event = EventName()
    starts_at = serializers.DateTimeField(source="event.starts_at")
    entry = EntryName()


@api.get("me/entries/", Audience.SIGNED_IN, EventPlayed, paged=True)
def list_my_entries(call: Call) -> QuerySet[Player]:
    """Latest first. An event's `standings/?entry=` gives the rank."""
    return history_of_player(call.actor)
