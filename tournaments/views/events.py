from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.actions.organisations import create_organisation
from accounts.forms import NameForm
from accounts.models import User
from accounts.permissions import Permission
from accounts.queries import organisations_where
from accounts.views.access import FORM, POST, Audience, page, refusals_on, signed_in, submitted
from tournaments.actions.copying import copy_event
from tournaments.actions.events import cancel_event, create_event, reopen_event, update_event
from tournaments.forms.events import (
    CopyForm,
    EventSearchForm,
    EventSettingsForm,
    NewEventForm,
    RegistrationSettingsForm,
)
from tournaments.models import Event
from tournaments.queries.events import events_played_by, events_staffed_by, with_attendance
from tournaments.queries.standings import champion_of, final_standings
from tournaments.views.access import EventRequest, event_page, paged

OVER = [Event.Status.FINISHED, Event.Status.CANCELLED]


@page(Audience.PUBLIC)
def home(request: HttpRequest) -> HttpResponse:
    form, past = EventSearchForm(request.GET), "past" in request.GET
    context: dict[str, object] = {"page": paged(request, form.events(past=past), 24), "past": past, "form": form}
    if isinstance(request.user, User) and not request.GET:
        context["playing"] = with_attendance(events_played_by(request.user).exclude(status__in=OVER))[:12]
        context["staffing"] = with_attendance(events_staffed_by(request.user).exclude(status__in=OVER))[:12]
    return render(request, "tournaments/home.html", context)


@page(Audience.ACCOUNT, FORM)
def create(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    organisations = organisations_where(user, Permission.CREATE_EVENTS)
    if not organisations:
        return _first_create_an_organisation(request, user)
    form = NewEventForm(submitted(request), organisations)
    form.start_from_league(request.GET.get("series", ""))
    if form.is_valid():
        with refusals_on(form):
            return redirect("tournaments:control", create_event(user, **form.event_details()).slug)
    return render(request, "tournaments/new.html", {"form": form})


def _first_create_an_organisation(request: HttpRequest, user: User) -> HttpResponse:
    form = NameForm(submitted(request))
    if form.is_valid():
        create_organisation(user, form.cleaned_data["name"])
        return redirect("tournaments:create")
    return render(request, "accounts/organisation_new.html", {"form": form})


@event_page(Audience.PUBLIC)
def overview(request: EventRequest, event: Event) -> HttpResponse:
    context: dict[str, object] = {"attendance": event.entries.taking_part().count(), "champion": champion_of(event)}
    if event.status == Event.Status.FINISHED:
        context["best"] = final_standings(event).rows[:8]
    return render(request, "tournaments/overview.html", context)


@event_page(Permission.MANAGE_EVENT, FORM)
def edit(request: EventRequest, event: Event) -> HttpResponse:
    form = EventSettingsForm(submitted(request), instance=Event.objects.get(pk=event.pk))
    if form.is_valid():
        with refusals_on(form):
            update_event(signed_in(request), event, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("tournaments:settings", event.slug)
    return render(request, "tournaments/settings/general.html", {"form": form})


@event_page(Permission.MANAGE_EVENT, FORM)
def edit_registration(request: EventRequest, event: Event) -> HttpResponse:
    form = RegistrationSettingsForm(submitted(request), instance=Event.objects.get(pk=event.pk))
    if form.is_valid():
        with refusals_on(form):
            update_event(signed_in(request), event, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("tournaments:registration_settings", event.slug)
    return render(request, "tournaments/settings/registration.html", {"form": form})


@event_page(Permission.MANAGE_EVENT, FORM)
def copy(request: EventRequest, event: Event) -> HttpResponse:
    form = CopyForm(submitted(request), event)
    if form.is_valid():
        with refusals_on(form):
            return redirect("tournaments:control", copy_event(signed_in(request), event, **form.cleaned_data).slug)
    return render(request, "tournaments/settings/copy.html", {"form": form})


@event_page(Permission.MANAGE_EVENT, POST)
def cancel(request: EventRequest, event: Event) -> HttpResponse:
    cancel_event(signed_in(request), event)
    return redirect("tournaments:control", event.slug)


@event_page(Permission.MANAGE_EVENT, POST)
def reopen(request: EventRequest, event: Event) -> HttpResponse:
    reopen_event(signed_in(request), event)
    return redirect("tournaments:control", event.slug)
