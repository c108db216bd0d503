"""Pages outside any event."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.views.access import FORM, Audience, page, submitted
from decklists.forms.lists import CheckForm
from decklists.queries.catalogue import catalogue_of
from decklists.queries.formats import rules_of
from decklists.views.editing import is_live_check, live_verdict, render_editor
from engine.decks.verdict import Verdict, judge
from engine.games import Game, all_games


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
