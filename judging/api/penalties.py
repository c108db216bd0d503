from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.endpoints import Endpoints
from accounts.api.errors import looking_up
from accounts.api.shapes import Input, ModelOutput, Number, Output, Reason, Wording, Words
from accounts.permissions import Permission
from accounts.views.access import Audience
from engine.penalties.proposal import Proposal
from engine.penalties.scale import Sanction
from judging.actions import penalties
from judging.actions.penalties import Decision
from judging.models import Penalty, Ruling
from judging.models.penalty import LONGEST_NAME, LONGEST_NOTES, Spectator
from judging.queries.penalties import OwnPenalty, Record, own_penalties, rulings_of
from tournaments.api.calls import EventCall
from tournaments.api.shapes import MOST_SEATS, PlayerName

api = Endpoints("Penalties", EventCall)
JUDGE, HEAD_JUDGE = Permission.JUDGE, Permission.HEAD_JUDGE
PENALTY = "penalties/<int:penalty>/"
SANCTIONS = [sanction.value for sanction in Sanction]


class Offence(Input):
    code = serializers.CharField(max_length=20, help_text="An infraction of the event's scale.")
    circumstance = Words(30)


class DecisionSerializer(Offence):
    sanction = serializers.ChoiceField(SANCTIONS, required=False, help_text="Any but the proposed one needs a reason.")
    reason = Words()
    notes = Words(LONGEST_NOTES, help_text="For judges only.")
    rule = Words(40)
    played = serializers.ListField(
        child=Number(0, 9), max_length=MOST_SEATS, default=list, help_text="Games won so far, by seat."
    )
    in_game = serializers.BooleanField(default=False)


class NewPenalty(DecisionSerializer):
    extension_minutes = Number(default=0)
    together_with = Number(1, required=False, help_text="A penalty given at the same time, at the same table.")
    seen = Number(required=False, help_text="Refuse unless the player has had this many penalties.")


class SpectatorPenalty(DecisionSerializer):
    name = serializers.CharField(max_length=LONGEST_NAME, help_text="Earlier penalties under this name count.")


class Amendment(DecisionSerializer):
    seen_version = Number(required=False)


class Rescission(Reason):
    seen_version = Number(required=False)


class Appeal(Input):
    grounds = Words()


class PenaltyFilter(Input):
    player = Number(1, required=False)
    round = Number(required=False)
    appeal = serializers.ChoiceField(Penalty.Appeal.values, required=False)


class PenaltySerializer(ModelOutput):
    number = serializers.IntegerField(source="penalty.number")
    player = PlayerName(source="penalty.player", allow_null=True)
    spectator = serializers.CharField(source="penalty.spectator_name", help_text="The name of one who is no player.")
    round = serializers.IntegerField(source="penalty.round_number")
    falls_in = serializers.IntegerField(source="penalty.falls_in", help_text="The round whose match bears a loss.")
    appeal = serializers.CharField(source="penalty.appeal")
    appeal_grounds = serializers.CharField(source="penalty.appeal_grounds")
    infraction = Wording()

    class Meta:
        model = Ruling
        fields = ["number", "player", "spectator", "round", "falls_in", "appeal", "appeal_grounds", "version"]
        fields += ["code", "infraction", "circumstance", "sanction", "proposed", "is_upgrade", "rule", "reason"]
        fields += ["notes", "is_rescinded", "judge_name", "ruled_at"]


class OwnPenaltySerializer(Output):
    number = serializers.IntegerField()
    round = serializers.IntegerField(source="round_number")
    falls_in = serializers.IntegerField(allow_null=True)
    code = serializers.CharField()
    infraction = Wording()
    sanction = serializers.ChoiceField(SANCTIONS)
    is_upgrade = serializers.BooleanField()
    is_rescinded = serializers.BooleanField()
    rule = serializers.CharField()
    appeal = serializers.CharField(allow_null=True)


class ProposedPenalty(Output):
    sanction = serializers.ChoiceField(SANCTIONS)
    reason = Wording()
    upgraded = serializers.BooleanField()
    drops = serializers.BooleanField()


