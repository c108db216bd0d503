"""Events, and the games that they may play."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.api.requests import ApiRequest
from accounts.models import Organisation, TokenScope, User
from accounts.permissions import Permission
from engine.folding import fold
from engine.games import OTHER_GAME, Build, Game, event_games
from tournaments.actions import announcements, events, repairs, teams
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import ProblemOfEvent, RoundSerializer, SeenRound
from tournaments.locking import lock
from tournaments.models import Event
from tournaments.models.stage import MAX_MINUTES, MAX_ROUNDS
from tournaments.queries.consistency import problems_of
from tournaments.queries.events import events_played_by, events_staffed_by, with_attendance
from tournaments.queries.rounds import Progress, Step, progress_of
from web import pictures
from web.api.endpoints import Endpoints
from web.api.errors import looking_up
from web.api.fields import (
    DateTimeField,
    Input,
    IntegerField,
    LinkField,
    LocalisedField,
    ModelInput,
    ModelOutput,
    Output,
    Search,
    SeenVersionField,
    TextField,
    VersionField,
)
from web.pages import Audience
from web.text import absolute_url
from web.versions import attributes

site = Endpoints("Events", ApiRequest)
api = Endpoints("Events", EventRequest)
SETTINGS = [*events.EDITABLE, *events.REGISTRATION_SETTINGS]
games = Endpoints("Games", ApiRequest)
_settings_of = attributes(*SETTINGS, "team_size")
_hall_of = attributes("table_ranges", "mails_players")


class EventSerializer(ModelOutput):
    url = LinkField(source="get_absolute_url")
    organisation = serializers.CharField(source="organisation.slug")
    game = serializers.CharField(source="game_key")
    format = serializers.CharField(source="format_key")
    attendance = serializers.SerializerMethodField()
    takes_registrations = serializers.BooleanField()
    picture = serializers.SerializerMethodField(help_text="Its address.")
    is_imported = serializers.BooleanField(help_text="It was played elsewhere, and has standings but no rounds.")
    version = VersionField(_settings_of)

    class Meta:
        model = Event
        fields = ["slug", "url", "organisation", "game", "format", "status", "team_size", *SETTINGS]
        fields += ["attendance", "takes_registrations", "is_imported", "is_draft", "picture", "version"]

    def get_picture(self, event: Event) -> str | None:
        return absolute_url(event.picture_path) if event.picture_id else None

    def get_attendance(self, event: Event) -> int:
        counted: int | None = getattr(event, "attendance", None)
        return event.entries.taking_part().count() if counted is None else counted


class EventSettings(ModelInput):
    class Meta:
        model = Event
        fields = [*SETTINGS, "team_size"]


class EventChanges(EventSettings):
    seen_version = SeenVersionField()

    class Meta(EventSettings.Meta):
        fields = [*EventSettings.Meta.fields, "seen_version"]


class NewEvent(EventSettings):
    organisation = serializers.SlugField(max_length=60)
    game = serializers.SlugField(source="game_key", max_length=30)
    format = serializers.SlugField(
        source="format_key", max_length=40, required=False, allow_blank=True, help_text="Only `other` may go without."
    )
    rounds = IntegerField(
        1, MAX_ROUNDS, required=False, help_text="Swiss rounds. The game's policy decides by default."
    )
    minutes = IntegerField(0, MAX_MINUTES, required=False)
    cut = IntegerField(0, 1024, required=False, help_text="8 for a top 8, 0 for none.")

    class Meta(EventSettings.Meta):
        fields = ["organisation", "game", "format", "rounds", "minutes", "cut", "is_draft", *EventSettings.Meta.fields]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["game_key"] != OTHER_GAME.key and not attrs.get("format_key"):
            raise serializers.ValidationError({"format": [self.fields["format"].error_messages["required"]]})
        return attrs


class EventCopy(Input):
    name = serializers.CharField(max_length=120)
    starts_at = DateTimeField()
    is_draft = serializers.BooleanField(default=False, help_text="A draft's copy is a draft anyway.")


class EventFilter(Search):
    game = TextField(30)
    format = TextField(40)
    organisation = TextField(60)
    status = serializers.ChoiceField(Event.Status.values, required=False)
    since = DateTimeField(required=False)
    until = DateTimeField(required=False)
    mine = serializers.ChoiceField(["playing", "staffing"], required=False, help_text="Unlisted events too.")
    order = serializers.ChoiceField(["earliest", "latest"], default="earliest")


class ProgressSerializer(Output):
    step = serializers.ChoiceField([step.value for step in Step], help_text="What staff do next.")
    stage = serializers.IntegerField(source="stage.number")
    round = RoundSerializer(allow_null=True)
    draft = serializers.SerializerMethodField(help_text="The id of the round that waits to be published.")
    problems = serializers.SerializerMethodField(help_text="What is inconsistent, or waits for a decision.")

    @extend_schema_field(ProblemOfEvent(many=True))
    def get_problems(self, progress: Progress) -> Any:
        return ProblemOfEvent(problems_of(progress.stage.event, progress), many=True).data

    def get_draft(self, progress: Progress) -> int | None:
        return progress.draft.pk if progress.draft else None


class Finishing(SeenRound):
    winner = IntegerField(1, required=False, help_text="An entry among those who would share first place.")


class JoinCode(Output):
    code = serializers.CharField(source="join_code")
    url = LinkField(source="join_path")


class Hall(ModelInput):
    version = VersionField(_hall_of)
    seen_version = SeenVersionField()

    class Meta:
        model = Event
        fields = ["table_ranges", "mails_players", "version", "seen_version"]


@site.get("events/", Audience.PUBLIC, EventSerializer, query=EventFilter, paged=True)
def list_events(request: ApiRequest) -> QuerySet[Any]:
    """Listed events, or with `mine` the caller's own."""
    asked = request.query
    columns = {"game": "game_key", "format": "format_key", "organisation": "organisation__slug", "status": "status"}
    columns |= {"since": "starts_at__gte", "until": "starts_at__lt"}
    conditions = [Q(search_words__contains=word) for word in fold(asked["q"]).split()[:5]]
    conditions += [Q((column, asked[name])) for name, column in columns.items() if asked.get(name)]
    found = with_attendance(_events_for(request, asked.get("mine")).filter(*conditions))
    return found.reverse() if asked["order"] == "latest" else found


