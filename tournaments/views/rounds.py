"""Control, from which staff run the rounds, the public pairings with their check, and the hall's screens."""

from datetime import timedelta

from django.contrib import messages
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import signed_in
from engine.folding import fold
from tournaments.actions.events import finish_event
from tournaments.actions.rounds import (
    discard_draft,
    pair_again,
    pair_round,
    pause_clock,
    publish_round,
    set_clock,
    start_clock,
)
from tournaments.actions.take_back import restorable_rounds
from tournaments.models import Entry, Event, Result, Round
from tournaments.queries.boards import board_of, even_ranges, parse_name_ranges, standings_board
from tournaments.queries.consistency import problems_of, refuse_if_round_changed, refuse_unless_consistent
from tournaments.queries.recomputation import public_draw, recompute, set_aside
from tournaments.queries.rounds import (
    Step,
    TableRow,
    draft_misses_results,
    flaws_of,
    progress_of,
    tables_of,
)
from tournaments.queries.stages import current_round, current_stage, draft_round
from tournaments.queries.standings import sharing_first_place
from tournaments.views.access import EventHttpRequest, event_page, seen
from tournaments.views.sharing import render_shared
from tournaments.views.standings import cached_standings
from web.page_cache import VersionedCache
from web.pages import POST, Audience, go_back, paged, posted_number, searched
from web.text import whole_number

OUTSTANDING_SHOWN = 30
DROPS_SHOWN = 10
LEADERS_SHOWN = 8

_tables: VersionedCache[list[TableRow]] = VersionedCache(32)
MOST_SCREENS = 12
NAMES_A_SCREEN = 250
TABLES_SHOWN = 40


@event_page(Permission.VIEW_BACKSTAGE)
def control(request: EventHttpRequest, event: Event) -> HttpResponse:
    progress = progress_of(event)
    context: dict[str, object] = {"progress": progress, "active": event.entries.active().count()}
    context["problems"] = problems = problems_of(event, progress)
    context["is_blocked"] = progress.step != Step.PUBLISH and any(progress.step in each.blocks for each in problems)
    if not event.is_over:
        context["restorable"] = restorable_rounds(event)
    if progress.round and not event.is_over:
        context |= _departures(progress.round)
    if progress.round and progress.step == Step.PLAY:
        outstanding = progress.round.matches.outstanding()
        reported = list(outstanding.filter(reports__isnull=False).distinct().with_details())
        playing, tables = outstanding.count(), progress.round.matches.filter(table__isnull=False).count()
        context |= {
            "outstanding": outstanding.with_details()[:OUTSTANDING_SHOWN],
            "extended": outstanding.filter(extension__gt=timedelta()).order_by("-extension", "table").with_details(),
            "outstanding_count": playing,
            "finished_count": tables - playing,
            "table_count": tables,
            "conflicts": [match for match in reported if match.in_conflict],
            "undisputed": sum(not match.in_conflict for match in reported),
        }
    elif progress.round and (event.status == Event.Status.FINISHED or not progress.round.stage.is_elimination):
        standings = cached_standings(event)
        context |= {"standings": standings, "leaders": standings.rows[:LEADERS_SHOWN]}
    return render(request, "tournaments/control.html", context)


def _departures(round_: Round) -> dict[str, object]:
    """List who left in this round or just before it was paired, since their drop may still be a mistake."""
    no_shows = list(round_.no_shows.select_related("entry"))
    dropped = round_.event.entries.filter(status=Entry.Status.DROPPED, dropped_after__gte=round_.number - 1)
    dropped = dropped.exclude(no_shows__round=round_).order_by("-dropped_after", "folded_name")
    return {"no_shows": no_shows, "dropped": dropped[:DROPS_SHOWN], "dropped_count": dropped.count()}


@event_page(Permission.RUN_ROUNDS, POST)
def pair(request: EventHttpRequest, event: Event) -> HttpResponse:
    pair_round(signed_in(request), event, seen_round=seen(request, "round"))
    return redirect("tournaments:review", event.slug)


@event_page(Permission.RUN_ROUNDS)
def review(request: EventHttpRequest, event: Event) -> HttpResponse:
    draft = draft_round(event)
    if draft is None:
        return redirect("tournaments:control", event.slug)
    tables, problems = tables_of(draft), problems_of(event)
    context = {
        "round": draft,
        "page": paged(request, tables),
        "flaws": flaws_of(draft, tables),
        "problems": problems,
        "is_blocked": any(Step.PUBLISH in problem.blocks for problem in problems),
        "to_accept": sorted({problem.kind.value for problem in problems if problem.needs_consent}),
        "misses_results": draft_misses_results(draft),
    }
    return render(request, "tournaments/review.html", context)


