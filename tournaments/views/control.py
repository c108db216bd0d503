"""The page from which staff run an event, and its buttons."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import POST, go_back, signed_in
from tournaments.actions.clock import pause_clock, start_clock
from tournaments.actions.events import finish_event
from tournaments.actions.rounds import discard_draft, pair_again, pair_round, publish_round
from tournaments.models import Event
from tournaments.queries.pairings import draft_misses_entries, draft_misses_results, flaws_of, tables_of
from tournaments.queries.progress import Step, progress_of
from tournaments.queries.structure import draft_round
from tournaments.views.access import EventRequest, event_page, paged

OUTSTANDING_SHOWN = 30


@event_page(Permission.VIEW_BACKSTAGE)
def control(request: EventRequest, event: Event) -> HttpResponse:
    progress = progress_of(event)
    context: dict[str, object] = {"progress": progress, "active": event.entries.active().count()}
    if progress.round and progress.step == Step.PLAY:
        outstanding = progress.round.matches.outstanding()
        reported = list(outstanding.filter(reports__isnull=False).distinct().with_details())
        context |= {
            "outstanding": outstanding.with_details()[:OUTSTANDING_SHOWN],
            "outstanding_count": outstanding.count(),
            "table_count": progress.round.matches.filter(table__isnull=False).count(),
            "conflicts": [match for match in reported if match.in_conflict],
            "undisputed": sum(not match.in_conflict for match in reported),
        }
    return render(request, "tournaments/control.html", context)


@event_page(Permission.RUN_ROUNDS, POST)
def pair(request: EventRequest, event: Event) -> HttpResponse:
    pair_round(signed_in(request), event)
    return redirect("tournaments:review", event.slug)


@event_page(Permission.RUN_ROUNDS)
def review(request: EventRequest, event: Event) -> HttpResponse:
    draft = draft_round(event)
    if draft is None:
        return redirect("tournaments:control", event.slug)
    tables = tables_of(draft)
    context = {
        "round": draft,
        "page": paged(request, tables),
        "flaws": flaws_of(draft, tables),
        "misses_entries": draft_misses_entries(draft),
        "misses_results": draft_misses_results(draft),
    }
    return render(request, "tournaments/review.html", context)


@event_page(Permission.RUN_ROUNDS, POST)
def publish(request: EventRequest, event: Event, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(event.rounds, pk=round_id)
    publish_round(signed_in(request), round_)
    messages.success(request, _("Round %(number)s is published.") % {"number": round_.number})
    return redirect("tournaments:control", event.slug)


@event_page(Permission.RUN_ROUNDS, POST)
def discard(request: EventRequest, event: Event, round_id: int) -> HttpResponse:
    action = pair_again if "again" in request.POST else discard_draft
    action(signed_in(request), get_object_or_404(event.rounds, pk=round_id))
    return redirect("tournaments:review", event.slug)


@event_page(Permission.RUN_ROUNDS, POST)
def clock(request: EventRequest, event: Event, round_id: int) -> HttpResponse:
    action = pause_clock if "pause" in request.POST else start_clock
    action(signed_in(request), get_object_or_404(event.rounds, pk=round_id))
    return go_back(request, event.get_absolute_url())


@event_page(Permission.RUN_ROUNDS, POST)
def finish(request: EventRequest, event: Event) -> HttpResponse:
    finish_event(signed_in(request), event)
    return redirect("tournaments:standings", event.slug)
