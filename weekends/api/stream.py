"""The feature match."""

from typing import Any

from rest_framework import serializers

from accounts.permissions import Permission
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import MOST_SEATS, Clock
from tournaments.models import Player
from web.api.endpoints import Endpoints
from web.api.fields import Input, IntegerField, Output
from web.pages import Audience
from weekends.actions import stream
from weekends.api.requests import WeekendRequest
from weekends.queries.stream import shown_feature, weekend_feature

api = Endpoints("Stream", EventRequest)
of_weekend = Endpoints("Stream", WeekendRequest)


class StreamSide(Output):
    name = serializers.CharField(source="entry.label")
    wins = serializers.IntegerField(help_text="Matches won in earlier rounds, byes included.")
    losses = serializers.IntegerField()
    draws = serializers.IntegerField()
    games = serializers.IntegerField(help_text="Games won in this match.")


class FeatureMatch(Output):
    round = serializers.IntegerField(source="match.round.number")
    sides = StreamSide(many=True)
    clock = Clock(allow_null=True)
    is_over = serializers.BooleanField()


class Stream(Output):
    feature = FeatureMatch(allow_null=True, help_text="Null unless a match is featured and all its players agree.")


class FeatureScore(Input):
    wins = serializers.ListField(child=IntegerField(0, 99), max_length=MOST_SEATS, help_text="By seat.")


class StreamChoice(Input):
    agrees = serializers.BooleanField()


class StreamAgreement(Output):
    agreed_at = serializers.DateTimeField(source="stream_agreed_at", allow_null=True)


@api.get("stream/", Audience.PUBLIC, Stream)
def get_stream(request: EventRequest) -> dict[str, Any]:
    return {"feature": shown_feature(request.event)}


@of_weekend.get("stream/", Audience.PUBLIC, Stream)
def get_weekend_stream(request: WeekendRequest) -> dict[str, Any]:
    """The match last chosen in any event of the public schedule."""
    return {"feature": weekend_feature(request.weekend)}


@api.delete("stream/", Permission.RUN_ROUNDS)
def clear_feature(request: EventRequest) -> None:
    stream.clear_feature(request.actor, request.event)


@api.post("matches/<int:match>/feature/", Permission.RUN_ROUNDS)
def feature_match(request: EventRequest, match: int) -> None:
    """It takes the place of any other, and shows once all its players agree."""
    stream.feature_match(request.actor, request.match(match))


@api.put("matches/<int:match>/feature/score/", Permission.ENTER_RESULTS, body=FeatureScore)
def score_feature(request: EventRequest, match: int) -> None:
    """The games won so far. It is no result: only the stream shows it."""
    stream.score_feature(request.actor, request.match(match), request.data["wins"])


@api.put("me/stream-agreement/", Audience.PLAYER, StreamAgreement, body=StreamChoice)
def set_my_stream_agreement(request: EventRequest) -> Player:
    stream.set_stream_agreement(request.actor, request.own_player, request.data["agrees"])
    return request.own_player


@api.put("players/<int:player>/stream-agreement/", Permission.MANAGE_ENTRIES, StreamAgreement, body=StreamChoice)
def set_stream_agreement(request: EventRequest, player: int) -> Player:
    """Staff may note the agreement of a player who has no account and no phone, and anybody's refusal."""
    stream.set_stream_agreement(request.actor, found := request.player(player), request.data["agrees"])
    return found
