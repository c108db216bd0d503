from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.models import Organisation
from accounts.permissions import Permission, may
from accounts.views.access import locks_organisation, organisation_page, signed_in
from accounts.views.organisations import render_organisation
from engine.folding import fold
from tournaments.actions.leagues import (
    adjust_league_points,
    delete_league,
    save_league,
    take_back_league_adjustment,
    weigh_event,
)
from tournaments.forms.leagues import LeagueAdjustmentForm, LeagueForm, WeightForm
from tournaments.models import Event
from tournaments.queries.events import with_attendance
from tournaments.queries.leagues import LeagueTable, league_table
from web.page_cache import VersionedCache
from web.pages import FORM, POST, Audience, paged, refusals_on, searched, submitted

_rendered: VersionedCache[str] = VersionedCache(100)


@organisation_page(Audience.PUBLIC)
def index(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    context: dict[str, object] = {"page": paged(request, organisation.leagues.all())}
    return render_organisation(request, organisation, "tournaments/leagues/index.html", context)


@organisation_page(Audience.PUBLIC)
def show(request: HttpRequest, organisation: Organisation, league: str) -> HttpResponse:
    found = get_object_or_404(organisation.leagues.all(), slug=league)
    table, is_staff = league_table(found), may(request.user, Permission.VIEW_BACKSTAGE, organisation)
    coming = Event.objects.filter(leagues=found, status__in=[Event.Status.REGISTRATION, Event.Status.RUNNING])
    if not is_staff:
        coming = coming.public()
    key = (request.get_full_path(), get_language(), is_staff)
    context: dict[str, object] = {
        "league": found,
        "counted": table.events,
        "table": _rendered.get(key, table, lambda: _render_table(request, table, is_staff)),
        "coming": with_attendance(coming),
    }
    return render_organisation(request, organisation, "tournaments/leagues/show.html", context)


def _render_table(request: HttpRequest, table: LeagueTable, is_staff: bool) -> str:
    words = searched(request)
    page = paged(request, [line for line in table.lines if words in fold(line.name)])
    context = {"table": table, "page": page, "is_staff": is_staff}
    return render_to_string("tournaments/leagues/table.html", context, request)


@organisation_page(Permission.CREATE_EVENTS, FORM)
@locks_organisation
def edit(request: HttpRequest, organisation: Organisation, league: str | None = None) -> HttpResponse:
    found = get_object_or_404(organisation.leagues.all(), slug=league) if league else None
    form = LeagueForm(submitted(request), organisation, found)
    if form.is_valid():
        with refusals_on(form):
            return redirect(save_league(signed_in(request), organisation, found, **form.cleaned_data))
    return render_organisation(request, organisation, "tournaments/leagues/edit.html", {"league": found, "form": form})


@organisation_page(Permission.CREATE_EVENTS, POST)
def delete(request: HttpRequest, organisation: Organisation, league: str) -> HttpResponse:
    delete_league(signed_in(request), get_object_or_404(organisation.leagues.all(), slug=league))
    return redirect("tournaments:leagues", organisation.slug)


@organisation_page(Permission.CREATE_EVENTS, FORM)
def points(request: HttpRequest, organisation: Organisation, league: str) -> HttpResponse:
    found = get_object_or_404(organisation.leagues.all(), slug=league)
    form = LeagueAdjustmentForm(submitted(request), found)
    if form.is_valid():
        with refusals_on(form):
            profile = get_object_or_404(organisation.profiles.all(), pk=form.cleaned_data["profile"])
            adjust_league_points(signed_in(request), found, **form.cleaned_data | {"profile": profile})
            messages.success(request, _("Saved."))
            return redirect("tournaments:league_points", organisation.slug, league)
        form.catch_up()
    context = {
        "league": found,
        "form": form,
        "adjustments": found.adjustments.select_related("profile__merged_into", "made_by", "taken_back_by").reverse(),
        "ranked": {line.profile_id for line in league_table(found).lines},
        "weights": found.weights.select_related("event"),
        "weight_form": WeightForm(None, found),
    }
    return render_organisation(request, organisation, "tournaments/leagues/points.html", context)


@organisation_page(Permission.CREATE_EVENTS, POST)
def take_back(request: HttpRequest, organisation: Organisation, league: str, league_adjustment: int) -> HttpResponse:
    found = get_object_or_404(organisation.leagues.all(), slug=league)
    take_back_league_adjustment(signed_in(request), get_object_or_404(found.adjustments.all(), pk=league_adjustment))
    return redirect("tournaments:league_points", organisation.slug, league)


@organisation_page(Permission.CREATE_EVENTS, POST)
def weigh(request: HttpRequest, organisation: Organisation, league: str) -> HttpResponse:
    found = get_object_or_404(organisation.leagues.all(), slug=league)
    form = WeightForm(request.POST, found)
    if not form.is_valid():
        raise ValidationError([str(message) for errors in form.errors.values() for message in errors])
    weigh_event(signed_in(request), found, **form.cleaned_data)
    messages.success(request, _("Saved."))
    return redirect("tournaments:league_points", organisation.slug, league)
