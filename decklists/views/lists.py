"""Reading and checking lists. They are found through `visible_lists`, so a hidden one looks like a missing one."""

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from accounts.permissions import Permission
from decklists.forms.lists import CheckForm
from decklists.layout import differences
from decklists.models import Decklist
from decklists.queries.catalogues import catalogue_of
from decklists.queries.formats import rules_of
from decklists.queries.lists import list_stages, rounds_of, versions_of, what_was_played
from decklists.queries.visibility import visible_lists, visible_lists_in
from decklists.views.editor import chosen_stage, is_live_check, live_verdict, render_editor
from engine.decks.problems import Severity
from engine.decks.verdict import Verdict, judge
from engine.games import Game, all_games
from tournaments.models import Event, Stage
from tournaments.views.access import EventHttpRequest, event_page
from web.pages import FORM, Audience, page, paged, searched, submitted


def _visible(request: EventHttpRequest, decklist: int) -> Decklist:
    return get_object_or_404(visible_lists(request.viewer).select_related("player__entry"), pk=decklist)


@event_page(Audience.PUBLIC)
def index(request: EventHttpRequest, event: Event) -> HttpResponse:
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
def show(request: EventHttpRequest, event: Event, decklist: int) -> HttpResponse:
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
        "rounds": visible_lists(viewer)
        .filter(pk__in=rounds_of(found).values("pk"), is_current=True)
        .defer("cards", "text"),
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
def sheet(request: EventHttpRequest, event: Event, decklist: int) -> HttpResponse:
    return render(request, "decklists/sheets.html", {"lists": [_visible(request, decklist)]})


@event_page(Permission.VIEW_LISTS)
def sheets(request: EventHttpRequest, event: Event) -> HttpResponse:
    lists = visible_lists_in(request.viewer, chosen_stage(request, event)[0]).select_related("player__entry")
    page = paged(request, lists.order_by("player__entry", "player__position", "pk"))
    return render(request, "decklists/sheets.html", {"lists": page, "page": page})


@event_page(Audience.PUBLIC)
def export(request: EventHttpRequest, event: Event, decklist: int, form: str) -> HttpResponse:
    found = _visible(request, decklist)
    chosen = next((each for each in event.game.decks.exports if each.key == form), None)
    if chosen is None:
        raise Http404
    # Without a byte order mark, a spreadsheet reads accents wrongly.
    content = chosen.write(found.deck).encode("utf-8-sig" if chosen.extension == "csv" else "utf-8")
    name = f"{slugify(found.player.name) or 'deck'}-{chosen.key}.{chosen.extension}"
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, "text/plain; charset=utf-8", headers={"Content-Disposition": disposition})


def game_or_404(key: str) -> Game:
    if key not in all_games():
        raise Http404
    return all_games()[key]


@page(Audience.PUBLIC, FORM)
def check(request: HttpRequest) -> HttpResponse:
    first = next(iter(all_games().values()))
    default = f"{first.key}:{first.formats[0].key}"
    form = CheckForm(submitted(request), request.FILES or None, initial={"format": request.GET.get("format", default)})
    chosen = form.cleaned_data if form.is_valid() or form.is_bound else {}
    game_key, _, format_key = chosen.get("format", default).partition(":")
    game, day = all_games()[game_key], chosen.get("day") or timezone.localdate()

    def check_list(source: bytes | str) -> Verdict:
        return judge(game.decks, source, rules_of(game, format_key), catalogue_of(game), day)

    if is_live_check(request):
        return live_verdict(request, game, check_list)
    return render_editor(request, "decklists/check.html", form, game, check_list, {"games": all_games().values()})


@page(Audience.PUBLIC)
def card_names(request: HttpRequest) -> JsonResponse:
    game = game_or_404(request.GET.get("format", "").partition(":")[0])
    return JsonResponse({"names": catalogue_of(game).complete(request.GET.get("q", "")[:100])})


@page(Audience.PUBLIC)
def games(request: HttpRequest) -> HttpResponse:
    return render(request, "decklists/games.html", {"games": all_games().values()})
