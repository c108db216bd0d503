"""A weekend, its events, its hall, its judge calls, its log and its staff."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.organisations import ORGANISE, Grant, Invitation
from accounts.api.requests import ApiRequest, OrganisationRequest
from accounts.permissions import Permission, may
from judging.api.floor import JudgeCall
from judging.models import Call
from judging.queries.floor import open_calls_of
from tournaments.actions import weekends as actions
from tournaments.api.serializers import EventName
from tournaments.models import Weekend, WeekendLogEntry, WeekendRole
from web.api.endpoints import Endpoints
from web.api.fields import (
    Input,
    LinkField,
    LinkToken,
    ModelInput,
    ModelOutput,
    Output,
    Search,
    SecretLink,
    SeenVersionField,
    VersionField,
)
from web.pages import Audience
from web.versions import attributes
from weekends.actions.pods import queues_locked
from weekends.api.requests import WeekendRequest
from weekends.queries.schedule import HallPlan, Slot, plan_of, schedule_of, search_log, weekends_shown

site = Endpoints("Weekends", ApiRequest)
of_organisation = Endpoints("Weekends", OrganisationRequest)
api = Endpoints("Weekends", WeekendRequest)
_settings_of = attributes(*actions.SETTINGS)


class WeekendSerializer(ModelOutput):
    version = VersionField(_settings_of)
    url = LinkField(source="get_absolute_url")

    class Meta:
        model = Weekend
        fields = ["slug", "url", *actions.SETTINGS, "version"]


class WeekendSettings(ModelInput):
    class Meta:
        model = Weekend
        fields = [*actions.SETTINGS]


class WeekendChanges(WeekendSettings):
    seen_version = SeenVersionField()

    class Meta(WeekendSettings.Meta):
        fields = [*actions.SETTINGS, "seen_version"]


class WeekendEvent(Input):
    event = serializers.SlugField(max_length=60)


class ScheduleSlot(Output):
    starts_at = serializers.DateTimeField()
    event = EventName()
    stage = serializers.IntegerField(source="stage.number", allow_null=True, help_text="Null for the event's start.")


class TablesOfEvent(Output):
    event = EventName()
    playing = serializers.ListField(child=serializers.IntegerField())
    kept = serializers.ListField(child=serializers.IntegerField(), help_text="Held for its next round.")
    set_aside = serializers.ListField(child=serializers.IntegerField(), help_text="It will soon need them.")


class WeekendHall(Output):
    free = serializers.ListField(child=serializers.IntegerField())
    events = TablesOfEvent(many=True)


class WeekendCall(JudgeCall):
    event = EventName(help_text="Claim and close the call there.")

    class Meta(JudgeCall.Meta):
        fields = [*JudgeCall.Meta.fields, "event"]


class WeekendLogLine(ModelOutput):
    class Meta:
        model = WeekendLogEntry
        fields = ["id", "at", "actor_name", "change", "subject", "before", "after"]


@of_organisation.get("weekends/", Audience.PUBLIC, WeekendSerializer, paged=True)
def list_weekends(request: OrganisationRequest) -> QuerySet[Weekend]:
    """Only staff see those that have no public event."""
    return weekends_shown(request.organisation, may(request.visitor, Permission.VIEW_BACKSTAGE, request.organisation))


@of_organisation.post("weekends/", Permission.CREATE_EVENTS, WeekendSerializer, body=WeekendSettings, creates=True)
def create_weekend(request: OrganisationRequest) -> Weekend:
    return actions.create_weekend(request.actor, request.organisation, **request.data)


@api.get("", Audience.PUBLIC, WeekendSerializer)
def get_weekend(request: WeekendRequest) -> Weekend:
    return request.weekend


@api.patch("", Permission.MANAGE_EVENT, WeekendSerializer, body=WeekendChanges)
def update_weekend(request: WeekendRequest) -> Weekend:
    with queues_locked(request.weekend):
        request.refuse_if_stale(_settings_of(request.weekend))
        actions.update_weekend(request.actor, request.weekend, **request.data)
    return request.weekend


@api.delete("", Permission.CREATE_EVENTS)
def delete_weekend(request: WeekendRequest) -> None:
    """Its events stay."""
    actions.delete_weekend(request.actor, request.weekend)


@api.get("schedule/", Audience.PUBLIC, ScheduleSlot, paged=True)
def list_schedule(request: WeekendRequest) -> list[Slot]:
    """Each event's start, and each stage's that has one."""
    return schedule_of(request.weekend, request.visitor)


@api.post("events/", Permission.MANAGE_EVENT, body=WeekendEvent)
def add_to_weekend(request: WeekendRequest) -> None:
    """Its unfinished matches at another event's tables move, and their players are told."""
    event = get_object_or_404(request.weekend.organisation.events.all(), slug=request.data["event"])
    actions.add_to_weekend(request.actor, request.weekend, event)


@api.delete("events/<slug:member>/", Permission.MANAGE_EVENT)
def remove_from_weekend(request: WeekendRequest, member: str) -> None:
    event = get_object_or_404(request.weekend.events.all(), slug=member)
    actions.remove_from_weekend(request.actor, request.weekend, event)


@api.get("hall/", Permission.VIEW_BACKSTAGE, WeekendHall)
def get_weekend_hall(request: WeekendRequest) -> HallPlan:
    return plan_of(request.weekend)


@api.get("calls/", Permission.JUDGE, WeekendCall, paged=True)
def list_weekend_calls(request: WeekendRequest) -> QuerySet[Call]:
    """The open calls of all its events: unclaimed ones first, then the oldest."""
    return open_calls_of(request.weekend.events.all())


@api.get("log/", Permission.VIEW_LOG, WeekendLogLine, query=Search, paged=True)
def list_weekend_log(request: WeekendRequest) -> QuerySet[WeekendLogEntry]:
    """Changes to its settings, staff and queues, latest first. Each event has its own log."""
    return search_log(request.weekend, request.query["q"])


@api.get("staff/", Permission.MANAGE_STAFF, Grant, paged=True)
def list_weekend_staff(request: WeekendRequest) -> QuerySet[WeekendRole]:
    return request.weekend.staff.select_related("user")


@api.post("staff/", Permission.MANAGE_STAFF, SecretLink, body=Invitation, creates=True)
def invite_weekend_staff(request: WeekendRequest) -> dict[str, str]:
    """The role counts in each of its events. Accept it at `me/weekend-roles/`."""
    return {"link": actions.invite_weekend_staff(request.actor, request.weekend, **request.data)}


@api.delete("staff/<int:weekend_grant>/", Permission.MANAGE_STAFF)
def remove_weekend_staff(request: WeekendRequest, weekend_grant: int) -> None:
    actions.remove_weekend_staff(request.actor, get_object_or_404(request.weekend.staff.all(), pk=weekend_grant))


@site.post("me/weekend-roles/", Audience.ACCOUNT, WeekendSerializer, body=LinkToken, scopes=ORGANISE)
def accept_weekend_role(request: ApiRequest) -> Weekend:
    return actions.accept_weekend_role(request.actor, request.data["token"]).weekend
