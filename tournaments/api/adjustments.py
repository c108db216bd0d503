from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.permissions import Permission
from tournaments.actions import adjustments as actions
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import EntryName
from tournaments.models import Adjustment
from tournaments.models.standings import MAX_ADJUSTMENT, MAX_REASON_LENGTH
from web.api.endpoints import Endpoints
from web.api.fields import Input, IntegerField, ModelOutput, Reason
from web.pages import Audience

api = Endpoints("Standings", EventRequest)
OF_ENTRY = "entries/<int:entry>/adjustments/"


class AdjustmentSerializer(ModelOutput):
    entry = EntryName()
    stage = serializers.IntegerField(source="stage.number")

    class Meta:
        model = Adjustment
        fields = ["id", "entry", "points", "reason", "stage", "after_round", "created_at", "taken_back_at"]


class NewAdjustment(Input):
    points = IntegerField(-MAX_ADJUSTMENT, MAX_ADJUSTMENT, help_text="Negative to take points away.")
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH, help_text="It is public.")


@api.get("adjustments/", Audience.PUBLIC, AdjustmentSerializer, paged=True)
def list_adjustments(request: EventRequest) -> QuerySet[Adjustment]:
    """Those that were taken back are for the staff who may make them."""
    made = request.event.adjustments.select_related("entry", "stage")
    return made if request.viewer.may(Permission.CORRECT_RESULTS) else made.filter(taken_back_at=None)


@api.get(OF_ENTRY, Audience.PUBLIC, AdjustmentSerializer, paged=True)
def list_entry_adjustments(request: EventRequest, entry: int) -> QuerySet[Adjustment]:
    found: QuerySet[Adjustment] = list_adjustments(request)
    return found.filter(entry=request.entry(entry))


@api.post(OF_ENTRY, Permission.CORRECT_RESULTS, AdjustmentSerializer, body=NewAdjustment, creates=True)
def adjust_points(request: EventRequest, entry: int) -> Adjustment:
    """It counts in the standings, the pairing and the cut, but in no percentage."""
    return actions.adjust_points(request.actor, request.entry(entry), **request.data)


@api.post("adjustments/<int:adjustment>/take-back/", Permission.CORRECT_RESULTS, AdjustmentSerializer, body=Reason)
def take_back_adjustment(request: EventRequest, adjustment: int) -> Adjustment:
    found = get_object_or_404(request.event.adjustments.all(), pk=adjustment)
    actions.take_back_adjustment(request.actor, found, request.data["reason"])
    return found
