"""The home page, and an event's own page, settings, staff and log."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.actions.organisations import open_invitation
from accounts.forms import InvitationForm
from accounts.models import SitePolicy, User
from accounts.permissions import Actor, Permission, may, require
from accounts.queries import may_create_organisation, organisations_where, site_policy
from accounts.views.access import signed_in
from accounts.views.organisations import ask_for_organisation, render_organisation, show_invitation
from tournaments.actions.events import (
    EVENT_ROLES,
    accept_event_role,
    cancel_event,
    copy_event,
    create_event,
    delete_event,
    invite_staff,
    publish_event,
    remove_staff,
    reopen_event,
    set_picture,
    update_event,
)
from tournaments.forms.events import (
    CopyForm,
    DeletionForm,
    EventSettingsForm,
    NewEventForm,
    PictureForm,
    RegistrationSettingsForm,
)
from tournaments.models import Event, EventRole, Picture
from tournaments.queries.events import (
    events_played_by,
    events_staffed_by,
    only_organisation,
    soonest_first,
    with_attendance,
)
from tournaments.queries.standings import final_standings
from tournaments.views.access import EventHttpRequest, event_page, locks_event, seen
from web.pages import FORM, POST, Audience, go_back, page, paged, refusals_on, submitted
from web.pictures import picture_response
from web.text import one_line

OVER = [Event.Status.FINISHED, Event.Status.CANCELLED]


@page(Audience.PUBLIC)
def home(request: HttpRequest) -> HttpResponse:
    """With one organisation on the site, this is its page."""
    context: dict[str, object] = {"offers_new_event": _may_organise(request.user)}
    if isinstance(request.user, User) and not request.GET:
        context["playing"] = with_attendance(events_played_by(request.user).exclude(status__in=OVER))[:12]
        context["staffing"] = soonest_first(with_attendance(events_staffed_by(request.user).exclude(status__in=OVER)))[
            :6
        ]
    if organisation := only_organisation():
        return render_organisation(request, organisation, "tournaments/home.html", context)
    return render(request, "tournaments/home.html", context)


def _may_organise(actor: Actor) -> bool:
    """A visitor may, once signed in, if the site is open to anyone."""
    if not isinstance(actor, User):
        return site_policy().organisers == SitePolicy.Organisers.ANYONE
    return may_create_organisation(actor) or organisations_where(actor, Permission.CREATE_EVENTS).exists()


@page(Audience.ACCOUNT, FORM)
def create(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    organisations = organisations_where(user, Permission.CREATE_EVENTS)
    if not organisations:
        return ask_for_organisation(request, then="tournaments:create")
    form = NewEventForm(submitted(request), organisations)
    form.start_from_league(request.GET.get("league", ""))
    if form.is_valid():
        with refusals_on(form):
            return redirect("tournaments:control", create_event(user, is_draft=True, **form.event_details()).slug)
    return render(request, "tournaments/new.html", {"form": form})


@event_page(Audience.PUBLIC)
def overview(request: EventHttpRequest, event: Event) -> HttpResponse:
    context: dict[str, object] = {"attendance": event.entries.taking_part().count()}
    if event.status == Event.Status.FINISHED:
        standings = final_standings(event)
        context |= {"standings": standings, "best": standings.rows[:8]}
    return render(request, "tournaments/overview.html", context)


@event_page(Permission.MANAGE_EVENT, FORM)
@locks_event
def edit(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = EventSettingsForm(submitted(request), instance=Event.objects.get(pk=event.pk))
    if form.is_valid():
        with refusals_on(form):
            update_event(signed_in(request), event, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("tournaments:settings", event.slug)
    may_create_events = may(request.user, Permission.CREATE_EVENTS, event.organisation)
    context = {"form": form, "picture_form": PictureForm(), "may_create_events": may_create_events}
    return render(request, "tournaments/settings/general.html", context)


@event_page(Audience.PUBLIC)
def picture(request: EventHttpRequest, event: Event) -> HttpResponse:
    return picture_response(request, bytes(get_object_or_404(Picture, pk=event.picture_id).content), "image/jpeg")


@event_page(Permission.MANAGE_EVENT, POST)
def change_picture(request: EventHttpRequest, event: Event) -> HttpResponse:
    form, removes = PictureForm(request.POST, request.FILES), "remove" in request.POST
    if removes or form.is_valid():
        set_picture(signed_in(request), event, None if removes else form.cleaned_data["picture"])
        messages.success(request, _("Saved."))
    else:
        messages.error(request, str(form.errors["picture"][0]))
    return redirect("tournaments:settings", event.slug)


@event_page(Permission.MANAGE_EVENT, POST)
def publish(request: EventHttpRequest, event: Event) -> HttpResponse:
    publish_event(signed_in(request), event)
    messages.success(request, _("The event is published."))
    return go_back(request, event.get_absolute_url())


@event_page(Permission.CREATE_EVENTS, FORM)
def delete(request: EventHttpRequest, event: Event) -> HttpResponse:
    require(request.user, Permission.CREATE_EVENTS, event.organisation)
    form = DeletionForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            delete_event(signed_in(request), event, seen_entries=seen(request, "entries"))
            messages.success(request, _("“%(event)s” is deleted.") % {"event": event})
            return redirect(event.organisation)
    context = {"form": form, "entries": event.entries.count(), "rounds": event.rounds.published().count()}
    return render(request, "tournaments/settings/delete.html", context)


@event_page(Permission.MANAGE_EVENT, FORM)
@locks_event
def edit_registration(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = RegistrationSettingsForm(submitted(request), instance=Event.objects.get(pk=event.pk))
    if form.is_valid():
        with refusals_on(form):
            update_event(signed_in(request), event, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("tournaments:registration_settings", event.slug)
    return render(request, "tournaments/settings/registration.html", {"form": form})


@event_page(Permission.MANAGE_EVENT, FORM)
def copy(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = CopyForm(submitted(request), event)
    if form.is_valid():
        with refusals_on(form):
            made = copy_event(signed_in(request), event, is_draft=True, **form.cleaned_data)
            return redirect("tournaments:control", made.slug)
    return render(request, "tournaments/settings/copy.html", {"form": form})


@event_page(Permission.MANAGE_EVENT, POST)
def cancel(request: EventHttpRequest, event: Event) -> HttpResponse:
    cancel_event(signed_in(request), event)
    return redirect("tournaments:control", event.slug)


@event_page(Permission.MANAGE_EVENT, POST)
def reopen(request: EventHttpRequest, event: Event) -> HttpResponse:
    reopen_event(signed_in(request), event)
    return redirect("tournaments:control", event.slug)


@event_page(Permission.VIEW_LOG)
def log(request: EventHttpRequest, event: Event) -> HttpResponse:
    words = one_line(request.GET.get("q", ""))[:100]
    entries = (
        event.log.filter(Q(subject__icontains=words) | Q(actor_name__icontains=words)) if words else event.log.all()
    )
    return render(request, "tournaments/log.html", {"page": paged(request, entries, 50)})


@event_page(Permission.MANAGE_STAFF, FORM)
def staff(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = InvitationForm(submitted(request), roles=EVENT_ROLES)
    if form.is_valid():
        with refusals_on(form):
            return show_invitation(request, invite_staff(signed_in(request), event, **form.cleaned_data))
    context = {"form": form, "grants": event.staff.select_related("user")}
    return render(request, "tournaments/settings/staff.html", context)


@event_page(Permission.MANAGE_STAFF, POST)
def remove(request: EventHttpRequest, event: Event, grant: int) -> HttpResponse:
    remove_staff(signed_in(request), get_object_or_404(event.staff.all(), pk=grant))
    messages.success(request, _("Role removed."))
    return redirect("tournaments:staff", event.slug)


@page(Audience.SIGNED_IN, FORM)
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "POST" and not signed_in(request).is_guest:
        return redirect("tournaments:control", accept_event_role(signed_in(request), token).event.slug)
    grant = open_invitation(EventRole.objects.all(), token)
    return render(request, "accounts/invitation.html", {"grant": grant, "place": grant.event})
