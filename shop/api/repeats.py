"""An event that repeats. Each date is an event, with all the usual endpoints."""

from typing import Any

from rest_framework import serializers

from accounts.permissions import Permission, require
from shop.actions import repeats
from shop.models import Repeat
from shop.queries.repeats import occurrence_of
from tournaments.actions.copies import PARTS
from tournaments.api.requests import EventRequest
from web.api.endpoints import Endpoints
from web.api.fields import Input, Output

api = Endpoints("Repeats", EventRequest)
MOST_DAYS = 500


def _days(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.DateField(), max_length=MOST_DAYS, default=list, **options)


class RepeatDate(Output):
    day = serializers.DateField()
    event = serializers.CharField(source="event.slug", allow_null=True)
    is_skipped = serializers.BooleanField()


class RepeatSerializer(Output):
    every = serializers.ChoiceField(Repeat.Every.values, allow_null=True)
    until = serializers.DateField(allow_null=True)
    dates = RepeatDate(many=True)


class RepeatEnd(Input):
    until = serializers.DateField(help_text="The last day that may have an event.")


class NewRepeat(RepeatEnd):
    every = serializers.ChoiceField(
        Repeat.Every.values, default="week", help_text="`month` is such as the second Friday, `month_end` the last."
    )
    skipped = _days()


class RepeatDay(Input):
    day = serializers.DateField()


class FollowingChanges(Input):
    parts = serializers.ListField(
        child=serializers.ChoiceField(PARTS),
        min_length=1,
        max_length=100,
        help_text="`extras` are prices, prizes, questions, house formats, tables, remote play and leagues.",
    )
    except_days = _days()


class UnchangedDate(Output):
    event = serializers.CharField()
    reason = serializers.CharField()


class FollowingChanged(Output):
    changed = serializers.ListField(child=serializers.CharField())
    refused = UnchangedDate(many=True)


@api.get("repeat/", Permission.CREATE_EVENTS, RepeatSerializer)
def get_repeat(request: EventRequest) -> dict[str, Any]:
    """`every` is null if the event does not repeat."""
    require(request.actor, Permission.CREATE_EVENTS, request.event.organisation)
    own = occurrence_of(request.event)
    if own is None:
        return {"every": None, "until": None, "dates": []}
    repeat = own.repeat
    return {"every": repeat.every, "until": repeat.until, "dates": repeat.occurrences.select_related("event")}


@api.post("repeat/", Permission.CREATE_EVENTS, RepeatSerializer, body=NewRepeat, creates=True)
def repeat_event(request: EventRequest) -> dict[str, Any]:
    """Copy the event to each date to come, at the same hour. A draft's copies are drafts."""
    repeats.repeat_event(request.actor, request.event, **request.data)
    return get_repeat(request)


@api.put("repeat/end/", Permission.CREATE_EVENTS, RepeatSerializer, body=RepeatEnd)
def set_repeat_end(request: EventRequest) -> dict[str, Any]:
    """New dates are copies of this event. An earlier end is refused while a date past it has entries."""
    repeats.set_repeat_end(request.actor, request.event, request.data["until"])
    return get_repeat(request)


@api.post("repeat/skip/", Permission.CREATE_EVENTS, body=RepeatDay)
def skip_date(request: EventRequest) -> None:
    """That date's event is deleted, or cancelled if it has entries."""
    repeats.skip_date(request.actor, request.event, request.data["day"])


@api.post("repeat/restore/", Permission.CREATE_EVENTS, RepeatSerializer, body=RepeatDay)
def restore_date(request: EventRequest) -> dict[str, Any]:
    repeats.restore_date(request.actor, request.event, request.data["day"])
    return get_repeat(request)


@api.post("repeat/publish/", Permission.CREATE_EVENTS, RepeatSerializer)
def publish_repeat(request: EventRequest) -> dict[str, Any]:
    repeats.publish_repeat(request.actor, request.event)
    return get_repeat(request)


@api.post("repeat/following/", Permission.CREATE_EVENTS, FollowingChanged, body=FollowingChanges)
def change_following(request: EventRequest) -> dict[str, Any]:
    """Give these parts of this event to its following dates, but for those that have begun or are skipped."""
    applied = repeats.change_following(request.actor, request.event, **request.data)
    return {
        "changed": [event.slug for event in applied.changed],
        "refused": [{"event": event.slug, "reason": reason} for event, reason in applied.refused],
    }