def _events_for(request: ApiRequest, mine: str | None) -> QuerySet[Event]:
    if mine is None:
        return Event.objects.public()
    if mine == "playing" and request.has_scope(TokenScope.PLAY):
        return events_played_by(request.actor)
    if mine == "staffing" and isinstance(request.visitor, User) and request.visitor.ceiling:
        return events_staffed_by(request.visitor)
    return Event.objects.none()


@site.post("events/", Audience.ACCOUNT, EventSerializer, body=NewEvent, creates=True, scopes=(TokenScope.ORGANISE,))
def create_event(request: ApiRequest) -> Event:
    """By an owner or an organiser of `organisation`. It is published at once, unless `is_draft` is true."""
    with looking_up("organisation"):
        organisation = get_object_or_404(Organisation, slug=request.data.pop("organisation"))
    return events.create_event(request.actor, organisation, **request.data)


@api.get("", Audience.PUBLIC, EventSerializer)
def get_event(request: EventRequest) -> Event:
    """An unlisted event opens to whoever has its slug, as its page does."""
    return request.event


@api.patch("", Permission.MANAGE_EVENT, EventSerializer, body=EventChanges)
@transaction.atomic
def update_event(request: EventRequest) -> Event:
    lock(request.event)
    request.refuse_if_stale(_settings_of(request.event))
    if "team_size" in request.data:
        teams.set_team_size(request.actor, request.event, request.data.pop("team_size"))
    events.update_event(request.actor, request.event, **request.data)
    return request.event


