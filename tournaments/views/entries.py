from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.permissions import Permission
from accounts.views.access import FORM, POST, Audience, go_back, refusals_on, signed_in, submitted
from tournaments.actions.drops import drop_entry, undrop_entry
from tournaments.actions.registration import add_walk_ins, register
from tournaments.forms.entries import WalkInForm
from tournaments.models import Event
from tournaments.views.access import EventRequest, event_page, paged, searched


@event_page(Audience.SIGNED_IN, FORM)
def register_self(request: EventRequest, event: Event) -> HttpResponse:
    if request.method == "POST":
        register(signed_in(request), event)
        messages.success(request, _("You are registered."))
        return redirect("tournaments:seat", event.slug)
    return render(request, "tournaments/register.html")


@event_page(Audience.PUBLIC)
def players(request: EventRequest, event: Event) -> HttpResponse:
    entries = event.entries.taking_part().filter(folded_name__contains=searched(request))
    return render(request, "tournaments/players.html", {"page": paged(request, entries)})


@event_page(Permission.MANAGE_ENTRIES, FORM)
def desk(request: EventRequest, event: Event) -> HttpResponse:
    form = WalkInForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            count = len(add_walk_ins(signed_in(request), event, form.cleaned_data["names"]))
            added = ngettext("%(count)s player added.", "%(count)s players added.", count)
            messages.success(request, added % {"count": count})
            return redirect("tournaments:desk", event.slug)
    entries = event.entries.filter(folded_name__contains=searched(request)).prefetch_related("players")
    return render(request, "tournaments/desk.html", {"form": form, "page": paged(request, entries)})


@event_page(Audience.SIGNED_IN, POST)
def drop(request: EventRequest, event: Event, number: int) -> HttpResponse:
    entry = get_object_or_404(event.entries, number=number)
    drop_entry(signed_in(request), entry)
    messages.success(request, _("%(name)s has left the event.") % {"name": entry})
    return go_back(request, event.get_absolute_url())


@event_page(Permission.MANAGE_ENTRIES, POST)
def undrop(request: EventRequest, event: Event, number: int) -> HttpResponse:
    entry = get_object_or_404(event.entries, number=number)
    undrop_entry(signed_in(request), entry)
    messages.success(request, _("%(name)s is back in the event.") % {"name": entry})
    return go_back(request, event.get_absolute_url())
