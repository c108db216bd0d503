"""Entries, rounds and matches as anyone may see them. Webhooks send the same."""

from datetime import timedelta
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.permissions import Permission
from engine.results import Outcome
from tournaments.clock import clock_of
from tournaments.models import Entry, Event, Match, Player, Round
from tournaments.queries.consistency import Problem, ProblemKind
from tournaments.queries.rounds import Step
from tournaments.queries.stages import bye_score
from tournaments.scores import Score, ScoreKind
from web.api.fields import Input, IntegerField, LinkField, ModelOutput, Output

MOST_SEATS = 9


class EventName(ModelOutput):
    url = LinkField(source="get_absolute_url")

    class Meta:
        model = Event
        fields = ["slug", "name", "url"]


class EntryName(Output):
    number = serializers.IntegerField()
    name = serializers.CharField(source="label")


class PlayerName(ModelOutput):
    entry = serializers.IntegerField(source="entry.number")

    class Meta:
        model = Player
        fields = ["id", "name", "entry"]


class EntrySerializer(ModelOutput):
    name = serializers.CharField(source="label")
    players = PlayerName(many=True)

    class Meta:
        model = Entry
        fields = ["number", "name", "status", "dropped_after", "players"]


class Clock(Output):
    seconds_left = serializers.IntegerField(help_text="Negative past the end.")
    is_running = serializers.BooleanField()


class RoundSerializer(ModelOutput):
    stage = serializers.IntegerField(source="stage.number")
    clock = serializers.SerializerMethodField()

    class Meta:
        model = Round
        fields = ["id", "number", "stage", "status", "seed", "published_at", "clock"]

    @extend_schema_field(Clock(allow_null=True))
    def get_clock(self, round_: Round) -> Any:
        clock = clock_of(round_)
        return Clock(clock).data if clock else None


class ScoreSerializer(Output):
    wins = serializers.ListField(child=serializers.IntegerField(), help_text="Games won, by seat.")
    draws = serializers.IntegerField()
    outcomes = serializers.ListField(child=serializers.ChoiceField([outcome.value for outcome in Outcome]))


class ReportSerializer(ScoreSerializer):
    entry = serializers.IntegerField(source="entry.number")


class PublicMatch(ModelOutput):
    round = serializers.IntegerField(source="round.number")
    entries = EntryName(many=True, help_text="In seat order. One alone has a bye, or missed the round.")
    result = ScoreSerializer(allow_null=True)

    class Meta:
        model = Match
        fields = ["id", "round", "table", "is_manual", "entries", "result"]


class MatchSerializer(PublicMatch):
    extension_minutes = serializers.SerializerMethodField()
    reports = serializers.SerializerMethodField(help_text="Null except for staff and the match's players.")

    class Meta(PublicMatch.Meta):
        fields = [*PublicMatch.Meta.fields, "version", "extension_minutes", "reports"]

    def get_extension_minutes(self, match: Match) -> int:
        return match.extension // timedelta(minutes=1)

    @extend_schema_field(ReportSerializer(many=True, allow_null=True))
    def get_reports(self, match: Match) -> Any:
        viewer, entries = self.context["request"].viewer, {entry.pk: entry for entry in match.entries}
        if not (viewer.may(Permission.ENTER_RESULTS) or (viewer.player and viewer.player.entry_id in entries)):
            return None
        return [{**ScoreSerializer(each).data, "entry": entries[each.entry_id].number} for each in match.reports.all()]


class SeenRound(Input):
    seen_round = IntegerField(required=False, help_text="Refuse unless the last published round has this number.")


class SeenVersion(Input):
    seen_version = IntegerField(default=None, allow_null=True, help_text="Refuse if the `version` is another by now.")


class ProblemOfEvent(Output):
    kind = serializers.ChoiceField([kind.value for kind in ProblemKind])
    message = serializers.CharField()
    blocks = serializers.SerializerMethodField(help_text="The steps that are refused until it is settled.")
    needs_consent = serializers.BooleanField(help_text="Publishing with `accept` is refused unless that lists it.")
    match = serializers.IntegerField(source="match.pk", allow_null=True)
    stage = serializers.IntegerField(source="stage.number", allow_null=True)
    entries = EntryName(many=True)
    fingerprint = serializers.CharField(help_text="Of a cut in question: send it as `seen` to keep or reopen that cut.")

    def get_blocks(self, problem: Problem) -> list[str]:
        return [step.value for step in Step if step in problem.blocks]


class GivenScore(Input):
    kind = serializers.ChoiceField(["played", "intentional_draw", "all_lose", "bye"], default="played")
    wins = serializers.ListField(child=IntegerField(0, 9), max_length=MOST_SEATS, default=list, help_text="By seat.")
    draws = IntegerField(0, 99, default=0, help_text="Drawn games.")
    out_of_draw = serializers.ListField(
        child=IntegerField(0, MOST_SEATS - 1),
        max_length=MOST_SEATS,
        default=list,
        help_text="In a drawn pod, the seats (from 0) that had conceded or been eliminated.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["kind"] in ("intentional_draw", "all_lose") and len(set(attrs["wins"])) > 1:
            raise serializers.ValidationError({"wins": _("This kind of result has no winner.")})
        return attrs


def score_given(data: dict[str, Any], match: Match, seats: int) -> Score:
    """A lone seat can only have a bye or miss the round, and only a lone seat has a bye."""
    stage = match.round.stage
    if any(seat >= seats for seat in data["out_of_draw"]):
        raise serializers.ValidationError({"out_of_draw": _("This table has no such seat.")})
    match data["kind"]:
        case "all_lose":
            return Score.all_lose(seats, ScoreKind.MISSED if seats == 1 else ScoreKind.NO_SHOW)
        case "bye":
            return bye_score(stage)
        case _ if seats == 1:
            return Score.of([])
        case "intentional_draw":
            return Score.intentional_draw(seats, stage.wins_needed).without(data["out_of_draw"])
    return Score.of(data["wins"], data["draws"]).without(data["out_of_draw"])
