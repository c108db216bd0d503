from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import signed_in
from tournaments.actions.adjustments import adjust_points, take_back_adjustment
from tournaments.forms.adjustments import AdjustmentForm
from tournaments.models import Event
from tournaments.queries.consistency import problems_of
from tournaments.views.access import EventHttpRequest, event_page
from web.pages import FORM, POST, refusals_on, submitted


@event_page(Permission.CORRECT_RESULTS, FORM)
def index(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = AdjustmentForm(submitted(request), event)
    if form.is_valid():
        with refusals_on(form):
            adjust_points(signed_in(request), **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("tournaments:adjustments", event.slug)
        form.catch_up()
    context = {
        "form": form,
        "entries": event.entries.taking_part(),
        "adjustments": event.adjustments.select_related("entry").reverse(),
        "problems": [problem for problem in problems_of(event) if problem.stage],
    }
    return render(request, "tournaments/adjustments.html", context)


@event_page(Permission.CORRECT_RESULTS, POST)
def take_back(request: EventHttpRequest, event: Event, adjustment: int) -> HttpResponse:
    take_back_adjustment(signed_in(request), get_object_or_404(event.adjustments.all(), pk=adjustment))
    return redirect("tournaments:adjustments", event.slug)
