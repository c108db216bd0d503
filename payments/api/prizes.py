"""Prizes, splits and the payout sheet."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.permissions import Permission
from payments.actions import prizes
from payments.amounts import ZERO
from payments.api.ledger import DESK, ENTRY, AmountField, EntryNumbers, TotalField
from payments.models import Payout, Prize
from payments.queries.prizes import Award, awards_of
from tournaments.api.registration import MOST_AT_ONCE
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import EntryName
from web.api.endpoints import Endpoints
from web.api.fields import Input, ModelInput, ModelOutput, Output, SeenVersionField
from web.pages import Audience

api = Endpoints("Money", EventRequest)


class NewPrize(ModelInput):
    class Meta:
        model = Prize
        fields = prizes.TERMS


class NewSplit(EntryNumbers):
    amounts = serializers.ListField(
        child=AmountField(min_value=ZERO),
        max_length=MOST_AT_ONCE,
        default=list,
        help_text="What each gets, in the order of `entries`. They add up to what these entries win together.",
    )


class SeenAward(Input):
    seen_version = SeenVersionField()


class PrizeSerializer(ModelOutput):
    class Meta:
        model = Prize
        fields = ["id", *prizes.TERMS]


class PayoutSerializer(ModelOutput):
    by = serializers.CharField(source="actor_name")

    class Meta:
        model = Payout
        fields = ["cash", "credit", "goods", "at", "by"]


class AwardSerializer(Output):
    entry = EntryName()
    rank = serializers.IntegerField(allow_null=True)
    cash = TotalField()
    credit = TotalField()
    goods = serializers.CharField()
    split = serializers.IntegerField(allow_null=True, help_text="Entries with the same number share their prizes.")
    agreed = TotalField(allow_null=True, help_text="In an uneven split. Another total is shared in proportion.")
    handed_over = PayoutSerializer(allow_null=True)
    differs = serializers.BooleanField(help_text="It has changed since it was handed over.")
    version = serializers.CharField(help_text="Send it back as `seen_version`.")


class PayoutSheet(Output):
    awards = AwardSerializer(many=True)


@api.get("prizes/", Audience.PUBLIC, PrizeSerializer, paged=True)
def list_prizes(request: EventRequest) -> QuerySet[Prize]:
    return request.event.prizes.all()


@api.post("prizes/", Permission.MANAGE_EVENT, PrizeSerializer, body=NewPrize, creates=True)
def add_prize(request: EventRequest) -> Prize:
    """For ranks or for a number of wins: an amount, a percentage of the fees, goods, or several of these."""
    return prizes.add_prize(request.actor, request.event, **request.data)


@api.delete("prizes/<int:prize>/", Permission.MANAGE_EVENT)
def remove_prize(request: EventRequest, prize: int) -> None:
    prizes.remove_prize(request.actor, get_object_or_404(request.event.prizes.all(), pk=prize))


@api.get("payouts/", DESK, PayoutSheet)
def get_payouts(request: EventRequest) -> dict[str, list[Award]]:
    """Nobody wins anything until the event is finished."""
    return {"awards": awards_of(request.event)}


@api.post("splits/", DESK, body=NewSplit)
def split_prizes(request: EventRequest) -> None:
    """These entries share their cash and credit: evenly, unless `amounts` are given."""
    found = {entry.number: entry for entry in request.entries(request.data["entries"])}
    entries = [found[number] for number in request.data["entries"]]
    prizes.split_prizes(request.actor, request.event, entries, request.data["amounts"])


@api.delete(f"{ENTRY}split/", DESK)
def undo_split(request: EventRequest, entry: int) -> None:
    prizes.undo_split(request.actor, request.entry(entry))


@api.post(f"{ENTRY}payout/", DESK, PayoutSerializer, body=SeenAward, creates=True)
def hand_over_prize(request: EventRequest, entry: int) -> Payout:
    return prizes.hand_over(request.actor, request.entry(entry), **request.data)


@api.delete(f"{ENTRY}payout/", DESK)
def take_back_prize(request: EventRequest, entry: int) -> None:
    """It fails with `not_enough_credit` if its credit has been spent."""
    prizes.take_back_prize(request.actor, request.entry(entry))
