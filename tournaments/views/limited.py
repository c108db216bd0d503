"""Draft seats and the building clock."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.permissions import Permission
from accounts.views.access import POST, Audience, signed_in
from tournaments.actions.building import set_building_clock
from tournaments.actions.draws import seat_draft_pods
from tournaments.forms.stages import BuildingForm
from tournaments.models import Event
from tournaments.queries.draft import draft_pods
from tournaments.queries.structure import current_stage
from tournaments.views.access import EventRequest, event_page, paged, searched

PODS_A_PAGE = 24


@event_page(Audience.PUBLIC)
def pods(request: EventRequest, event: Event) -> HttpResponse:
    stage = event.stages.filter(is_open=True, draft_seats__isnull=False).last()
    words = searched(request)
    found = [pod for pod in (draft_pods(stage) if stage else []) if any(words in s.entry.folded_name for s in pod)]
    return render(request, "tournaments/pods.html", {"stage": stage, "page": paged(request, found, PODS_A_PAGE)})


@event_page(Permission.RUN_ROUNDS, POST)
def seat_pods(request: EventRequest, event: Event) -> HttpResponse:
    seat_draft_pods(signed_in(request), current_stage(event))
    return redirect("tournaments:pods", event.slug)


@event_page(Permission.RUN_ROUNDS, POST)
def building(request: EventRequest, event: Event) -> HttpResponse:
    form = BuildingForm(request.POST)
    if "stop" in request.POST:
        set_building_clock(signed_in(request), current_stage(event), 0)
    elif form.is_valid():
        set_building_clock(signed_in(request), current_stage(event), form.cleaned_data["minutes"])
    else:
        messages.error(request, " ".join(map(str, form.errors["minutes"])))
    return redirect("tournaments:control", event.slug)
