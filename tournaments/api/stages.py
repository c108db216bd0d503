"""Stages, their scoring, their cuts and their draft seats."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.permissions import Permission
from engine.standings import TIEBREAKERS, Scoring
from engine.standings.scoring import Uneven
from tournaments.actions import rounds, stages, take_back
from tournaments.api.requests import EventRequest
from tournaments.api.rounds import RUN, Minutes
from tournaments.api.serializers import EntryName, SeenVersion
from tournaments.api.standings import Standing
from tournaments.models import DraftSeat, Stage
from tournaments.models.event import MAX_ENTRIES
from tournaments.queries.stages import cut_of, next_stage
from tournaments.queries.standings import Row, proposed_cut
from web.api.endpoints import Endpoints
from web.api.fields import Input, IntegerField, LocalisedField, ModelInput, ModelOutput, Output, Reason
from web.errors import ActionRefusedError
from web.pages import Audience

api = Endpoints("Stages", EventRequest)
MANAGE = Permission.MANAGE_EVENT
STAGE = "stages/<int:stage>/"
SETTINGS = ["system", "format", "admission", "cut", "planned_rounds", "round_minutes", "wins_needed"]
SETTINGS += ["list_visibility", "resets_points", "power_pairing", "separates_clubs", "third_place", "starts_at"]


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
    name = LocalisedField()
    scoring = ScoringSerializer()


class StageSerializer(ModelOutput):
    format = serializers.CharField(source="format_key")
    scoring = ScoringSerializer()
    version = serializers.IntegerField(help_text="It changes with the settings and the scoring.")

    class Meta:
        model = Stage
        fields = ["number", *SETTINGS, "is_open", "building_ends_at", "scoring", "version"]


class StageSettings(ModelInput):
    format = serializers.SlugField(source="format_key", max_length=40, required=False)
    cut = IntegerField(0, MAX_ENTRIES, required=False, allow_null=True, help_text="The rank or the points needed.")

    class Meta:
        model = Stage
        fields = SETTINGS
        extra_kwargs = {"round_minutes": {"required": False}}


class StageChange(StageSettings, SeenVersion):
    class Meta(StageSettings.Meta):
        fields = [*SETTINGS, "seen_version"]


class ScoringChange(ScoringSerializer, SeenVersion):
    pass


class CutUndoing(Reason):
    seen_stage = IntegerField(1, required=False, help_text="Refuse unless the current stage has this number.")


class CutSettling(Reason):
    seen = serializers.CharField(max_length=16, required=False, help_text="The problem's `fingerprint`.")


class Cut(Input):
    seen = serializers.ListField(
        child=IntegerField(1), required=False, help_text="Refuse unless these entries make the cut, in this order."
    )


class DraftSeatSerializer(Output):
    pod = serializers.IntegerField()
    seat = serializers.IntegerField()
    entry = EntryName()


@api.get("stages/", Audience.PUBLIC, StageSerializer, paged=True)
def list_stages(request: EventRequest) -> QuerySet[Stage]:
    return request.event.stages.all()


@api.post("stages/", MANAGE, StageSerializer, body=StageSettings, creates=True)
def add_stage(request: EventRequest) -> Stage:
    """At the end, but before an elimination stage."""
    return request.stage(stages.add_stage(request.actor, request.event, **request.data).number)


@api.patch(STAGE, MANAGE, StageSerializer, body=StageChange)
def update_stage(request: EventRequest, stage: int) -> Stage:
    stages.update_stage(request.actor, request.stage(stage), **request.data)
    return request.stage(stage)


@api.delete(STAGE, MANAGE)
def remove_stage(request: EventRequest, stage: int) -> None:
    stages.remove_stage(request.actor, request.stage(stage))


@api.get(f"{STAGE}presets/", Audience.PUBLIC, Preset, paged=True)
def list_scoring_presets(request: EventRequest, stage: int) -> list[Any]:
    return list(request.event.game.policy.presets(request.stage(stage).scored_format))


@api.patch(f"{STAGE}scoring/", MANAGE, StageSerializer, body=ScoringChange)
def set_scoring(request: EventRequest, stage: int) -> Stage:
    """Rounds already played are counted again."""
    found, version = request.stage(stage), request.data.pop("seen_version", None)
    scoring = Scoring.from_json(found.scoring.to_json() | request.data)
    stages.set_scoring(request.actor, found, scoring, seen_version=version)
    return found


@api.get("cut/", RUN, Standing, paged=True)
def list_proposed_cut(request: EventRequest) -> list[Row]:
    """Who would go on to the next stage, as things stand."""
    stage = next_stage(request.event)
    if stage is None:
        raise ActionRefusedError(_("There is no cut to make now."), "no_cut")
    return proposed_cut(stage, cut_of(stage))


@api.post("cut/", RUN, StageSerializer, body=Cut)
def make_cut(request: EventRequest) -> Stage:
    return stages.make_cut(request.actor, request.event, request.data.get("seen"))


@api.post("cut/undo/", RUN, body=CutUndoing)
def undo_cut(request: EventRequest) -> None:
    stages.undo_cut(request.actor, request.event, **request.data)


@api.post(f"{STAGE}cut/reopen/", RUN, body=CutSettling)
def reopen_cut(request: EventRequest, stage: int) -> None:
    """Take back every round since this stage's cut and undo it, so that it can be made on corrected results."""
    take_back.reopen_cut(request.actor, request.stage(stage), **request.data)


@api.post(f"{STAGE}cut/keep/", RUN, body=CutSettling)
def keep_cut(request: EventRequest, stage: int) -> None:
    """Let this stage's cut stand although the standings have changed since."""
    stages.keep_cut(request.actor, request.stage(stage), **request.data)


@api.get(f"{STAGE}draft-seats/", Audience.PUBLIC, DraftSeatSerializer, paged=True)
def list_draft_seats(request: EventRequest, stage: int) -> QuerySet[DraftSeat]:
    return request.stage(stage).draft_seats.select_related("entry")


@api.post(f"{STAGE}draft-seats/", RUN)
def seat_draft_pods(request: EventRequest, stage: int) -> None:
    rounds.seat_draft_pods(request.actor, request.stage(stage))


@api.put(f"{STAGE}building-clock/", RUN, StageSerializer, body=Minutes)
def set_building_clock(request: EventRequest, stage: int) -> Stage:
    """Zero takes the clock away."""
    stages.set_building_clock(request.actor, found := request.stage(stage), request.data["minutes"])
    return found
