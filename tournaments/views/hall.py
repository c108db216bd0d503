"""The hall's settings: tables to use, and fixed tables."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import FORM, refusals_on, signed_in
from tournaments.actions.alerts import set_event_mail
from tournaments.actions.hall import fix_table, set_table_ranges
from tournaments.forms.hall import FixedTableForm, HallForm
from tournaments.models import Event
from tournaments.views.access import EventRequest, event_page, posted_number


@event_page(Permission.RUN_ROUNDS, FORM)
def hall(request: EventRequest, event: Event) -> HttpResponse:
    actor, asked = signed_in(request), request.POST.get("form")
    initial = {"table_ranges": event.table_ranges, "mails_players": event.mails_players}
    form = HallForm(request.POST if asked == "hall" else None, initial=initial)
    fixed_form = FixedTableForm(request.POST if asked == "fixed" else None, event)
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            set_table_ranges(actor, event, form.cleaned_data["table_ranges"])
            set_event_mail(actor, event, wanted=form.cleaned_data["mails_players"])
            return _saved(request, event)
    if fixed_form.is_valid():
        with refusals_on(fixed_form):
            fix_table(actor, fixed_form.cleaned_data["entry"], fixed_form.cleaned_data["table"])
            return _saved(request, event)
    if asked == "free":
        fix_table(actor, get_object_or_404(event.entries.all(), number=posted_number(request, "entry")), None)
        return _saved(request, event)
    fixed = event.entries.filter(fixed_table__isnull=False).order_by("fixed_table")
    context = {"form": form, "fixed_form": fixed_form, "fixed": fixed, "names": event.entries.taking_part()}
    return render(request, "tournaments/settings/hall.html", context)


def _saved(request: EventRequest, event: Event) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect("tournaments:hall", event.slug)
