"""Joining, or coming back to, an event that has begun."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import FORM, refusals_on, signed_in, submitted
from tournaments.actions.latecomers import add_late_entry, admit_late, readmit_entry, refuse_unless_joinable
from tournaments.forms.latecomers import LateEntryForm, ReadmitForm
from tournaments.models import Entry, Event, Match
from tournaments.queries.proposals import round_to_repair
from tournaments.queries.structure import current_stage
from tournaments.queries.vacancies import propose_return
from tournaments.views.access import EventRequest, event_page


@event_page(Permission.MANAGE_ENTRIES, FORM)
def late_entry(request: EventRequest, event: Event) -> HttpResponse:
    if request.method != "POST":
        refuse_unless_joinable(current_stage(event))
    form = LateEntryForm(submitted(request), event)
    if form.is_valid():
        with refusals_on(form):
            missed, seat_now = form.cleaned_data["missed"], form.cleaned_data["seat_now"]
            entry = add_late_entry(signed_in(request), event, form.newcomer(), missed=missed, seat_now=seat_now)
            return _tell_seat(request, entry)
    return render(request, "tournaments/repairs/late_entry.html", {"form": form})


@event_page(Permission.MANAGE_ENTRIES, FORM)
def readmit(request: EventRequest, event: Event, number: int) -> HttpResponse:
    """For an entry that dropped, or that is on the waiting list."""
    entry = get_object_or_404(event.entries.all(), number=number)
    is_waiting = entry.status == Entry.Status.WAITING
    form = ReadmitForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            options = {name: form.cleaned_data[name] for name in ("missed", "seat_now")}
            if is_waiting:
                admit_late(signed_in(request), entry, **options)
            else:
                seen = request.POST.get("seen", "")
                readmit_entry(signed_in(request), entry, reason=form.cleaned_data["reason"], seen=seen, **options)
            return _tell_seat(request, entry)
    context = {"entry": entry, "form": form, "proposal": None if is_waiting else propose_return(entry)}
    return render(request, "tournaments/repairs/readmit.html", context)


def _tell_seat(request: EventRequest, entry: Entry) -> HttpResponse:
    match = Match.objects.filter(round=round_to_repair(entry.event), seats__entry=entry, table__isnull=False).first()
    if match:
        words = {"name": entry, "match": match, "names": " / ".join(map(str, match.entries))}
        messages.success(request, _("%(name)s is in. %(match)s: %(names)s.") % words)
    else:
        messages.success(request, _("%(name)s is in, and will be paired in the next round.") % {"name": entry})
    return redirect("tournaments:control", entry.event.slug)
