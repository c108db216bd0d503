"""A weekend's schedule, hall, judge calls, log, settings and staff."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.actions.organisations import open_invitation
from accounts.forms import InvitationForm
from accounts.models import Organisation
from accounts.permissions import Permission, may
from accounts.views.access import organisation_page, signed_in
from accounts.views.organisations import render_organisation, show_invitation
from judging.queries.floor import open_calls_of
from tournaments.actions import weekends as actions
from tournaments.models import Event, Weekend, WeekendRole
from tournaments.queries.events import events_staffed_by
from tournaments.queries.hall import OVER
from tournaments.views.access import event_page
from web.errors import ActionRefusedError
from web.pages import FORM, POST, Audience, page, paged, refusals_on, submitted
from web.text import one_line
from weekends.forms import AddEventForm, WeekendForm
from weekends.queries.queues import is_weekend_code, may_queue_without_code, queue_lines
from weekends.queries.schedule import open_pods, own_pods, plan_of, pods_of, schedule_of, search_log
from weekends.views.access import locks_hall, render_weekend, weekend_page

ENDED_PODS_SHOWN = 30


@organisation_page(Permission.CREATE_EVENTS, FORM)
def create(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    form = WeekendForm(submitted(request), organisation)
    if form.is_valid():
        with refusals_on(form):
            return _to_settings(actions.create_weekend(signed_in(request), organisation, **form.cleaned_data))
    return render_organisation(request, organisation, "weekends/new.html", {"form": form})


@weekend_page(Audience.PUBLIC)
def schedule(request: HttpRequest, weekend: Weekend) -> HttpResponse:
    reader = request.user
    code = weekend.join_code if is_weekend_code(weekend, request.GET.get("code", "")) else ""
    context = {
        "slots": schedule_of(weekend, reader),
        "lines": queue_lines(weekend, reader),
        "own_pods": own_pods(weekend, reader),
        "pods": open_pods(weekend, reader),
        "ended_pods": pods_of(weekend, reader).filter(status__in=OVER).prefetch_related(None)[:ENDED_PODS_SHOWN],
        "code": code,
        "may_queue": bool(code) or may_queue_without_code(reader, weekend),
    }
    return render_weekend(request, weekend, "schedule", context)


@event_page(Audience.PUBLIC)
def of_event(request: HttpRequest, event: Event) -> HttpResponse:
    """A seat's page links here, since the weekend's own address would cost it a query."""
    return redirect(event.weekend or event)


@weekend_page(Permission.VIEW_BACKSTAGE)
def hall(request: HttpRequest, weekend: Weekend) -> HttpResponse:
    return render_weekend(request, weekend, "hall", {"plan": plan_of(weekend)})


@weekend_page(Permission.JUDGE)
def calls(request: HttpRequest, weekend: Weekend) -> HttpResponse:
    found = list(open_calls_of(weekend.events.all()))
    waiting = sum(call.judge_id is None for call in found)
    return render_weekend(request, weekend, "calls", {"calls": found, "waiting": waiting})


@weekend_page(Permission.VIEW_LOG)
def log(request: HttpRequest, weekend: Weekend) -> HttpResponse:
    entries = search_log(weekend, one_line(request.GET.get("q", ""))[:100])
    # Its entries are stored in words, so any event serves to tell them.
    context = {"page": paged(request, entries, 50), "any_event": Event(game_key="other")}
    return render_weekend(request, weekend, "log", context)


@weekend_page(Permission.MANAGE_EVENT, FORM)
@locks_hall
def settings(request: HttpRequest, weekend: Weekend) -> HttpResponse:
    form = WeekendForm(submitted(request), weekend.organisation, weekend)
    if form.is_valid():
        with refusals_on(form):
            actions.update_weekend(signed_in(request), weekend, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return _to_settings(weekend)
    own_events = events_staffed_by(signed_in(request)).filter(organisation=weekend.organisation)
    context = {
        "form": form,
        "event_form": AddEventForm(None, own_events),
        "events": weekend.events.filter(pod=None),
        "may_delete": may(request.user, Permission.CREATE_EVENTS, weekend.organisation),
    }
    return render_weekend(request, weekend, "settings", context)


@organisation_page(Permission.CREATE_EVENTS, POST)
def delete(request: HttpRequest, organisation: Organisation, weekend: str) -> HttpResponse:
    actions.delete_weekend(signed_in(request), get_object_or_404(organisation.weekends.all(), slug=weekend))
    return redirect(organisation)


@weekend_page(Permission.MANAGE_EVENT, POST)
def add_event(request: HttpRequest, weekend: Weekend) -> HttpResponse:
    event = weekend.organisation.events.filter(slug=request.POST.get("event", "").replace("\x00", "")).first()
    if event is None:
        raise ActionRefusedError(_("Choose an event."), "no_event")
    actions.add_to_weekend(signed_in(request), weekend, event)
    return _to_settings(weekend)


@weekend_page(Permission.MANAGE_EVENT, POST)
def remove_event(request: HttpRequest, weekend: Weekend, member: str) -> HttpResponse:
    event = get_object_or_404(weekend.organisation.events.all(), slug=member)
    actions.remove_from_weekend(signed_in(request), weekend, event)
    return _to_settings(weekend)


def _to_settings(weekend: Weekend) -> HttpResponse:
    return redirect("weekends:settings", weekend.organisation.slug, weekend.slug)


@weekend_page(Permission.MANAGE_STAFF, FORM)
def staff(request: HttpRequest, weekend: Weekend) -> HttpResponse:
    form = InvitationForm(submitted(request), roles=actions.WEEKEND_ROLES)
    if form.is_valid():
        with refusals_on(form):
            link = actions.invite_weekend_staff(signed_in(request), weekend, **form.cleaned_data)
            return show_invitation(request, link)
    return render_weekend(request, weekend, "staff", {"form": form, "grants": weekend.staff.select_related("user")})


@weekend_page(Permission.MANAGE_STAFF, POST)
def remove_staff(request: HttpRequest, weekend: Weekend, weekend_grant: int) -> HttpResponse:
    actions.remove_weekend_staff(signed_in(request), get_object_or_404(weekend.staff.all(), pk=weekend_grant))
    messages.success(request, _("Role removed."))
    return redirect("weekends:staff", weekend.organisation.slug, weekend.slug)


@page(Audience.SIGNED_IN, FORM)
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "POST" and not signed_in(request).is_guest:
        return redirect(actions.accept_weekend_role(signed_in(request), token).weekend)
    grant = open_invitation(WeekendRole.objects.all(), token)
    return render(request, "accounts/invitation.html", {"grant": grant, "place": grant.weekend})