@api.delete("", Permission.CREATE_EVENTS)
def delete_event(request: EventRequest) -> None:
    """For good, with its players, results and log. It is refused while the event holds money."""
    events.delete_event(request.actor, request.event)


@api.post("publish/", Permission.MANAGE_EVENT, EventSerializer)
def publish_event(request: EventRequest) -> Event:
    """Open a draft to everyone."""
    events.publish_event(request.actor, request.event)
    return request.event


@api.put("picture/", Permission.MANAGE_EVENT, EventSerializer, upload=pictures.MAX_BYTES)
def set_event_picture(request: EventRequest) -> Event:
    """A JPEG, PNG, WebP or GIF file."""
    events.set_picture(request.actor, request.event, request.content)
    return request.event


@api.delete("picture/", Permission.MANAGE_EVENT)
def remove_event_picture(request: EventRequest) -> None:
    events.set_picture(request.actor, request.event, None)


@api.post("copy/", Permission.CREATE_EVENTS, EventSerializer, body=EventCopy, creates=True)
def copy_event(request: EventRequest) -> Event:
    """Settings and structure, without players or staff."""
    return events.copy_event(request.actor, request.event, **request.data)


@api.post("finish/", Permission.RUN_ROUNDS, EventSerializer, body=Finishing)
def finish_event(request: EventRequest) -> Event:
    """If no final decided a bracket, those still in it share first place, unless `winner` names one."""
    winner = request.entries([request.data["winner"]])[0] if "winner" in request.data else None
    events.finish_event(request.actor, request.event, winner=winner, seen_round=request.data.get("seen_round"))
    return request.event


@api.post("cancel/", Permission.MANAGE_EVENT, EventSerializer)
def cancel_event(request: EventRequest) -> Event:
    events.cancel_event(request.actor, request.event)
    return request.event


@api.post("reopen/", Permission.MANAGE_EVENT, EventSerializer)
def reopen_event(request: EventRequest) -> Event:
    events.reopen_event(request.actor, request.event)
    return request.event


@api.get("progress/", Permission.VIEW_BACKSTAGE, ProgressSerializer)
def get_progress(request: EventRequest) -> Progress:
    return progress_of(request.event)


@api.get("join-code/", Permission.MANAGE_ENTRIES, JoinCode)
def get_join_code(request: EventRequest) -> Event:
    return request.event


@api.post("join-code/", Permission.MANAGE_ENTRIES, JoinCode)
def renew_join_code(request: EventRequest) -> Event:
    events.renew_join_code(request.actor, request.event)
    return request.event


@api.get("hall/", Permission.RUN_ROUNDS, Hall)
def get_hall(request: EventRequest) -> Event:
    return request.event


@api.patch("hall/", Permission.RUN_ROUNDS, Hall, body=Hall)
@transaction.atomic
def update_hall(request: EventRequest) -> Event:
    lock(request.event)
    request.refuse_if_stale(_hall_of(request.event))
    if "table_ranges" in request.data:
        repairs.set_table_ranges(request.actor, request.event, request.data["table_ranges"])
    if "mails_players" in request.data:
        announcements.set_event_mail(request.actor, request.event, wanted=request.data["mails_players"])
    return request.event


class FormatSerializer(Output):
    key = serializers.CharField()
    name = LocalisedField()
    build = serializers.ChoiceField([build.value for build in Build])
    pod_size = serializers.IntegerField()
    team_size = serializers.IntegerField()
    wins_needed = serializers.IntegerField()


class ListExport(Output):
    key = serializers.CharField()
    name = LocalisedField(source="label")


class GameSerializer(Output):
    key = serializers.CharField()
    name = LocalisedField(source="label")
    has_cards = serializers.BooleanField(help_text="False for `other`, which only events can use.")
    formats = FormatSerializer(many=True)
    list_exports = ListExport(many=True, source="decks.exports")


@games.get("games/", Audience.PUBLIC, GameSerializer, paged=True)
def list_games(request: ApiRequest) -> list[Game]:
    return list(event_games().values())
