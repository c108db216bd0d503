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
from engine.standings.leagues import Qualification
from tournaments.actions import leagues as actions
from tournaments.api.adjustments import NewAdjustment
from tournaments.api.standings import PointsField
from tournaments.models import Event, EventWeight, League, LeagueAdjustment
from tournaments.models.leagues import LEAST_WEIGHT, MOST_WEIGHT
from tournaments.queries.leagues import LeagueLine, league_table
from web.api.endpoints import Endpoints
from web.api.errors import looking_up
from web.api.fields import (
    Input,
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
    event = serializers.CharField(source="event.public_name", help_text="Its name.")
    is_imported = serializers.BooleanField(source="event.is_imported")
    points = PointsField(help_text="Its weight included.")
    counts = serializers.BooleanField(help_text="It is among the player's best results.")


class SeriesStanding(Output):
    rank = serializers.IntegerField()
    name = serializers.CharField()
    total = PointsField()
    adjustment = serializers.IntegerField(source="row.adjustment", help_text="The part that staff gave or took.")
    events_missing = serializers.IntegerField(source="row.events_missing", help_text="To reach `min_events`.")
    qualification = serializers.ChoiceField([each.value for each in Qualification], source="row.qualification")
    results = SeriesResult(many=True)


class SeriesAdjustment(ModelOutput):
    profile = serializers.IntegerField(source="profile_id")

    class Meta:
        model = LeagueAdjustment
        fields = ["id", "profile", "points", "reason", "created_at", "taken_back_at"]


class NewSeriesAdjustment(NewAdjustment):
    profile = IntegerField(1, help_text="The player's id in the directory.")


class SeriesWeight(Output):
    event = serializers.CharField(source="event.slug")
    weight = PointsField()


class NewSeriesWeight(Input):
    event = serializers.SlugField(max_length=60)
    weight = serializers.DecimalField(5, 2, min_value=LEAST_WEIGHT, max_value=MOST_WEIGHT, help_text="1 removes it.")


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
def list_series_standings(request: OrganisationRequest, league: str) -> list[LeagueLine]:
    words = fold(request.query["q"])
    return [line for line in league_table(get_series(request, league)).lines if words in fold(line.name)]


@api.get(f"{LEAGUE}weights/", Permission.CREATE_EVENTS, SeriesWeight, paged=True)
def list_series_weights(request: OrganisationRequest, league: str) -> QuerySet[EventWeight]:
    """Other events count once."""
    found: League = get_series(request, league)
    return found.weights.select_related("event")


@api.put(f"{LEAGUE}weights/", Permission.CREATE_EVENTS, body=NewSeriesWeight)
def weigh_event(request: OrganisationRequest, league: str) -> None:
    """Multiply all the points that one event gives."""
    found = get_series(request, league)
    with looking_up("event"):
        event = get_object_or_404(request.organisation.events.all(), slug=request.data["event"])
    actions.weigh_event(request.actor, found, event, request.data["weight"])


@api.get(f"{LEAGUE}adjustments/", Permission.CREATE_EVENTS, SeriesAdjustment, paged=True)
def list_series_adjustments(request: OrganisationRequest, league: str) -> QuerySet[LeagueAdjustment]:
    found: League = get_series(request, league)
    return found.adjustments.all()


@api.post(f"{LEAGUE}adjustments/", Permission.CREATE_EVENTS, SeriesAdjustment, body=NewSeriesAdjustment, creates=True)
def adjust_series_points(request: OrganisationRequest, league: str) -> LeagueAdjustment:
    """It adds to the total, whichever events count, once the player has finished one of them."""
    found = get_series(request, league)
    with looking_up("profile"):
        profile = get_object_or_404(request.organisation.profiles.all(), pk=request.data.pop("profile"))
    return actions.adjust_league_points(request.actor, found, profile, **request.data)


@api.post(f"{LEAGUE}adjustments/<int:league_adjustment>/take-back/", Permission.CREATE_EVENTS, SeriesAdjustment)
def take_back_series_adjustment(request: OrganisationRequest, league: str, league_adjustment: int) -> LeagueAdjustment:
    found: LeagueAdjustment = get_object_or_404(list_series_adjustments(request, league), pk=league_adjustment)
    actions.take_back_league_adjustment(request.actor, found)
    return found
