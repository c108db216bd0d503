"""Scales of infractions, and the head judge's report."""

from django.http import HttpResponse
from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.api.calls import OrganisationCall, game_named
from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Input, Number, Output, Wording, Words
from engine.penalties.house import CATEGORIES, HouseRule
from engine.penalties.scale import Sanction, Scale
from engine.text import Text
from judging.actions import house_scale
from judging.api.penalties import HEAD_JUDGE, JUDGE, SANCTIONS
from judging.queries.penalties import scale_for, scale_of
from judging.queries.report import report_rows
from tournaments.api.calls import EventCall
from tournaments.api.files import XLSX, SheetType, spreadsheet

events = Endpoints("Penalties", EventCall)
houses = Endpoints("Penalties", OrganisationCall)
SCALE = "scales/<slug:game>/"


class CircumstanceSerializer(Output):
    key = serializers.CharField()
    name = Wording(source="label")
    sanction = serializers.ChoiceField(SANCTIONS)


class InfractionSerializer(Output):
    code = serializers.CharField()
    name = Wording()
    category = serializers.CharField(source="category.key")
    base = serializers.ChoiceField(SANCTIONS)
    circumstances = CircumstanceSerializer(many=True)
    remedy = Wording(allow_null=True)


class ScaleSerializer(Output):
    document = Wording(source="source")
    infractions = InfractionSerializer(many=True)


class HouseRuleSerializer(Input):
    code = Words(20, help_text="The line to replace. Empty adds one.")
    name_en = Words(100)
    name_fr = Words(100)
    category = serializers.ChoiceField(list(CATEGORIES))
    base = serializers.ChoiceField(SANCTIONS)
    upgrade_at = Number(2, 20, default=None, allow_null=True, help_text="Which warning becomes a game loss.")
    resets_daily = serializers.BooleanField(default=False)


@events.get("scale/", JUDGE, ScaleSerializer)
def get_scale(call: EventCall) -> Scale:
    return scale_of(call.event)


@events.get("penalties/report/", HEAD_JUDGE, query=SheetType, media_types=("text/csv", XLSX))
def export_penalties(call: EventCall) -> HttpResponse:
    """Every version of every penalty, notes included."""
    return spreadsheet(call, report_rows(call.event), "penalties", _("Penalties"))


@houses.get(SCALE, HEAD_JUDGE, ScaleSerializer)
def get_house_scale(call: OrganisationCall, game: str) -> Scale:
    return scale_for(call.organisation, game_named(game))


@houses.post(SCALE, HEAD_JUDGE, ScaleSerializer, body=HouseRuleSerializer)
def save_house_rule(call: OrganisationCall, game: str) -> Scale:
    """For a game whose publisher has no scale."""
    data = call.data
    name, base = Text(data.pop("name_en"), data.pop("name_fr")), Sanction(data.pop("base"))
    house_scale.save_house_rule(
        call.actor, call.organisation, game_named(game), HouseRule(name=name, base=base, **data)
    )
    return get_house_scale(call, game)


@houses.delete(f"{SCALE}<str:code>/", HEAD_JUDGE)
def reset_house_rule(call: OrganisationCall, game: str, code: str) -> None:
    """Go back to the default line, or remove an added one."""
    house_scale.reset_house_rule(call.actor, call.organisation, game_named(game), code)
