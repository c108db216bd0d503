"""The public standings and bracket, and a player's chances of making the cut."""

from collections.abc import Hashable

from django.http import HttpResponse
from django.shortcuts import render

from engine.standings import TIEBREAKERS
from engine.standings.ranking import explain_tiebreakers
from tournaments.models import Event, Stage
from tournaments.queries.brackets import drawn_bracket
from tournaments.queries.rounds import matches_of
from tournaments.queries.stages import current_stage, cut_of, next_stage
from tournaments.queries.standings import Standings, cut_chances, final_standings, standings_of, standings_version
from tournaments.views.access import EventHttpRequest, event_page
from tournaments.views.sharing import render_shared
from web.page_cache import VersionedCache
from web.pages import Audience, paged, searched
from web.text import whole_number

_versions: VersionedCache[Hashable] = VersionedCache(200)
_standings: VersionedCache[Standings] = VersionedCache(32)


def _version_of(event: Event) -> Hashable:
    return _versions.get(event.pk, event.version, lambda: standings_version(event))


def cached_standings(event: Event) -> Standings:
    """Return the latest standings, which are the final ones once the event is finished."""
    if event.status == Event.Status.FINISHED:
        return _standings.get((event.pk, "final"), _version_of(event), lambda: final_standings(event))
    return _standings.get(event.pk, _version_of(event), lambda: standings_of(event))


@event_page(Audience.PUBLIC, shared=True)
def standings(request: EventHttpRequest, event: Event) -> HttpResponse:
    version = _version_of(event)
    # An opened row also lists the match being played.
    of_page = event.version if "open" in request.GET else version
    return render_shared(request, "tournaments/standings.html", lambda: _context(request, event, version), of_page)


def _context(request: EventHttpRequest, event: Event, version: Hashable) -> dict[str, object]:
    finished = event.status == Event.Status.FINISHED
    asked = whole_number(request.GET.get("after", ""))
    found = latest = _standings.get(event.pk, version, lambda: standings_of(event))
    if asked and asked <= latest.after_round:
        found = _standings.get((event.pk, asked), version, lambda: standings_of(event, asked))
    elif finished:
        found = cached_standings(event)
    words = searched(request)
    context: dict[str, object] = {
        "standings": found,
        "has_records": found.has_records,
        "rounds": range(1, latest.after_round + 1),
        "page": paged(request, [row for row in found.rows if words in row.entry.folded_name]),
        "tiebreakers": {key: TIEBREAKERS[key] for key in found.scoring.tiebreakers},
        "last_in_cut": _size_of_playoff(event, found) if event.is_over else _last_in_cut(event, found),
        "adjustments": event.adjustments.filter(taken_back_at=None).select_related("entry"),
        "scored_stage": event.stages.filter(rounds__number=found.after_round, rounds__status="published").first(),
    }
    asked_key = None if event.is_imported else request.GET.get("open")
    if opened := next((row for row in found.rows if row.entry.key == asked_key), None):
        context["opened"] = opened.entry
        context["matches"] = matches_of(opened.entry)
        context["explanations"] = explain_tiebreakers(
            opened.entry.key, opened.played, opened.scoring, opened.standing.tied_meetings
        )
        context["names"] = {entry.key: entry.label for entry in event.entries.taking_part()}
    return context


def _size_of_playoff(event: Event, found: Standings) -> int | None:
    """Final standings put those who made the last cut on top."""
    stage = current_stage(event)
    made_it = stage.qualifiers.count() if found.is_final and stage.is_elimination else 0
    return made_it if 0 < made_it < len(found.rows) else None


def _last_in_cut(event: Event, found: Standings) -> int | None:
    """The rank under which the line is drawn."""
    stage = next_stage(event)
    if stage is None or stage.admission != Stage.Admission.RANK:
        return None
    ranks = [row.rank for row in found.rows if row.entry.is_active]
    cut = cut_of(stage)
    return ranks[cut - 1] if cut < len(ranks) else None


@event_page(Audience.PUBLIC)
def bracket(request: EventHttpRequest, event: Event) -> HttpResponse:
    # Before round 1 is published, the order drawn for a bracket is only the staff's draft.
    sections = drawn_bracket(current_stage(event)) if event.has_started else []
    return render(request, "tournaments/bracket.html", {"sections": sections})


@event_page(Audience.PLAYER)
def chances(request: EventHttpRequest, event: Event) -> HttpResponse:
    assert request.viewer.player is not None
    return render(request, "tournaments/chances.html", {"outlook": cut_chances(request.viewer.player.entry)})
