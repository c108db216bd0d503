"""What players do about their own entry."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.views.access import FORM, POST, Audience, go_back, page, refusals_on, signed_in, submitted
from tournaments.actions.check_in import check_in
from tournaments.actions.drops import drop_entry
from tournaments.actions.registration import register
from tournaments.forms.entries import RegistrationForm
from tournaments.guests import keep_to_this_device
from tournaments.models import Entry, Event
from tournaments.queries.registration import history_of_player
from tournaments.queries.standings import latest_standings
from tournaments.views.access import EventRequest, event_page, paged, searched

HISTORY_PAGE = 10


@event_page(Audience.SIGNED_IN, FORM)
def register_self(request: EventRequest, event: Event) -> HttpResponse:
    form = RegistrationForm(submitted(request), event)
    if form.is_valid():
        with refusals_on(form):
            register(signed_in(request), event, **form.details())
            keep_to_this_device(request, signed_in(request))
            return welcome(request, event, signed_in(request))
    return render(request, "tournaments/register.html", {"form": form})


def welcome(request: HttpRequest, event: Event, user: User) -> HttpResponse:
    if event.entries.filter(players__user=user, status=Entry.Status.WAITING).exists():
        messages.warning(request, _("The event is full: you are on the waiting list."))
    else:
        messages.success(request, _("You are registered."))
    return redirect("tournaments:seat", event.slug)


@event_page(Audience.PUBLIC)
def players(request: EventRequest, event: Event) -> HttpResponse:
    entries = event.entries.taking_part().filter(folded_name__contains=searched(request))
    return render(request, "tournaments/players.html", {"page": paged(request, entries)})


@event_page(Audience.SIGNED_IN, POST)
def drop(request: EventRequest, event: Event, number: int) -> HttpResponse:
    entry = get_object_or_404(event.entries.all(), number=number)
    drop_entry(signed_in(request), entry)
    messages.success(request, _("%(name)s has left the event.") % {"name": entry})
    return go_back(request, event.get_absolute_url())


@event_page(Audience.SIGNED_IN, POST)
def mark_present(request: EventRequest, event: Event, number: int) -> HttpResponse:
    entry = get_object_or_404(event.entries.all(), number=number)
    check_in(signed_in(request), entry, present="undo" not in request.POST)
    return go_back(request, event.get_absolute_url())


@page(Audience.SIGNED_IN)
def history(request: HttpRequest) -> HttpResponse:
    played = paged(request, history_of_player(signed_in(request)), HISTORY_PAGE)
    lines = []
    for player in played:
        event = player.event
        rows = latest_standings(event).rows if event.has_started else []
        own = next((row for row in rows if row.entry.pk == player.entry_id), None)
        lines.append({"event": event, "entry": player.entry, "row": own, "field": len(rows)})
    return render(
        request,
        "tournaments/history.html",
        {"page": played, "lines": lines, "events": [player.event for player in played]},
    )
