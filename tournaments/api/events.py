from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.calls import Call
from accounts.api.endpoints import Endpoints
from accounts.api.errors import looking_up
from accounts.api.shapes import Input, Link, ModelInput, ModelOutput, Moment, Number, Output, Search, Words
from accounts.models import Organisation, TokenScope, User
from accounts.permissions import Permission
from accounts.views.access import Audience
from engine.folding import fold
from tournaments.actions import alerts, copying, events, hall, teams
from tournaments.api.calls import EventCall
from tournaments.api.shapes import RoundSerializer
from tournaments.models import Event
from tournaments.models.stage import MAX_MINUTES, MAX_ROUNDS
from tournaments.queries.events import events_played_by, events_staffed_by, with_attendance
from tournaments.queries.progress import Progress, Step, progress_of

site = Endpoints("Events")
api = Endpoints("Events", EventCall)
SETTINGS = [*events.EDITABLE, *events.REGISTRATION_SETTINGS]


class EventSerializer(ModelOutput):
    url = Link(source="get_absolute_url")
    organisation = serializers.CharField(source="organisation.slug")
    game = serializers.CharField(source="game_key")
    format = serializers.CharField(source="format_key")
    attendance = serializers.SerializerMethodField()
    takes_registrations = serializers.BooleanField()

    class Meta:
        model = Event
        fields = ["slug", "url", "organisation", "game", "format", "status", "team_size", *SETTINGS]
        fields += ["attendance", "takes_registrations"]

    def get_attendance(self, event: Event) -> int:
        counted: int | None = getattr(event, "attendance", None)
        return event.entries.taking_part().count() if counted is None else counted


class EventSettings(ModelInput):
    class Meta:
        model = Event
        fields = [*SETTINGS, "team_size"]


class NewEvent(EventSettings):
    organisation = serializers.SlugField(max_length=60)
    game = serializers.SlugField(source="game_key", max_length=30)
    format = serializers.SlugField(source="format_key", max_length=40)
    rounds = Number(1, MAX_ROUNDS, required=False, help_text="Swiss rounds. The game's policy decides by default.")
    minutes = Number(0, MAX_MINUTES, required=False)
    cut = Number(0, 1024, required=False, help_text="8 for a top 8, 0 for none.")

    class Meta(EventSettings.Meta):
        fields = ["organisation", "game", "format", "rounds", "minutes", "cut", *EventSettings.Meta.fields]


class EventCopy(Input):
    name = serializers.CharField(max_length=120)
    starts_at = Moment()


class EventFilter(Search):
    game = Words(30)
    format = Words(40)
    organisation = Words(60)
    status = serializers.ChoiceField(Event.Status.values, required=False)
    since = Moment(required=False)
    until = Moment(required=False)
    mine = serializers.ChoiceField(["playing", "staffing"], required=False, help_text="Unlisted events too.")
    order = serializers.ChoiceField(["earliest", "latest"], default="earliest")


class ProgressSerializer(Output):
    step = serializers.ChoiceField([step.value for step in Step], help_text="What staff do next.")
    stage = serializers.IntegerField(source="stage.number")
    round = RoundSerializer(allow_null=True)
    draft = serializers.SerializerMethodField(help_text="The id of the round that waits to be published.")

    def get_draft(self, progress: Progress) -> int | None:
        return progress.draft.pk if progress.draft else None


class JoinCode(Output):
    code = serializers.CharField(source="join_code")
    url = Link(source="join_path")


class Hall(ModelInput):
    class Meta:
        model = Event
        fields = ["table_ranges", "mails_players"]


@site.get("events/", Audience.PUBLIC, EventSerializer, query=EventFilter, paged=True)
def list_events(call: Call) -> QuerySet[Any]:
    """Listed events, or with `mine` the caller's own."""
    asked = call.query
    columns = {"game": "game_key", "format": "format_key", "organisation": "organisation__slug", "status": "status"}
    columns |= {"since": "starts_at__gte", "until": "starts_at__lt"}
    conditions = [Q(search_words__contains=word) for word in fold(asked["q"]).split()[:5]]
    conditions += [Q((column, asked[name])) for name, column in columns.items() if asked.get(name)]
    found = with_attendance(_events_for(call, asked.get("mine")).filter(*conditions))
    return found.reverse() if asked["order"] == "latest" else found


def _events_for(call: Call, mine: str | None) -> QuerySet[Event]:
    if mine is None:
        return Event.objects.filter(is_listed=True)
    if mine == "playing" and call.has_scope(TokenScope.PLAY):
        return events_played_by(call.actor)
    if mine == "staffing" and isinstance(call.visitor, User) and call.visitor.ceiling:
        return events_staffed_by(call.visitor)
    return Event.objects.none()


@site.post("events/", Audience.ACCOUNT, EventSerializer, body=NewEvent, creates=True, scopes=(TokenScope.ORGANISE,))
def create_event(call: Call) -> Event:
    """By an owner or an organiser of `organisation`."""
    with looking_up("organisation"):
        organisation = get_object_or_404(Organisation, slug=call.data.pop("organisation"))
    return events.create_event(call.actor, organisation, **call.data)


@api.get("", Audience.PUBLIC, EventSerializer)
def get_event(call: EventCall) -> Event:
    """An unlisted event opens to whoever has its slug, as its page does."""
    return call.event


@api.patch("", Permission.MANAGE_EVENT, EventSerializer, body=EventSettings)
@transaction.atomic
def update_event(call: EventCall) -> Event:
    if "team_size" in call.data:
        teams.set_team_size(call.actor, call.event, call.data.pop("team_size"))
    events.update_event(call.actor, call.event, **call.data)
    return call.event


@api.post("copy/", Permission.CREATE_EVENTS, EventSerializer, body=EventCopy, creates=True)
def copy_event(call: EventCall) -> Event:
    """Settings and structure, without players or staff."""
    return copying.copy_event(call.actor, call.event, **call.data)


@api.post("finish/", Permission.RUN_ROUNDS, EventSerializer)
def finish_event(call: EventCall) -> Event:
    events.finish_event(call.actor, call.event)
    return call.event


@api.post("cancel/", Permission.MANAGE_EVENT, EventSerializer)
def cancel_event(call: EventCall) -> Event:
    events.cancel_event(call.actor, call.event)
    return call.event


@api.post("reopen/", Permission.MANAGE_EVENT, EventSerializer)
def reopen_event(call: EventCall) -> Event:
    events.reopen_event(call.actor, call.event)
    return call.event


@api.get("progress/", Permission.VIEW_BACKSTAGE, ProgressSerializer)
def get_progress(call: EventCall) -> Progress:
    return progress_of(call.event)


@api.get("join-code/", Permission.MANAGE_ENTRIES, JoinCode)
def get_join_code(call: EventCall) -> Event:
    return call.event


@api.post("join-code/", Permission.MANAGE_ENTRIES, JoinCode)
def renew_join_code(call: EventCall) -> Event:
    events.renew_join_code(call.actor, call.event)
    return call.event


@api.get("hall/", Permission.RUN_ROUNDS, Hall)
def get_hall(call: EventCall) -> Event:
    return call.event


@api.patch("hall/", Permission.RUN_ROUNDS, Hall, body=Hall)
@transaction.atomic
def update_hall(call: EventCall) -> Event:
    if "table_ranges" in call.data:
        hall.set_table_ranges(call.actor, call.event, call.data["table_ranges"])
    if "mails_players" in call.data:
        alerts.set_event_mail(call.actor, call.event, wanted=call.data["mails_players"])
    return call.event
