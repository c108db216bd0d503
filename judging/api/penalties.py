"""Penalties, the scales that propose them, and the head judge's report."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.api.requests import OrganisationRequest, game_named
from accounts.permissions import Permission
from engine.penalties.house import CATEGORIES, HouseRule
from engine.penalties.policy import Sanction, Scale
from engine.penalties.proposal import Proposal
from engine.text import Text
from judging.actions import penalties
from judging.actions.penalties import Decision
from judging.models import LONGEST_NAME, LONGEST_NOTES, Penalty, Ruling, Spectator
from judging.queries.floor import report_rows
from judging.queries.penalties import (
    OwnPenalty,
    Record,
    has_no_effect,
    own_penalties,
    rulings_of,
    scale_for,
    scale_of,
    unfounded_upgrades,
)
from tournaments.api.files import XLSX, SheetType, spreadsheet
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import MOST_SEATS, PlayerName
from web.api.endpoints import Endpoints
from web.api.errors import looking_up
from web.api.fields import Input, IntegerField, LocalisedField, ModelOutput, Output, Reason, TextField
from web.pages import Audience

api = Endpoints("Penalties", EventRequest)
JUDGE, HEAD_JUDGE = Permission.JUDGE, Permission.HEAD_JUDGE
PENALTY = "penalties/<int:penalty>/"
SANCTIONS = [sanction.value for sanction in Sanction]
houses = Endpoints("Penalties", OrganisationRequest)
SCALE = "scales/<slug:game>/"


class Offence(Input):
    code = serializers.CharField(max_length=20, help_text="An infraction of the event's scale.")
    circumstance = TextField(30)


class DecisionSerializer(Offence):
    sanction = serializers.ChoiceField(SANCTIONS, required=False, help_text="Any but the proposed one needs a reason.")
    reason = TextField()
    notes = TextField(LONGEST_NOTES, help_text="For judges only.")
    rule = TextField(40)
    played = serializers.ListField(
        child=IntegerField(0, 9), max_length=MOST_SEATS, default=list, help_text="Games won so far, by seat."
    )
    in_game = serializers.BooleanField(default=False)


class NewPenalty(DecisionSerializer):
    extension_minutes = IntegerField(default=0)
    together_with = IntegerField(1, required=False, help_text="A penalty given at the same time, at the same table.")
    names_table_loss = serializers.BooleanField(
        required=False, help_text="Whether a game loss is the one given at an earlier round's online table, if any."
    )
    seen = IntegerField(required=False, help_text="Refuse unless the player has had this many penalties.")
    seen_match = IntegerField(required=False, help_text="Refuse unless this is the player's match; 0 for none.")
    seen_version = IntegerField(required=False, help_text="Refuse if that match's `version` is another by now.")


class SpectatorPenalty(DecisionSerializer):
    name = serializers.CharField(max_length=LONGEST_NAME, help_text="Earlier penalties under this name count.")


class Amendment(DecisionSerializer):
    seen_version = IntegerField(required=False)


class Rescission(Reason):
    seen_version = IntegerField(required=False)


class Appeal(Input):
    grounds = TextField()


class PenaltyFilter(Input):
    player = IntegerField(1, required=False)
    round = IntegerField(required=False)
    appeal = serializers.ChoiceField(Penalty.Appeal.values, required=False)
    unfounded = serializers.BooleanField(default=False, help_text="Only upgrades whose earlier penalties have changed.")


class PenaltySerializer(ModelOutput):
    number = serializers.IntegerField(source="penalty.number")
    player = PlayerName(source="penalty.player", allow_null=True)
    spectator = serializers.CharField(source="penalty.spectator_name", help_text="The name of one who is no player.")
    round = serializers.IntegerField(source="penalty.round_number")
    falls_in = serializers.IntegerField(source="penalty.falls_in", help_text="The round whose match bears a loss.")
    appeal = serializers.CharField(source="penalty.appeal")
    appeal_grounds = serializers.CharField(source="penalty.appeal_grounds")
    infraction = LocalisedField()
    has_no_effect = serializers.SerializerMethodField(help_text="A loss whose player has no next match.")

    class Meta:
        model = Ruling
        fields = ["number", "player", "spectator", "round", "falls_in", "appeal", "appeal_grounds", "version"]
        fields += ["code", "infraction", "circumstance", "sanction", "proposed", "is_upgrade", "rule", "reason"]
        fields += ["notes", "is_rescinded", "judge_name", "ruled_at", "has_no_effect"]

    def get_has_no_effect(self, ruling: Ruling) -> bool:
        return has_no_effect(ruling)


class OwnPenaltySerializer(Output):
    number = serializers.IntegerField()
    round = serializers.IntegerField(source="round_number")
    falls_in = serializers.IntegerField(allow_null=True)
    code = serializers.CharField()
    infraction = LocalisedField()
    sanction = serializers.ChoiceField(SANCTIONS)
    is_upgrade = serializers.BooleanField()
    is_rescinded = serializers.BooleanField()
    rule = serializers.CharField()
    appeal = serializers.CharField(allow_null=True)
    has_no_effect = serializers.BooleanField(help_text="A loss with no next match to count in.")


class ProposedPenalty(Output):
    sanction = serializers.ChoiceField(SANCTIONS)
    reason = LocalisedField()
    upgraded = serializers.BooleanField()
    drops = serializers.BooleanField()


def decision_given(data: dict[str, Any]) -> Decision:
    sanction = Sanction(data["sanction"]) if "sanction" in data else None
    return Decision(**data | {"sanction": sanction, "played": tuple(data["played"])})


def _penalty(request: EventRequest, number: int) -> Penalty:
    return get_object_or_404(request.event.penalties.all(), number=number)


@api.get("penalties/", JUDGE, PenaltySerializer, query=PenaltyFilter, paged=True)
def list_penalties(request: EventRequest) -> QuerySet[Ruling]:
    columns = {"player": "penalty__player", "round": "penalty__round_number", "appeal": "penalty__appeal"}
    rulings = rulings_of(request.event)
    if request.query.pop("unfounded"):
        rulings = rulings.filter(pk__in=[ruling.pk for ruling in unfounded_upgrades(request.event)])
    return rulings.filter(**{columns[name]: value for name, value in request.query.items()})


@api.get(f"{PENALTY}versions/", JUDGE, PenaltySerializer, paged=True)
def list_penalty_versions(request: EventRequest, penalty: int) -> QuerySet[Ruling]:
    return _penalty(request, penalty).rulings.all()


@api.get("players/<int:player>/proposed-penalty/", JUDGE, ProposedPenalty, query=Offence)
def propose_penalty(request: EventRequest, player: int) -> Proposal:
    """From the scale and the player's record."""
    return Record(request.player(player)).propose(**request.query)


