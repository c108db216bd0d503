"""What a player does for themselves."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.exceptions import Throttled

from accounts.actions import tokens
from accounts.api.requests import ApiRequest
from notifications import actions as subscriptions
from notifications.push import site_public_key
from tournaments.actions import announcements, drops, entries, registration, reports
from tournaments.api.questions import AnswersField
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import (
    EntrySerializer,
    GivenScore,
    MatchSerializer,
    RoundSerializer,
    SeenVersion,
    score_given,
)
from tournaments.links import WRONG_CODES, event_with_code
from tournaments.models import Entry, Match, Player, Round
from tournaments.queries.registration import place_in_line
from tournaments.queries.stages import current_round
from tournaments.queries.standings import CutOutlook, cut_chances
from web.api.endpoints import Endpoints
from web.api.fields import Input, Output, TextField
from web.pages import Audience

api = Endpoints("My seat", EventRequest)
account = Endpoints("Account", ApiRequest)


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
    team_name = TextField(100)
    real_name = serializers.CharField(max_length=100, allow_blank=True, required=False, help_text="Only staff see it.")
    answers = AnswersField()
    answer = TextField(200, help_text="To the first text question.")


class OwnRegistration(Registration):
    name = TextField(100, help_text="The public name, if not the account's.")
    code = TextField(20, help_text="The event's join code, which a guest must give.")


class SeatChoices(Input):
    is_present = serializers.BooleanField(help_text="Check in by phone.")
    wants_mail = serializers.BooleanField()


class OwnReport(GivenScore, SeenVersion):
    drop = serializers.BooleanField(default=False, help_text="Leave the event after this round.")


class ReportOutcome(Output):
    status = serializers.ChoiceField([status.value for status in reports.ReportStatus])
    match = MatchSerializer()


class Chances(Output):
    cut = serializers.IntegerField()
    win = serializers.FloatField(source="chances.win")
    draw = serializers.FloatField(source="chances.draw")
    loss = serializers.FloatField(source="chances.loss")


def own_matches(request: EventRequest) -> QuerySet[Match]:
    return request.matches().filter(round__status=Round.Status.PUBLISHED, seats__entry=request.own_player.entry_id)


def _seat(request: EventRequest) -> dict[str, Any]:
    player: Player = request.own_player
    entry, round_ = player.entry, current_round(request.event)
    return {
        "player": player.pk,
        "entry": entry,
        "place_in_line": place_in_line(entry) if entry.status == Entry.Status.WAITING else None,
        "is_present": entry.checked_in_at is not None,
        "is_paid": entry.is_paid,
        "wants_mail": player.wants_mail,
        "round": round_,
        "match": own_matches(request).filter(round=round_).first() if round_ else None,
    }


@api.post("me/", Audience.SIGNED_IN, Seat, body=OwnRegistration, creates=True)
@transaction.atomic
def register(request: EventRequest) -> dict[str, Any]:
    """With no place left, the entry joins the waiting list."""
    code, http = request.data.pop("code"), request.http._request
    if code and WRONG_CODES.is_spent(http):
        raise Throttled(WRONG_CODES.seconds)
    has_code = bool(code) and event_with_code(http, code) == request.event
    registration.register(request.actor, request.event, has_code=has_code, **request.data)
    tokens.keep_to_this_token(request.own_token)
    return _seat(request)


@api.get("me/", Audience.PLAYER, Seat)
def get_my_seat(request: EventRequest) -> dict[str, Any]:
    return _seat(request)


@api.patch("me/", Audience.PLAYER, Seat, body=SeatChoices)
@transaction.atomic
def update_my_seat(request: EventRequest) -> dict[str, Any]:
    if "is_present" in request.data:
        entries.check_in(request.actor, request.own_player.entry, request.data["is_present"])
    if "wants_mail" in request.data:
        announcements.set_own_mail(request.actor, request.own_player, wanted=request.data["wants_mail"])
    return _seat(request)


@api.post("me/drop/", Audience.PLAYER, Seat)
def drop_myself(request: EventRequest) -> dict[str, Any]:
    drops.drop_entry(request.actor, request.own_player.entry)
    return _seat(request)


@api.get("me/chances/", Audience.PLAYER, Chances)
def get_my_chances(request: EventRequest) -> CutOutlook:
    """Of making the cut, by the last round's result. Not found before that round is next."""
    if outlook := cut_chances(request.own_player.entry):
        return outlook
    raise Http404


@api.post("matches/<int:match>/reports/", Audience.PLAYER, ReportOutcome, body=OwnReport)
def report_result(request: EventRequest, match: int) -> dict[str, Any]:
    """To confirm an opponent's report, report the same score."""
    played = get_object_or_404(own_matches(request), pk=match)
    score = score_given(request.data, played, len(played.entries))
    status = reports.report_result(
        request.actor, played, score, drop=request.data["drop"], seen_version=request.data["seen_version"]
    )
    return {"status": status.value, "match": request.match(match)}


class SiteKey(Output):
    key = serializers.CharField(help_text="The `applicationServerKey` to subscribe with.")


class PushAddress(Input):
    endpoint = serializers.CharField(max_length=2000)


class Subscription(PushAddress):
    p256dh = serializers.CharField(max_length=100)
    auth = serializers.CharField(max_length=40)


@account.get("me/push/", Audience.SIGNED_IN, SiteKey)
def get_push_key(request: ApiRequest) -> dict[str, str]:
    return {"key": site_public_key()}


@account.put("me/push/", Audience.SIGNED_IN, body=Subscription, confidential=True)
def subscribe_to_push(request: ApiRequest) -> None:
    subscriptions.subscribe_to_push(
        request.actor, request.data["endpoint"], request.data["p256dh"], request.data["auth"]
    )


@account.post("me/push/remove/", Audience.SIGNED_IN, body=PushAddress, confidential=True)
def unsubscribe_from_push(request: ApiRequest) -> None:
    subscriptions.unsubscribe_from_push(request.actor, request.data["endpoint"])
