from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.actions.staff import open_invitation
from accounts.forms import InvitationForm
from accounts.permissions import Permission
from accounts.views.access import FORM, POST, Audience, page, refusals_on, signed_in, submitted
from tournaments.actions.staff import EVENT_ROLES, accept_event_role, invite_staff, remove_staff
from tournaments.models import Event, EventRole
from tournaments.views.access import EventRequest, event_page


@event_page(Permission.MANAGE_STAFF, FORM)
def staff(request: EventRequest, event: Event) -> HttpResponse:
    form = InvitationForm(submitted(request), roles=EVENT_ROLES)
    link = None
    if form.is_valid():
        with refusals_on(form):
            link = invite_staff(signed_in(request), event, **form.cleaned_data)
    context = {"form": form, "link": link, "grants": event.staff.select_related("user")}
    return render(request, "tournaments/settings/staff.html", context)


@event_page(Permission.MANAGE_STAFF, POST)
def remove(request: EventRequest, event: Event, grant: int) -> HttpResponse:
    remove_staff(signed_in(request), get_object_or_404(event.staff.all(), pk=grant))
    messages.success(request, _("Role removed."))
    return redirect("tournaments:staff", event.slug)


@page(Audience.ACCOUNT, FORM)
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "POST":
        return redirect("tournaments:control", accept_event_role(signed_in(request), token).event.slug)
    grant = open_invitation(EventRole.objects.all(), token)
    return render(request, "accounts/invitation.html", {"grant": grant, "place": grant.event})
