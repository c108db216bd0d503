"""What a player does for themselves."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.actions import tokens
from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Input, Output, Words
from accounts.views.access import Audience
from tournaments.actions import alerts, check_in, drops, registration, reports
from tournaments.api.calls import EventCall
from tournaments.api.shapes import EntrySerializer, GivenScore, MatchSerializer, RoundSerializer, score_given
from tournaments.models import Entry, Match, Player, Round
from tournaments.queries.chances import CutOutlook, cut_chances
from tournaments.queries.registration import place_in_line
from tournaments.queries.structure import current_round

api = Endpoints("My seat", EventCall)


class Seat(Output):
    player = serializers.IntegerField()
    entry = EntrySerializer()
    place_in_line = serializers.IntegerField(allow_null=True, help_text="On the waiting list.")
    is_present = serializers.BooleanField()
    is_paid = serializers.BooleanField()
    wants_mail = serializers.BooleanField()
    round = RoundSerializer(allow_null=True)
    match = MatchSerializer(allow_null=True)


class Registration(Input):
    teammates = serializers.ListField(child=serializers.CharField(max_length=100), max_length=4, default=list)
    team_name = Words(100)
    answer = Words(200)


class SeatChoices(Input):
    is_present = serializers.BooleanField(help_text="Check in by phone.")
    wants_mail = serializers.BooleanField()


class OwnReport(GivenScore):
    drop = serializers.BooleanField(default=False, help_text="Leave the event after this round.")


class ReportOutcome(Output):
    status = serializers.ChoiceField([status.value for status in reports.ReportStatus])
    match = MatchSerializer()


class Chances(Output):
    cut = serializers.IntegerField()
    win = serializers.FloatField(source="chances.win")
    draw = serializers.FloatField(source="chances.draw")
    loss = serializers.FloatField(source="chances.loss")


def own_matches(call: EventCall) -> QuerySet[Match]:
    return call.matches().filter(round__status=Round.Status.PUBLISHED, seats__entry=call.own_player.entry_id)


def _seat(call: EventCall) -> dict[str, Any]:
    player: Player = call.own_player
    entry, round_ = player.entry, current_round(call.event)
    return {
        "player": player.pk,
        "entry": entry,
        "place_in_line": place_in_line(entry) if entry.status == Entry.Status.WAITING else None,
        "is_present": entry.checked_in_at is not None,
        "is_paid": entry.is_paid,
        "wants_mail": player.wants_mail,
        "round": round_,
        "match": own_matches(call).filter(round=round_).first() if round_ else None,
    }


@api.post("me/", Audience.SIGNED_IN, Seat, body=Registration, creates=True)
@transaction.atomic
def register(call: EventCall) -> dict[str, Any]:
    """With no place left, the entry joins the waiting list."""
    registration.register(call.actor, call.event, **call.data)
    tokens.keep_to_this_token(call.own_token)
    return _seat(call)


@api.get("me/", Audience.PLAYER, Seat)
def get_my_seat(call: EventCall) -> dict[str, Any]:
    return _seat(call)


@api.patch("me/", Audience.PLAYER, Seat, body=SeatChoices)
@transaction.atomic
def update_my_seat(call: EventCall) -> dict[str, Any]:
    if "is_present" in call.data:
        check_in.check_in(call.actor, call.own_player.entry, call.data["is_present"])
    if "wants_mail" in call.data:
        alerts.set_own_mail(call.actor, call.own_player, wanted=call.data["wants_mail"])
    return _seat(call)


@api.post("me/drop/", Audience.PLAYER, Seat)
def drop_myself(call: EventCall) -> dict[str, Any]:
    drops.drop_entry(call.actor, call.own_player.entry)
    return _seat(call)


@api.get("me/chances/", Audience.PLAYER, Chances)
def get_my_chances(call: EventCall) -> CutOutlook:
    """Of making the cut, by the last round's result. Not found before that round is next."""
    if outlook := cut_chances(call.own_player.entry):
        return outlook
    raise Http404


@api.post("matches/<int:match>/reports/", Audience.PLAYER, ReportOutcome, body=OwnReport)
def report_result(call: EventCall, match: int) -> dict[str, Any]:
    """To confirm an opponent's report, report the same score."""
    played = get_object_or_404(own_matches(call), pk=match)
    score = score_given(call.data, played, len(played.entries))
    status = reports.report_result(call.actor, played, score, drop=call.data["drop"])
    return {"status": status.value, "match": call.match(match)}
