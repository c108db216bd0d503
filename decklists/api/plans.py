from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Input, ModelOutput, Number, Output, Words
from accounts.errors import RefusedError
from accounts.views.access import Audience
from decklists.actions import plans
from decklists.api.lists import ForStage, stage_asked
from decklists.api.shapes import ProblemSerializer
from decklists.models import Decklist, SideboardPlan
from decklists.queries.lists import list_of
from decklists.queries.sideboarding import Move, Sideboarder, Trial
from tournaments.api.calls import EventCall

api = Endpoints("Decklists", EventCall)


class CardMove(Input):
    card = serializers.CharField(max_length=300)
    copies = Number(1, 999)
    leaves = serializers.CharField(max_length=40, help_text="A section, such as `main`.")
    joins = serializers.CharField(max_length=40)


class Moves(ForStage):
    moves = CardMove(many=True, max_length=100)  # type: ignore[call-arg]


class PlanDetails(Moves):
    name = serializers.CharField(max_length=100)
    notes = Words(2000)


class Plan(ModelOutput):
    format = serializers.CharField(source="format_key")
    moves = serializers.SerializerMethodField()

    class Meta:
        model = SideboardPlan
        fields = ["id", "format", "name", "moves", "notes"]

    @extend_schema_field(CardMove(many=True))
    def get_moves(self, plan: SideboardPlan) -> list[dict[str, Any]]:
        return [dict(zip(("card", "copies", "leaves", "joins"), move, strict=True)) for move in plan.moves]


class TrialSerializer(Output):
    is_allowed = serializers.BooleanField()
    problems = ProblemSerializer(many=True)
    missing = serializers.ListField(child=serializers.CharField())


def _own_list(call: EventCall) -> Decklist:
    if decklist := list_of(call.own_player, stage_asked(call)):
        return decklist
    raise RefusedError(_("Submit a list first."), "no_list")


def _moves(call: EventCall) -> list[Move]:
    return [Move(each["card"], each["copies"], each["leaves"], each["joins"]) for each in call.data["moves"]]


def _save(call: EventCall, plan: SideboardPlan | None) -> SideboardPlan:
    return plans.save_plan(call.actor, _own_list(call), call.data["name"], _moves(call), call.data["notes"], plan)


@api.get("me/plans/", Audience.PLAYER, Plan, paged=True)
def list_my_plans(call: EventCall) -> QuerySet[SideboardPlan]:
    """Sideboard plans, which only their author sees."""
    return call.actor.sideboard_plans.filter(player=call.own_player)


@api.post("me/plans/", Audience.PLAYER, Plan, body=PlanDetails, creates=True)
def create_plan(call: EventCall) -> SideboardPlan:
    return _save(call, None)


@api.put("me/plans/<int:plan>/", Audience.PLAYER, Plan, body=PlanDetails)
def replace_plan(call: EventCall, plan: int) -> SideboardPlan:
    return _save(call, get_object_or_404(list_my_plans(call), pk=plan))


@api.delete("me/plans/<int:plan>/", Audience.PLAYER)
def delete_plan(call: EventCall, plan: int) -> None:
    plans.delete_plan(call.actor, get_object_or_404(list_my_plans(call), pk=plan))


@api.post("me/plans/check/", Audience.PLAYER, TrialSerializer, body=Moves)
def check_sideboarding(call: EventCall) -> Trial:
    return Sideboarder(_own_list(call)).attempt(_moves(call))
