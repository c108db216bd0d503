"""Standings, the sums behind their tiebreakers, and the bracket."""

from typing import Any

from django.http import Http404
from rest_framework import serializers

from engine.folding import fold
from engine.standings.ranking import Explanation, explain_tiebreakers
from engine.standings.scoring import plain_number
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import EntryName
from tournaments.models import Entry, Event
from tournaments.queries.brackets import drawn_bracket
from tournaments.queries.stages import current_stage
from tournaments.queries.standings import Row, final_standings, standings_of
from web.api.endpoints import Endpoints
from web.api.errors import UnknownValueError
from web.api.fields import IntegerField, LocalisedField, Output, Search
from web.pages import Audience

api = Endpoints("Standings", EventRequest)


class PointsField(serializers.FloatField):
    """A number that is written without decimals when it has none."""

    def to_representation(self, value: Any) -> Any:
        return plain_number(value)


class Standing(Output):
    rank = serializers.IntegerField()
    entry = EntryName()
    status = serializers.ChoiceField(Entry.Status.values, source="entry.status")
    points = PointsField(source="standing.points", help_text="Whole, except in an imported event.")
    adjustment = serializers.IntegerField(source="standing.adjustment", help_text="The part that staff gave or took.")
    wins = serializers.IntegerField(source="standing.wins")
    losses = serializers.IntegerField(source="standing.losses")
    draws = serializers.IntegerField(source="standing.draws")
    tiebreakers = serializers.DictField(child=serializers.FloatField(), source="standing.tiebreakers")


class StandingFilter(Search):
    entry = IntegerField(1, required=False)
    after_round = IntegerField(1, required=False, help_text="By default the last complete round, or the final order.")


class Term(Output):
    entry = serializers.IntegerField(allow_null=True)
    earned = serializers.IntegerField()
    possible = serializers.IntegerField()
    value = serializers.FloatField()
    floored = serializers.BooleanField()


class Tiebreaker(Output):
    name = LocalisedField(source="tiebreaker.long")
    value = serializers.FloatField()
    terms = Term(many=True)


class BracketSeat(Output):
    entry = EntryName(allow_null=True)
    seed = serializers.IntegerField(allow_null=True)
    won = serializers.BooleanField()
    games = serializers.IntegerField(allow_null=True)


class BracketMatch(Output):
    seats = BracketSeat(many=True)


class BracketRound(Output):
    title = serializers.CharField()
    matches = BracketMatch(many=True)


class BracketSide(Output):
    title = serializers.CharField()
    rounds = BracketRound(many=True, source="columns")


class Bracket(Output):
    sides = BracketSide(many=True)


@api.get("standings/", Audience.PUBLIC, Standing, query=StandingFilter, paged=True)
def list_standings(request: EventRequest) -> list[Row]:
    event, after = request.event, request.query.get("after_round")
    if after and after > standings_of(event).after_round:
        raise UnknownValueError("after_round")
    is_final = not after and event.status == Event.Status.FINISHED
    words = fold(request.query["q"])
    rows = (final_standings(event) if is_final else standings_of(event, after)).rows
    number = request.query.get("entry")
    return [row for row in rows if words in row.entry.folded_name and number in (None, row.entry.number)]


@api.get("entries/<int:entry>/tiebreakers/", Audience.PUBLIC, Tiebreaker, paged=True)
def list_tiebreakers(request: EventRequest, entry: int) -> list[Explanation]:
    """Each is the mean of its terms, or their sum for head-to-head."""
    for row in standings_of(request.event).rows:
        if row.entry.number == entry:
            return explain_tiebreakers(row.entry.key, row.played, row.scoring, row.standing.tied_meetings)
    raise Http404


@api.get("bracket/", Audience.PUBLIC, Bracket)
def get_bracket(request: EventRequest) -> dict[str, Any]:
    # Before round 1 is published, the order drawn for a bracket is only the staff's draft.
    return {"sides": drawn_bracket(current_stage(request.event)) if request.event.has_started else []}