@event_page(Permission.RUN_ROUNDS, POST)
def publish(request: EventHttpRequest, event: Event, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(event.rounds.all(), pk=round_id)
    publish_round(signed_in(request), round_, request.POST.getlist("accept"))
    messages.success(request, _("Round %(number)s is published.") % {"number": round_.number})
    return redirect("tournaments:control", event.slug)


@event_page(Permission.RUN_ROUNDS, POST)
def discard(request: EventHttpRequest, event: Event, round_id: int) -> HttpResponse:
    action = pair_again if "again" in request.POST else discard_draft
    action(signed_in(request), get_object_or_404(event.rounds.all(), pk=round_id))
    return redirect("tournaments:review", event.slug)


@event_page(Permission.RUN_ROUNDS, POST)
def clock(request: EventHttpRequest, event: Event, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(event.rounds.all(), pk=round_id)
    if "minutes" in request.POST:
        set_clock(signed_in(request), round_, posted_number(request, "minutes"))
    else:
        (pause_clock if "pause" in request.POST else start_clock)(signed_in(request), round_)
    return go_back(request, event.get_absolute_url())


@event_page(Permission.RUN_ROUNDS, POST)
def finish(request: EventHttpRequest, event: Event) -> HttpResponse:
    """If no final decided the bracket, ask first whether anybody won."""
    leaders, chosen = [] if event.is_over else sharing_first_place(event), request.POST.get("winner")
    if len(leaders) > 1 and chosen is None and progress_of(event).step in (Step.PAIR, Step.FINISH):
        refuse_if_round_changed(event, seen(request, "round"))
        refuse_unless_consistent(event, Step.FINISH)
        return render(request, "tournaments/finish.html", {"leaders": leaders, "round": current_round(event)})
    winner = event.entries.filter(number=whole_number(chosen or "") or 0).first()
    finish_event(signed_in(request), event, winner=winner, seen_round=seen(request, "round"))
    return redirect("tournaments:standings", event.slug)


@event_page(Audience.PUBLIC, shared=True)
def pairings(request: EventHttpRequest, event: Event, number: int | None = None) -> HttpResponse:
    return render_shared(request, "tournaments/pairings.html", lambda: _pairings(request, event, number), event.version)


def _pairings(request: EventHttpRequest, event: Event, number: int | None) -> dict[str, object]:
    rounds = event.rounds.published()
    round_ = current_round(event) if number is None else get_object_or_404(rounds, number=number)
    tables = _tables.get(round_.pk, event.revision, lambda: round_.snapshot.tables) if round_ else []
    if words := searched(request):
        tables = [table for table in tables if _shows(table, words)]
    page = paged(request, tables)
    current = Result.objects.filter(match__in=[table["match"] for table in page], is_current=True)
    scores = {result.match_id: result.score for result in current}
    rows = [{**table, "score": scores.get(table["match"])} for table in page]
    return {"round": round_, "rounds": rounds, "page": page, "rows": rows}


def _shows(table: TableRow, words: str) -> bool:
    return words == str(table["table"]) or any(words in fold(seat["name"]) for seat in table["seats"])


@event_page(Audience.PUBLIC)
def check(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    round_ = get_object_or_404(event.rounds.published(), number=number)
    others = set_aside(round_)
    context: dict[str, object] = {"round": round_, "found": recompute(round_), "others": others}
    if shown := next((other for other in others if str(other.pk) == request.GET.get("draft")), None):
        context |= {"shown": shown, "page": paged(request, tables_of(shown))}
    return render(request, "tournaments/check.html", context)


@event_page(Audience.PUBLIC)
def draw(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    found = public_draw(get_object_or_404(event.rounds.published(), number=number))
    if found is None:
        raise Http404
    return JsonResponse(found, headers={"Content-Disposition": f'attachment; filename="round-{number}-draw.json"'})


@event_page(Audience.PUBLIC)
def projector(request: EventHttpRequest, event: Event) -> HttpResponse:
    """Show a hall's screen, which needs no account. `screens` lists what `show` and `names` may ask for."""
    stage, show = current_stage(event), request.GET.get("show")
    round_ = None if event.is_over else current_round(event)
    is_starting = not event.is_over and (round_ is None or round_.stage_id != stage.pk)
    ranges = parse_name_ranges(request.GET.get("names", ""))
    context: dict[str, object] = {
        "round": round_,
        "building": stage if is_starting and stage.building_ends_at else None,
    }
    if show == "clock":
        playing = list(round_.matches.outstanding().values_list("table", flat=True)) if round_ else []
        context |= {"clock_alone": True, "playing": playing if len(playing) <= TABLES_SHOWN else []}
    elif show == "standings" or event.status == Event.Status.FINISHED:
        context["board"] = standings_board(event)
    elif not event.is_over:
        context |= {"board": board_of(stage, round_, ranges), "ranges": ranges}
    return render(request, "tournaments/projector.html", context)


@event_page(Permission.VIEW_BACKSTAGE)
def screens(request: EventHttpRequest, event: Event) -> HttpResponse:
    names = [entry.sort_name or entry.folded_name for entry in event.entries.active()]
    count = min(whole_number(request.GET.get("count", "")) or max(2, round(len(names) / NAMES_A_SCREEN)), MOST_SCREENS)
    context = {"count": count, "most": MOST_SCREENS, "ranges": even_ranges(names, count)}
    return render(request, "tournaments/screens.html", context)
