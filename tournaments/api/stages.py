from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Input, ModelInput, ModelOutput, Number, Output, Reason, Wording
from accounts.errors import RefusedError
from accounts.permissions import Permission
from accounts.views.access import Audience
from engine.standings import TIEBREAKERS, Scoring
from engine.standings.scoring import Uneven
from tournaments.actions import building, draws, scoring, stages
from tournaments.api.calls import EventCall
from tournaments.api.rounds import RUN, Minutes
from tournaments.api.shapes import EntryName
from tournaments.api.standings import Standing
from tournaments.models import DraftSeat, Stage
from tournaments.models.event import MAX_ENTRIES
from tournaments.queries.standings import Row, proposed_cut
from tournaments.queries.structure import cut_of, next_stage

api = Endpoints("Stages", EventCall)
MANAGE = Permission.MANAGE_EVENT
STAGE = "stages/<int:stage>/"
SETTINGS = ["system", "format", "admission", "cut", "planned_rounds", "round_minutes", "wins_needed"]
SETTINGS += ["list_visibility", "resets_points", "power_pairing", "separates_clubs", "third_place"]


class ScoringSerializer(Input):
    win = serializers.IntegerField()
    draw = serializers.IntegerField()
    loss = serializers.IntegerField()
    bye = serializers.IntegerField()
    tiebreakers = serializers.ListField(child=serializers.ChoiceField(list(TIEBREAKERS)), max_length=len(TIEBREAKERS))
    floor = serializers.CharField(max_length=20, help_text="Such as 1/3 or 0.33.")
    floor_own_gw = serializers.BooleanField()
    bye_games = serializers.IntegerField()
    pod_size = serializers.IntegerField()
    uneven = serializers.ChoiceField([each.value for each in Uneven])
    phantom_seats = serializers.BooleanField()
    bye_opponents = serializers.IntegerField()


class Preset(Output):
    key = serializers.CharField()
    name = Wording()
    scoring = ScoringSerializer()


class StageSerializer(ModelOutput):
    format = serializers.CharField(source="format_key")
    scoring = ScoringSerializer()

    class Meta:
        model = Stage
        fields = ["number", *SETTINGS, "is_open", "building_ends_at", "scoring"]


class StageSettings(ModelInput):
    format = serializers.SlugField(source="format_key", max_length=40, required=False)
    cut = Number(0, MAX_ENTRIES, required=False, allow_null=True, help_text="The rank or the points needed.")

    class Meta:
        model = Stage
        fields = SETTINGS
        extra_kwargs = {"round_minutes": {"required": False}}


class Cut(Input):
    seen = serializers.ListField(
        child=Number(1), required=False, help_text="Refuse unless these entries make the cut, in this order."
    )


class DraftSeatSerializer(Output):
    pod = serializers.IntegerField()
    seat = serializers.IntegerField()
    entry = EntryName()


@api.get("stages/", Audience.PUBLIC, StageSerializer, paged=True)
def list_stages(call: EventCall) -> QuerySet[Stage]:
    return call.event.stages.all()


@api.post("stages/", MANAGE, StageSerializer, body=StageSettings, creates=True)
def add_stage(call: EventCall) -> Stage:
    """At the end, but before an elimination stage."""
    return call.stage(stages.add_stage(call.actor, call.event, **call.data).number)


@api.patch(STAGE, MANAGE, StageSerializer, body=StageSettings)
def update_stage(call: EventCall, stage: int) -> Stage:
    stages.update_stage(call.actor, call.stage(stage), **call.data)
    return call.stage(stage)


@api.delete(STAGE, MANAGE)
def remove_stage(call: EventCall, stage: int) -> None:
    stages.remove_stage(call.actor, call.stage(stage))


@api.get(f"{STAGE}presets/", Audience.PUBLIC, Preset, paged=True)
def list_scoring_presets(call: EventCall, stage: int) -> list[Any]:
    return list(call.event.game.policy.presets(call.stage(stage).scored_format))


@api.patch(f"{STAGE}scoring/", MANAGE, StageSerializer, body=ScoringSerializer)
def set_scoring(call: EventCall, stage: int) -> Stage:
    """Rounds already played are counted again."""
    found = call.stage(stage)
    scoring.set_scoring(call.actor, found, Scoring.from_json(found.scoring.to_json() | call.data))
    return found


@api.get("cut/", RUN, Standing, paged=True)
def list_proposed_cut(call: EventCall) -> list[Row]:
    """Who would go on to the next stage, as things stand."""
    stage = next_stage(call.event)
    if stage is None:
        raise RefusedError(_("There is no cut to make now."), "no_cut")
    return proposed_cut(stage, cut_of(stage))


@api.post("cut/", RUN, StageSerializer, body=Cut)
def make_cut(call: EventCall) -> Stage:
    return stages.make_cut(call.actor, call.event, call.data.get("seen"))


@api.post("cut/undo/", RUN, body=Reason)
def undo_cut(call: EventCall) -> None:
    stages.undo_cut(call.actor, call.event, call.data["reason"])


@api.get(f"{STAGE}draft-seats/", Audience.PUBLIC, DraftSeatSerializer, paged=True)
def list_draft_seats(call: EventCall, stage: int) -> QuerySet[DraftSeat]:
    return call.stage(stage).draft_seats.select_related("entry")


@api.post(f"{STAGE}draft-seats/", RUN)
def seat_draft_pods(call: EventCall, stage: int) -> None:
    draws.seat_draft_pods(call.actor, call.stage(stage))


@api.put(f"{STAGE}building-clock/", RUN, StageSerializer, body=Minutes)
def set_building_clock(call: EventCall, stage: int) -> Stage:
    """Zero takes the clock away."""
    building.set_building_clock(call.actor, found := call.stage(stage), call.data["minutes"])
    return found
