from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Input, ModelOutput, Number, Output, Reason, Search
from accounts.permissions import Permission
from accounts.views.access import Audience
from engine.folding import fold
from tournaments.actions import clock, hall, no_shows, results, teams
from tournaments.api.calls import EventCall
from tournaments.api.shapes import (
    MOST_SEATS,
    EntryName,
    GivenScore,
    MatchSerializer,
    ScoreSerializer,
    score_given,
)
from tournaments.models import Match, NoShow, Result, Round, Seat
from tournaments.models.match import MatchQuerySet
from tournaments.queries.teams import seat_duels, seat_results_version
from tournaments.scores import ScoreKind

api = Endpoints("Matches", EventCall)
ENTER = Permission.ENTER_RESULTS
MATCH = "matches/<int:match>/"


class TableFilter(Search):
    table = Number(1, required=False)
    entry = Number(1, required=False)
    outstanding = serializers.BooleanField(default=False, help_text="Only those without a result.")


class MatchFilter(TableFilter):
    round = Number(1, required=False, help_text="Its number.")


class Correction(Reason):
    seen_version = Number(default=None, allow_null=True, help_text="Refuse if the match's `version` is another by now.")


class StaffResult(GivenScore, Correction):
    pass


class ResultVersion(ScoreSerializer):
    version = serializers.IntegerField()
    is_current = serializers.BooleanField()
    kind = serializers.ChoiceField(ScoreKind.values)
    entered_by = serializers.CharField(allow_null=True)
    entered_at = serializers.DateTimeField()
    reason = serializers.CharField()


class Extension(Reason):
    minutes = Number(-9999, 9999, help_text="Added to the table's extension; negative takes some back.")


class Destination(Input):
    table = Number(1)


class Absence(Input):
    entries = serializers.ListField(child=Number(1), min_length=1, max_length=MOST_SEATS)
    drop = serializers.BooleanField(default=True)


class NoShowSerializer(ModelOutput):
    round = serializers.IntegerField(source="round.number")
    entry = EntryName()

    class Meta:
        model = NoShow
        fields = ["id", "round", "table", "entry"]


class Duel(Output):
    position = serializers.IntegerField()
    players = serializers.ListField(child=serializers.CharField())
    score = ScoreSerializer(allow_null=True)


class Duels(Output):
    version = serializers.IntegerField()
    duels = Duel(many=True)


class DuelScore(Input):
    position = Number(0, 4)
    score = GivenScore(allow_null=True)


class DuelScores(Correction):
    duels = DuelScore(many=True, min_length=1, max_length=5)  # type: ignore[call-arg]

    def validate_duels(self, duels: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if len({duel["position"] for duel in duels}) < len(duels):
            raise serializers.ValidationError(_("A position is given twice."))
        return duels


def _filtered(call: EventCall, matches: MatchQuerySet) -> MatchQuerySet:
    asked = call.query
    if words := fold(asked["q"]):
        named = Seat.objects.filter(entry__event=call.event, entry__folded_name__contains=words)
        matches = matches.filter(pk__in=named.values("match"))
    columns = {"round": "round__number", "table": "table", "entry": "seats__entry__number"}
    matches = matches.filter(**{column: asked[name] for name, column in columns.items() if name in asked})
    return matches.outstanding() if asked["outstanding"] else matches


@api.get("matches/", Audience.PUBLIC, MatchSerializer, query=MatchFilter, paged=True)
def list_matches(call: EventCall) -> QuerySet[Match]:
    """Of the published rounds, by round and table."""
    published = call.matches().filter(round__status=Round.Status.PUBLISHED)
    return _filtered(call, published).order_by("round__number", *(Match._meta.ordering or ()))


@api.get("rounds/<int:round_id>/matches/", Audience.PUBLIC, MatchSerializer, query=TableFilter, paged=True)
def list_pairings(call: EventCall, round_id: int) -> QuerySet[Match]:
    return _filtered(call, call.matches().filter(round=call.round(round_id)))


@api.get(MATCH, Audience.PUBLIC, MatchSerializer)
def get_match(call: EventCall, match: int) -> Match:
    return call.match(match)


@api.put(f"{MATCH}result/", ENTER, MatchSerializer, body=StaffResult)
def enter_result(call: EventCall, match: int) -> Match:
    """Correcting an earlier round needs a reason and the `rounds` scope too."""
    played, data = call.match(match), call.data
    score = score_given(data, played, len(played.entries))
    results.enter_result(call.actor, played, score, seen_version=data["seen_version"], reason=data["reason"])
    return call.match(match)


@api.post(f"{MATCH}result/clear/", ENTER, MatchSerializer, body=Correction)
def clear_result(call: EventCall, match: int) -> Match:
    results.clear_result(call.actor, call.match(match), **call.data)
    return call.match(match)


@api.get(f"{MATCH}result/versions/", ENTER, ResultVersion, paged=True)
def list_result_versions(call: EventCall, match: int) -> QuerySet[Result]:
    return call.match(match).results.select_related("entered_by")


@api.post(f"{MATCH}extend/", Permission.EXTEND_TIME, MatchSerializer, body=Extension)
def extend_match(call: EventCall, match: int) -> Match:
    clock.extend_match(call.actor, call.match(match), **call.data)
    return call.match(match)


@api.post(f"{MATCH}move/", Permission.RUN_ROUNDS, MatchSerializer, body=Destination)
def move_match(call: EventCall, match: int) -> Match:
    """If that table is taken, the two matches change places."""
    hall.move_match(call.actor, call.match(match), call.data["table"])
    return call.match(match)


@api.post(f"{MATCH}no-shows/", ENTER, MatchSerializer, body=Absence)
def mark_no_show(call: EventCall, match: int) -> Match:
    no_shows.mark_no_show(call.actor, call.match(match), call.entries(call.data["entries"]), drop=call.data["drop"])
    return call.match(match)


@api.get("no-shows/", ENTER, NoShowSerializer, paged=True)
def list_no_shows(call: EventCall) -> QuerySet[NoShow]:
    return NoShow.objects.filter(round__in=call.rounds().published()).select_related("round", "entry").order_by("-pk")


@api.delete("no-shows/<int:no_show>/", ENTER)
def undo_no_show(call: EventCall, no_show: int) -> None:
    no_shows.undo_no_show(call.actor, get_object_or_404(NoShow, round__event=call.event, pk=no_show))


@api.get(f"{MATCH}duels/", Audience.PUBLIC, Duels)
def get_duels(call: EventCall, match: int) -> dict[str, Any]:
    """Between teams that play seat against seat."""
    played = call.match(match)
    return {"version": seat_results_version(played), "duels": seat_duels(played)}


@api.post(f"{MATCH}duels/", ENTER, Duels, body=DuelScores)
def enter_duel_results(call: EventCall, match: int) -> dict[str, Any]:
    """A null score clears a duel. The match gets its result as soon as the duels decide it."""
    played, given = call.match(match), call.data.pop("duels")
    scores = {each["position"]: each["score"] and score_given(each["score"], played, 2) for each in given}
    teams.enter_seat_results(call.actor, played, scores, **call.data)
    return get_duels(call, match)
