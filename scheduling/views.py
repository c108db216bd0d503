"""A player's page for their match's time, the staff's view of all tables, and the settings."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.permissions import Permission
from accounts.views.access import signed_in
from scheduling.actions.rounds import configure_schedule
from scheduling.actions.times import accept_time, cancel_time, choose_zone, offer_times, withdraw_time
from scheduling.calendars import match_calendar
from scheduling.forms import OfferForm, ScheduleForm, ZoneForm
from scheduling.queries import match_to_arrange, overview_of, own_zone, round_to_arrange, schedule_of, times_of
from tournaments.models import Event, Match
from tournaments.models.event import YEARS
from tournaments.views.access import EventHttpRequest, event_page, locks_event, seen
from web.errors import ActionRefusedError
from web.pages import FORM, POST, Audience, go_back, page, paged, refusals_on, submitted

ANSWERS: dict[str, Callable[[User, Match, datetime], None]] = {
    "accept": accept_time,
    "withdraw": withdraw_time,
    "cancel": cancel_time,
}


def _own_match(request: EventHttpRequest) -> Match | None:
    assert request.viewer.player is not None
    return match_to_arrange(request.viewer.event, request.viewer.player.entry_id)


def _match_shown(request: EventHttpRequest) -> Match:
    """Return the reader's match, if it is the one that their page showed."""
    match = _own_match(request)
    if match is None or match.pk != seen(request, "match"):
        raise ActionRefusedError(_("This table changed meanwhile. Look at it again."), "stale")
    return match


def _zone_context(request: EventHttpRequest) -> dict[str, Any]:
    chosen = own_zone(request.user.pk)
    zone = chosen or request.viewer.event.zone
    return {"zone": zone, "has_own_zone": bool(chosen), "zone_form": ZoneForm(initial={"time_zone": zone.key})}


@event_page(Audience.PLAYER, FORM)
def own_match(request: EventHttpRequest, event: Event) -> HttpResponse:
    match = _match_shown(request) if request.method == "POST" else _own_match(request)
    context = _zone_context(request)
    if match:
        form = OfferForm(submitted(request), context["zone"], match.version)
        if form.is_valid():
            if form.cleaned_data["seen_version"] not in (None, match.version):
                raise ActionRefusedError(_("This table changed meanwhile. Look at it again."), "stale")
            with refusals_on(form):
                offer_times(signed_in(request), match, form.times, seen_version=match.version)
                return redirect("scheduling:match", event.slug)
        context |= {"form": form, "times": times_of(match)}
    return render(request, "scheduling/match.html", context)


@event_page(Audience.PLAYER, POST)
def answer(request: EventHttpRequest, event: Event) -> HttpResponse:
    match = _match_shown(request)
    for name, action in ANSWERS.items():
        if name in request.POST:
            time = forms.DateTimeField().clean(request.POST[name])
            if time.year in YEARS:
                action(signed_in(request), match, time)
    return redirect("scheduling:match", event.slug)


@event_page(Audience.PLAYER)
def calendar(request: EventHttpRequest, event: Event) -> HttpResponse:
    match = _own_match(request)
    if match is None:
        raise ActionRefusedError(_("You have no match to arrange."), "not_to_arrange")
    headers = {"Content-Disposition": f'attachment; filename="round-{match.round.number}.ics"'}
    return HttpResponse(match_calendar(times_of(match)), "text/calendar; charset=utf-8", headers=headers)


@page(Audience.SIGNED_IN, POST)
def zone(request: HttpRequest) -> HttpResponse:
    choose_zone(signed_in(request), request.POST.get("time_zone", ""))
    return go_back(request)


@event_page(Permission.VIEW_BACKSTAGE)
def overview(request: EventHttpRequest, event: Event) -> HttpResponse:
    round_ = round_to_arrange(event)
    context = {"round": round_, "page": paged(request, overview_of(round_) if round_ else [])}
    return render(request, "scheduling/overview.html", context | _zone_context(request))


@event_page(Permission.MANAGE_EVENT, FORM)
@locks_event
def settings(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = ScheduleForm(submitted(request), schedule_of(event))
    if form.is_valid():
        with refusals_on(form):
            configure_schedule(signed_in(request), event, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("scheduling:settings", event.slug)
    return render(request, "scheduling/settings.html", {"form": form})
