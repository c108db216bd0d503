"""Reading lists. Every one is found through `visible_lists`, so a hidden list looks like none."""

from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from accounts.permissions import Permission
from accounts.views.access import Audience
from decklists.layout import differences
from decklists.models import Decklist
from decklists.queries.lists import list_stages, versions_of
from decklists.queries.played import what_was_played
from decklists.queries.visibility import visible_lists, visible_lists_in
from decklists.views.editing import chosen_stage
from engine.decks.problems import Severity
from tournaments.models import Event, Stage
from tournaments.views.access import EventRequest, event_page, paged, searched


def _visible(request: EventRequest, decklist: int) -> Decklist:
    return get_object_or_404(visible_lists(request.viewer).select_related("player__entry"), pk=decklist)


@event_page(Audience.PUBLIC)
def index(request: EventRequest, event: Event) -> HttpResponse:
    stage, stages = chosen_stage(request, event)
    lists = visible_lists_in(request.viewer, stage)
    rows = lists.select_related("player__entry").defer("cards", "text", "own_problems")
    if wanted := searched(request):
        rows = rows.filter(Q(player__entry__folded_name__contains=wanted) | Q(archetype__icontains=wanted))
    context = {
        "stage": stage,
        "stages": stages,
        "page": paged(request, rows.order_by("player__entry", "player__position", "pk")),
        "played": what_was_played(event.game, lists),
    }
    return render(request, "decklists/index.html", context)


@event_page(Audience.PUBLIC)
def show(request: EventRequest, event: Event, decklist: int) -> HttpResponse:
    found, viewer = _visible(request, decklist), request.viewer
    versions = list(visible_lists(viewer).filter(pk__in=versions_of(found).values("pk")).defer("cards", "text"))
    others = [each for each in versions if each != found]
    previous = next((each for each in others if each.version == found.version - 1), None)
    compared = next((each for each in others if str(each.version) == request.GET.get("against")), previous)
    is_own = viewer.player is not None and viewer.player.entry_id == found.player.entry_id
    doubts = (problem.card for problem in found.problems if problem.severity is Severity.UNVERIFIED and problem.card)
    context = {
        "decklist": found,
        "versions": versions if others else (),
        "compared": compared,
        "differences": differences(compared.deck, found.deck, event.game.decks) if compared else (),
        "shows_verdict": is_own or viewer.may(Permission.VIEW_LISTS),
        "doubts": list(dict.fromkeys(doubts)),
        "stage": next((each for each in list_stages(event) if _serves(found, each)), None),
    }
    return render(request, "decklists/list.html", context)


def _serves(decklist: Decklist, stage: Stage) -> bool:
    return stage.format_key == decklist.format_key and stage.number >= decklist.from_stage


@event_page(Audience.PUBLIC)
def sheet(request: EventRequest, event: Event, decklist: int) -> HttpResponse:
    return render(request, "decklists/sheets.html", {"lists": [_visible(request, decklist)]})


@event_page(Permission.VIEW_LISTS)
def sheets(request: EventRequest, event: Event) -> HttpResponse:
    lists = visible_lists_in(request.viewer, chosen_stage(request, event)[0]).select_related("player__entry")
    page = paged(request, lists.order_by("player__entry", "player__position", "pk"))
    return render(request, "decklists/sheets.html", {"lists": page, "page": page})


@event_page(Audience.PUBLIC)
def export(request: EventRequest, event: Event, decklist: int, form: str) -> HttpResponse:
    found = _visible(request, decklist)
    chosen = next((each for each in event.game.decks.exports if each.key == form), None)
    if chosen is None:
        raise Http404
    # Without the mark, a spreadsheet reads accents wrongly.
    content = chosen.write(found.deck).encode("utf-8-sig" if chosen.extension == "csv" else "utf-8")
    name = f"{slugify(found.player.name) or 'deck'}-{chosen.key}.{chosen.extension}"
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, "text/plain; charset=utf-8", headers={"Content-Disposition": disposition})
