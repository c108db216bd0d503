"""Match times, the calendar of rounds, and one's own time zone."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.http import Http404, HttpResponse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.api.requests import ApiRequest
from accounts.permissions import Permission
from scheduling import queries
from scheduling.actions import rounds, times
from scheduling.calendars import match_calendar
from scheduling.models import Schedule
from scheduling.queries import MatchTimes, State
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import EntryName
from tournaments.locking import lock
from tournaments.models.stage import DAY, MAX_MINUTES
from web.api.endpoints import Endpoints, download
from web.api.fields import DateTimeField, Input, IntegerField, Output, SeenVersionField, VersionField
from web.pages import Audience
from web.time_zones import validate_time_zone

site = Endpoints("Match times", ApiRequest)
api = Endpoints("Match times", EventRequest)
TIMES = "matches/<int:match>/times/"


def _settings_of(schedule: Schedule) -> dict[str, Any]:
    stored = {name: getattr(schedule, name) for name in ("ends_on", "ends_at_hour", "pairs_by_itself")}
    return stored | {"round_days": queries.round_days_of(schedule.event)}


def _as_given(settings: Mapping[str, object]) -> Mapping[str, object]:
    return settings


@extend_schema_field({"type": "string", "pattern": "^[0-2][0-9]:[0-5][0-9]$", "example": "20:00"})
class HourField(serializers.TimeField):
    """An hour of the wall clock. The schema's `time` format would need an offset."""


class RoundCalendar(Input):
    round_days = serializers.IntegerField(min_value=1, max_value=MAX_MINUTES // DAY, allow_null=True, required=False)
    ends_on = serializers.IntegerField(
        min_value=0, max_value=6, allow_null=True, required=False, help_text="0 is Monday."
    )
    ends_at_hour = HourField(
        format="%H:%M", input_formats=["%H:%M"], allow_null=True, required=False, help_text="In the event's zone."
    )
    pairs_by_itself = serializers.BooleanField(required=False)
    version = VersionField(_as_given)
    seen_version = SeenVersionField()


class OfferedTime(Output):
    starts_at = serializers.DateTimeField()
    entries = EntryName(many=True, help_text="Those who can play then.")


class MatchTimesSerializer(Output):
    match = serializers.IntegerField(source="match.pk")
    table = serializers.IntegerField(source="match.table")
    entries = EntryName(source="match.entries", many=True)
    state = serializers.ChoiceField(State.values)
    starts_at = serializers.DateTimeField(allow_null=True, help_text="The agreed time.")
    deadline = serializers.DateTimeField(allow_null=True)
    offers = OfferedTime(source="proposals", many=True)
    awaited = EntryName(many=True)


class NewOffers(Input):
    times = serializers.ListField(child=DateTimeField(), min_length=1, max_length=times.MOST_OFFERS)
    seen_version = IntegerField(required=False, help_text="The match's `version`.")


class OneTime(Input):
    time = DateTimeField()


class Zone(Input):
    time_zone = serializers.CharField(max_length=64, validators=[validate_time_zone])


class ChosenZone(Output):
    time_zone = serializers.CharField(allow_null=True)


@api.get("round-calendar/", Permission.MANAGE_EVENT, RoundCalendar)
def get_round_calendar(request: EventRequest) -> dict[str, Any]:
    return _settings_of(queries.schedule_of(request.event))


@api.patch("round-calendar/", Permission.MANAGE_EVENT, RoundCalendar, body=RoundCalendar)
@transaction.atomic
def configure_round_calendar(request: EventRequest) -> dict[str, Any]:
    """For the rounds to come."""
    lock(request.event)
    request.refuse_if_stale(get_round_calendar(request))
    return _settings_of(rounds.configure_schedule(request.actor, request.event, **request.data))


@api.get("match-times/", Permission.VIEW_BACKSTAGE, MatchTimesSerializer, paged=True)
def list_match_times(request: EventRequest) -> list[MatchTimes]:
    """Of the current round, if it lasts days. Silent tables come first."""
    round_ = queries.round_to_arrange(request.event)
    return queries.overview_of(round_) if round_ else []


@api.get("me/match-time/", Audience.PLAYER, MatchTimesSerializer)
def get_my_match_time(request: EventRequest) -> MatchTimes:
    """Not found without an opponent in a round that lasts days."""
    if match := queries.match_to_arrange(request.event, request.own_player.entry_id):
        return queries.times_of(match)
    raise Http404


@api.get("me/match-time/calendar/", Audience.PLAYER, media_types=("text/calendar",))
def get_my_match_calendar(request: EventRequest) -> HttpResponse:
    return download(match_calendar(get_my_match_time(request)), "text/calendar; charset=utf-8", "match.ics")


@api.post(TIMES, Audience.PLAYER, MatchTimesSerializer, body=NewOffers)
def offer_times(request: EventRequest, match: int) -> MatchTimes:
    """A time that every entry of the match has offered is agreed."""
    times.offer_times(request.actor, request.match(match), **request.data)
    return get_my_match_time(request)


@api.post(f"{TIMES}accept/", Audience.PLAYER, MatchTimesSerializer, body=OneTime)
def accept_time(request: EventRequest, match: int) -> MatchTimes:
    times.accept_time(request.actor, request.match(match), request.data["time"])
    return get_my_match_time(request)


@api.post(f"{TIMES}withdraw/", Audience.PLAYER, MatchTimesSerializer, body=OneTime)
def withdraw_time(request: EventRequest, match: int) -> MatchTimes:
    times.withdraw_time(request.actor, request.match(match), request.data["time"])
    return get_my_match_time(request)


@api.post(f"{TIMES}cancel/", Audience.PLAYER, MatchTimesSerializer, body=OneTime)
def cancel_time(request: EventRequest, match: int) -> MatchTimes:
    """It fails with `stale` if another time is agreed."""
    times.cancel_time(request.actor, request.match(match), request.data["time"])
    return get_my_match_time(request)


@site.get("me/time-zone/", Audience.SIGNED_IN, ChosenZone)
def get_my_zone(request: ApiRequest) -> dict[str, str | None]:
    """Where it is null, mail and pages give match times in each event's zone."""
    zone = queries.own_zone(request.actor.pk)
    return {"time_zone": zone.key if zone else None}


@site.put("me/time-zone/", Audience.SIGNED_IN, ChosenZone, body=Zone)
def choose_my_zone(request: ApiRequest) -> dict[str, str | None]:
    times.choose_zone(request.actor, request.data["time_zone"])
    return get_my_zone(request)
