"""The page from which staff run an event, and its buttons."""

from datetime import timedelta

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import POST, go_back, signed_in
from tournaments.actions.clock import pause_clock, set_clock, start_clock
from tournaments.actions.events import finish_event
from tournaments.actions.rounds import discard_draft, pair_again, pair_round, publish_round
from tournaments.actions.take_back import restorable_rounds
from tournaments.models import Entry, Event, Round
from tournaments.queries.pairings import draft_misses_entries, draft_misses_results, flaws_of, tables_of
from tournaments.queries.progress import Step, progress_of
from tournaments.queries.structure import draft_round
from tournaments.views.access import EventRequest, event_page, paged, posted_number

OUTSTANDING_SHOWN = 30
DROPS_SHOWN = 10


@event_page(Permission.VIEW_BACKSTAGE)
def control(request: EventRequest, event: Event) -> HttpResponse:
    progress = progress_of(event)
    context: dict[str, object] = {"progress": progress, "active": event.entries.active().count()}
    if not event.is_over and event.has_started:
        context["restorable"] = restorable_rounds(event)
    if progress.round and not event.is_over:
        context |= _departures(progress.round)
    if progress.round and progress.step == Step.PLAY:
        outstanding = progress.round.matches.outstanding()
        reported = list(outstanding.filter(reports__isnull=False).distinct().with_details())
        context |= {
            "outstanding": outstanding.with_details()[:OUTSTANDING_SHOWN],
            "extended": outstanding.filter(extension__gt=timedelta()).order_by("-extension", "table").with_details(),
            "outstanding_count": outstanding.count(),
            "table_count": progress.round.matches.filter(table__isnull=False).count(),
            "conflicts": [match for match in reported if match.in_conflict],
            "undisputed": sum(not match.in_conflict for match in reported),
        }
    return render(request, "tournaments/control.html", context)


def _departures(round_: Round) -> dict[str, object]:
    """Who left in this round or just before it was paired: those whose drop may still be a mistake."""
    no_shows = list(round_.no_shows.select_related("entry"))
    dropped = round_.event.entries.filter(status=Entry.Status.DROPPED, dropped_after__gte=round_.number - 1)
    dropped = dropped.exclude(no_shows__round=round_).order_by("-dropped_after", "folded_name")
    return {"no_shows": no_shows, "dropped": dropped[:DROPS_SHOWN], "dropped_count": dropped.count()}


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
    round_ = get_object_or_404(event.rounds.all(), pk=round_id)
    publish_round(signed_in(request), round_)
    messages.success(request, _("Round %(number)s is published.") % {"number": round_.number})
    return redirect("tournaments:control", event.slug)


@event_page(Permission.RUN_ROUNDS, POST)
def discard(request: EventRequest, event: Event, round_id: int) -> HttpResponse:
    action = pair_again if "again" in request.POST else discard_draft
    action(signed_in(request), get_object_or_404(event.rounds.all(), pk=round_id))
    return redirect("tournaments:review", event.slug)


@event_page(Permission.RUN_ROUNDS, POST)
def clock(request: EventRequest, event: Event, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(event.rounds.all(), pk=round_id)
    if "minutes" in request.POST:
        set_clock(signed_in(request), round_, posted_number(request, "minutes"))
    else:
        (pause_clock if "pause" in request.POST else start_clock)(signed_in(request), round_)
    return go_back(request, event.get_absolute_url())


@event_page(Permission.RUN_ROUNDS, POST)
def finish(request: EventRequest, event: Event) -> HttpResponse:
    finish_event(signed_in(request), event)
    return redirect("tournaments:standings", event.slug)