@api.post("players/<int:player>/penalties/", JUDGE, PenaltySerializer, body=NewPenalty, creates=True)
def issue_penalty(request: EventRequest, player: int) -> Ruling:
    number = request.data.pop("together_with", None)
    told = {name: request.data.pop(name, None) for name in ("names_table_loss", "seen", "seen_match", "seen_version")}
    with looking_up("together_with"):
        other = _penalty(request, number) if number else None
    decision = decision_given(request.data)
    return penalties.issue_penalty(request.actor, request.player(player), decision, together_with=other, **told).ruling


@api.post("penalties/spectators/", JUDGE, PenaltySerializer, body=SpectatorPenalty, creates=True)
def penalise_spectator(request: EventRequest) -> Ruling:
    """For anybody who is not playing. It is recorded, and changes no match."""
    spectator = Spectator(request.event, request.data.pop("name"))
    return penalties.issue_penalty(request.actor, spectator, decision_given(request.data)).ruling


@api.put(PENALTY, HEAD_JUDGE, PenaltySerializer, body=Amendment)
def amend_penalty(request: EventRequest, penalty: int) -> Ruling:
    seen = request.data.pop("seen_version", None)
    return penalties.amend_penalty(
        request.actor, _penalty(request, penalty), decision_given(request.data), seen_version=seen
    )


