"""Reviewing, confirming and undoing a cut."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.numbers import whole_number
from accounts.permissions import Permission
from accounts.views.access import FORM, POST, signed_in
from engine.standings import TIEBREAKERS
from tournaments.actions.stages import make_cut, undo_cut
from tournaments.models import Event
from tournaments.queries.progress import Step, progress_of
from tournaments.queries.standings import proposed_cut, still_in
from tournaments.queries.structure import cut_of, next_stage
from tournaments.views.access import EventRequest, event_page

RUNNERS_UP_SHOWN = 4


@event_page(Permission.RUN_ROUNDS, FORM)
def cut(request: EventRequest, event: Event) -> HttpResponse:
    stage = next_stage(event)
    if stage is None or progress_of(event).step != Step.CUT:
        return redirect("tournaments:control", event.slug)
    if request.method == "POST":
        typed = request.POST.get("seen", "").split()
        make_cut(signed_in(request), event, list(filter(None, map(whole_number, typed))))
        return redirect("tournaments:control", event.slug)
    rows = proposed_cut(stage, cut_of(stage))
    missing = still_in(event)[len(rows) :][:RUNNERS_UP_SHOWN]
    tied = bool(rows and missing) and all(
        getattr(rows[-1].standing, name) == getattr(missing[0].standing, name) for name in ("points", "tiebreakers")
    )
    tiebreakers = [TIEBREAKERS[key] for key in rows[0].scoring.tiebreakers] if rows else []
    context = {"stage": stage, "rows": rows, "missing": missing, "tied": tied, "tiebreakers": tiebreakers}
    return render(request, "tournaments/cut.html", context)


@event_page(Permission.RUN_ROUNDS, POST)
def uncut(request: EventRequest, event: Event) -> HttpResponse:
    undo_cut(signed_in(request), event)
    return redirect("tournaments:cut", event.slug)
