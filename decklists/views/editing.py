"""What the pages with a list editor share."""

from collections.abc import Callable, Mapping

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from decklists.forms.lists import CardsForm
from decklists.queries.lists import list_stages, stage_in_play
from engine.decks.verdict import MAX_BYTES, Verdict
from engine.games import Game
from tournaments.models import Event, Stage

Check = Callable[[bytes | str], Verdict]


def is_live_check(request: HttpRequest) -> bool:
    return request.method == "POST" and "X-Check" in request.headers


def wants_to_save(request: HttpRequest) -> bool:
    return request.method == "POST" and "check" not in request.POST and "answer" not in request.POST


def live_verdict(request: HttpRequest, game: Game, check: Check, *, is_pool: bool = False) -> HttpResponse:
    """The verdict alone, for the script. It carries the text when that came from a file or an answer."""
    verdict = check(CardsForm(request.POST, request.FILES).source())
    is_new = bool(request.FILES or "answer" in request.POST)
    context = {"verdict": verdict, "game": game, "is_pool": is_pool, "new_text": verdict.text if is_new else ""}
    return HttpResponse(render_to_string("decklists/parts/verdict.html", context))


def render_editor(
    request: HttpRequest, template: str, form: CardsForm, game: Game, check: Check, context: Mapping[str, object]
) -> HttpResponse:
    source = form.source() if form.is_bound else form.initial.get("text", "")
    verdict = check(source) if source or form.is_bound else None
    if verdict and verdict.text and form.is_bound:
        form.show(verdict.text)
    return render(request, template, {"form": form, "game": game, "verdict": verdict, "limit": MAX_BYTES, **context})


def chosen_stage(request: HttpRequest, event: Event) -> tuple[Stage, list[Stage]]:
    """The stage in the address, or else the one being played, among those that take a list."""
    stages = list_stages(event)
    if wanted := request.GET.get("stage"):
        for stage in stages:
            if str(stage.number) == wanted:
                return stage, stages
        raise Http404
    return stage_in_play(stages), stages


def for_stage(path: str, stage: Stage) -> str:
    return f"{path}?stage={stage.number}"