def decision_given(data: dict[str, Any]) -> Decision:
    sanction = Sanction(data["sanction"]) if "sanction" in data else None
    return Decision(**data | {"sanction": sanction, "played": tuple(data["played"])})


def _penalty(call: EventCall, number: int) -> Penalty:
    return get_object_or_404(call.event.penalties.all(), number=number)


@api.get("penalties/", JUDGE, PenaltySerializer, query=PenaltyFilter, paged=True)
def list_penalties(call: EventCall) -> QuerySet[Ruling]:
    columns = {"player": "penalty__player", "round": "penalty__round_number", "appeal": "penalty__appeal"}
    return rulings_of(call.event).filter(**{columns[name]: value for name, value in call.query.items()})


@api.get(f"{PENALTY}versions/", JUDGE, PenaltySerializer, paged=True)
def list_penalty_versions(call: EventCall, penalty: int) -> QuerySet[Ruling]:
    return _penalty(call, penalty).rulings.all()


@api.get("players/<int:player>/proposed-penalty/", JUDGE, ProposedPenalty, query=Offence)
def propose_penalty(call: EventCall, player: int) -> Proposal:
    """From the scale and the player's record."""
    return Record(call.player(player)).propose(**call.query)


@api.post("players/<int:player>/penalties/", JUDGE, PenaltySerializer, body=NewPenalty, creates=True)
def issue_penalty(call: EventCall, player: int) -> Ruling:
    number, seen = call.data.pop("together_with", None), call.data.pop("seen", None)
    with looking_up("together_with"):
        other = _penalty(call, number) if number else None
    decision = decision_given(call.data)
    return penalties.issue_penalty(call.actor, call.player(player), decision, together_with=other, seen=seen).ruling


@api.post("penalties/spectators/", JUDGE, PenaltySerializer, body=SpectatorPenalty, creates=True)
def penalise_spectator(call: EventCall) -> Ruling:
    """For anybody who is not playing. It is recorded, and changes no match."""
    spectator = Spectator(call.event, call.data.pop("name"))
    return penalties.issue_penalty(call.actor, spectator, decision_given(call.data)).ruling


@api.put(PENALTY, HEAD_JUDGE, PenaltySerializer, body=Amendment)
def amend_penalty(call: EventCall, penalty: int) -> Ruling:
    seen = call.data.pop("seen_version", None)
    return penalties.amend_penalty(call.actor, _penalty(call, penalty), decision_given(call.data), seen_version=seen)


@api.post(f"{PENALTY}rescind/", HEAD_JUDGE, PenaltySerializer, body=Rescission)
def rescind_penalty(call: EventCall, penalty: int) -> Ruling:
    return penalties.rescind_penalty(call.actor, _penalty(call, penalty), **call.data)


@api.post(f"{PENALTY}appeal/", JUDGE, PenaltySerializer, body=Appeal)
def appeal_for_player(call: EventCall, penalty: int) -> Ruling:
    penalties.appeal_penalty(call.actor, found := _penalty(call, penalty), call.data["grounds"])
    return found.ruling


@api.post(f"{PENALTY}uphold/", HEAD_JUDGE, PenaltySerializer)
def uphold_penalty(call: EventCall, penalty: int) -> Ruling:
    penalties.uphold_penalty(call.actor, found := _penalty(call, penalty))
    return found.ruling


@api.get("me/penalties/", Audience.PLAYER, OwnPenaltySerializer, paged=True)
def list_my_penalties(call: EventCall) -> list[OwnPenalty]:
    return own_penalties(call.own_player)


@api.post(f"me/{PENALTY}appeal/", Audience.PLAYER, body=Appeal)
def appeal_my_penalty(call: EventCall, penalty: int) -> None:
    own = get_object_or_404(call.event.penalties.all(), player=call.own_player, number=penalty)
    penalties.appeal_penalty(call.actor, own, call.data["grounds"])
