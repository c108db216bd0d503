from collections.abc import Iterable
from functools import cached_property
from typing import Any, cast

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.api.requests import OrganisationRequest
from accounts.permissions import Permission, may
from accounts.queries import organisation_locked
from engine.folding import fold
from tournaments.actions import leagues as actions
from tournaments.models import Event, League
from tournaments.queries.leagues import LeagueLine, league_table
from web.api.endpoints import Endpoints
from web.api.fields import (
    IntegerField,
    LinkField,
    ModelInput,
    ModelOutput,
    Output,
    Search,
    SeenVersionField,
    VersionField,
)
from web.errors import ActionRefusedError
from web.pages import Audience
from web.versions import Values, attributes

# The released API calls a league a series, in its addresses, operations and types.
api = Endpoints("Leagues", OrganisationRequest)
LEAGUE = "series/<slug:league>/"


def _settings_of(league: League) -> Values:
    events = cast("Iterable[Event]", league.events.all())
    return {**attributes(*actions.SETTINGS)(league), "events": sorted(event.pk for event in events)}


class SeriesSerializer(ModelOutput):
    version = VersionField(_settings_of)
    url = LinkField(source="get_absolute_url")
    place_points = serializers.ListField(child=serializers.IntegerField())
    events = serializers.SerializerMethodField(help_text="Slugs. Only organisers see those of unlisted events.")

    class Meta:
        model = League
        fields = ["slug", "url", *actions.SETTINGS, "events", "version"]

    @cached_property
    def sees_unlisted(self) -> bool:
        call = self.context["request"]
        return may(call.visitor, Permission.CREATE_EVENTS, call.organisation)

    def get_events(self, league: League) -> list[str]:
        events = cast("Iterable[Event]", league.events.all())
        return [event.slug for event in events if self.sees_unlisted or event.is_public]


class SeriesSettings(ModelInput):
    place_points = serializers.ListField(child=IntegerField(), required=False, help_text="From first place down.")
    events = serializers.ListField(child=serializers.SlugField(max_length=60), max_length=500, required=False)

    class Meta:
        model = League
        fields = [*actions.SETTINGS, "events"]


class SeriesChanges(SeriesSettings):
    seen_version = SeenVersionField()

    class Meta(SeriesSettings.Meta):
        fields = [*SeriesSettings.Meta.fields, "seen_version"]


class SeriesResult(Output):
    event = serializers.CharField(help_text="Its name.")
    points = serializers.IntegerField()
    counts = serializers.BooleanField(help_text="It is among the player's best results.")


class SeriesStanding(Output):
    rank = serializers.IntegerField()
    name = serializers.CharField()
    total = serializers.IntegerField()
    results = SeriesResult(many=True)


def _save(request: OrganisationRequest, league: League | None) -> League:
    slugs = request.data.pop("events", None)
    events: Any = (
        league.events.all() if league and slugs is None else request.organisation.events.filter(slug__in=slugs or [])
    )
    if slugs and len(events) < len(set(slugs)):
        raise ActionRefusedError(_("A league holds only its own organisation’s events."), "foreign_event")
    return actions.save_league(request.actor, request.organisation, league, events=events, **request.data)


@api.get("series/", Audience.PUBLIC, SeriesSerializer, paged=True)
def list_series(request: OrganisationRequest) -> QuerySet[League]:
    return request.organisation.leagues.prefetch_related("events")


@api.post("series/", Permission.CREATE_EVENTS, SeriesSerializer, body=SeriesSettings, creates=True)
def create_series(request: OrganisationRequest) -> League:
    return _save(request, None)


@api.get(LEAGUE, Audience.PUBLIC, SeriesSerializer)
def get_series(request: OrganisationRequest, league: str) -> League:
    return get_object_or_404(request.organisation.leagues.all(), slug=league)


@api.patch(LEAGUE, Permission.CREATE_EVENTS, SeriesSerializer, body=SeriesChanges)
def update_series(request: OrganisationRequest, league: str) -> League:
    with organisation_locked(request.organisation):
        found = get_series(request, league)
        request.refuse_if_stale(_settings_of(found))
        return _save(request, found)


@api.delete(LEAGUE, Permission.CREATE_EVENTS)
def delete_series(request: OrganisationRequest, league: str) -> None:
    actions.delete_league(request.actor, get_series(request, league))


@api.get(f"{LEAGUE}standings/", Audience.PUBLIC, SeriesStanding, query=Search, paged=True)
def list_series_standings(request: OrganisationRequest, league: str) -> list[dict[str, Any]]:
    words, table = fold(request.query["q"]), league_table(get_series(request, league))
    return [_standing(line, table.events) for line in table.lines if words in fold(line.name)]


def _standing(line: LeagueLine, events: list[Event]) -> dict[str, Any]:
    played = ((event, cell) for event, cell in zip(events, line.cells, strict=True) if cell)
    return vars(line) | {"results": [{"event": event.public_name, **vars(cell)} for event, cell in played]}