@api.post(f"{PENALTY}rescind/", HEAD_JUDGE, PenaltySerializer, body=Rescission)
def rescind_penalty(request: EventRequest, penalty: int) -> Ruling:
    return penalties.rescind_penalty(request.actor, _penalty(request, penalty), **request.data)


@api.post(f"{PENALTY}appeal/", JUDGE, PenaltySerializer, body=Appeal)
def appeal_for_player(request: EventRequest, penalty: int) -> Ruling:
    penalties.appeal_penalty(request.actor, found := _penalty(request, penalty), request.data["grounds"])
    return found.ruling


@api.post(f"{PENALTY}uphold/", HEAD_JUDGE, PenaltySerializer)
def uphold_penalty(request: EventRequest, penalty: int) -> Ruling:
    penalties.uphold_penalty(request.actor, found := _penalty(request, penalty))
    return found.ruling


@api.get("me/penalties/", Audience.PLAYER, OwnPenaltySerializer, paged=True)
def list_my_penalties(request: EventRequest) -> list[OwnPenalty]:
    return own_penalties(request.own_player)


@api.post(f"me/{PENALTY}appeal/", Audience.PLAYER, body=Appeal)
def appeal_my_penalty(request: EventRequest, penalty: int) -> None:
    own = get_object_or_404(request.event.penalties.all(), player=request.own_player, number=penalty)
    penalties.appeal_penalty(request.actor, own, request.data["grounds"])


class CircumstanceSerializer(Output):
    key = serializers.CharField()
    name = LocalisedField(source="label")
    sanction = serializers.ChoiceField(SANCTIONS)


class InfractionSerializer(Output):
    code = serializers.CharField()
    name = LocalisedField()
    category = serializers.CharField(source="category.key")
    base = serializers.ChoiceField(SANCTIONS)
    circumstances = CircumstanceSerializer(many=True)
    remedy = LocalisedField(allow_null=True)


class ScaleSerializer(Output):
    document = LocalisedField(source="source")
    infractions = InfractionSerializer(many=True)


class HouseRuleSerializer(Input):
    code = TextField(20, help_text="The line to replace. Empty adds one.")
    name_en = TextField(100)
    name_fr = TextField(100)
    category = serializers.ChoiceField(list(CATEGORIES))
    base = serializers.ChoiceField(SANCTIONS)
    upgrade_at = IntegerField(2, 20, default=None, allow_null=True, help_text="Which warning becomes a game loss.")
    resets_daily = serializers.BooleanField(default=False)


@api.get("scale/", JUDGE, ScaleSerializer)
def get_scale(request: EventRequest) -> Scale:
    return scale_of(request.event)


@api.get("penalties/report/", HEAD_JUDGE, query=SheetType, media_types=("text/csv", XLSX))
def export_penalties(request: EventRequest) -> HttpResponse:
    """Every version of every penalty, notes included."""
    return spreadsheet(request, report_rows(request.event), "penalties", _("Penalties"))


@houses.get(SCALE, HEAD_JUDGE, ScaleSerializer)
def get_house_scale(request: OrganisationRequest, game: str) -> Scale:
    return scale_for(request.organisation, game_named(game, for_events=True))


@houses.post(SCALE, HEAD_JUDGE, ScaleSerializer, body=HouseRuleSerializer)
def save_house_rule(request: OrganisationRequest, game: str) -> Scale:
    """For a game whose publisher has no scale."""
    data = request.data
    name, base = Text(data.pop("name_en"), data.pop("name_fr")), Sanction(data.pop("base"))
    penalties.save_house_rule(
        request.actor, request.organisation, game_named(game, for_events=True), HouseRule(name=name, base=base, **data)
    )
    return get_house_scale(request, game)


@houses.delete(f"{SCALE}<str:code>/", HEAD_JUDGE)
def reset_house_rule(request: OrganisationRequest, game: str, code: str) -> None:
    """Go back to the default line, or remove an added one."""
    penalties.reset_house_rule(request.actor, request.organisation, game_named(game, for_events=True), code)
