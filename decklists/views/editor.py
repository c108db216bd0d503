"""What the pages that edit a list share: the live check, the choice of a stage, and saving."""

from collections.abc import Callable, Mapping

from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from accounts.views.access import signed_in
from decklists.actions.lists import submit_list
from decklists.forms.lists import CardsForm, ListForm
from decklists.models import Decklist
from decklists.queries.lists import (
    list_stages,
    stage_in_play,
)
from engine.decks.problems import Status
from engine.decks.verdict import MAX_BYTES, Verdict
from engine.games import Game
from tournaments.models import Event, Player, Stage
from tournaments.views.access import EventHttpRequest
from web.pages import refusals_on

Check = Callable[[bytes | str], Verdict]


def is_live_check(request: HttpRequest) -> bool:
    return request.method == "POST" and "X-Check" in request.headers


def wants_to_save(request: HttpRequest) -> bool:
    return request.method == "POST" and "check" not in request.POST and "answer" not in request.POST


def live_verdict(request: HttpRequest, game: Game, check: Check, *, is_pool: bool = False) -> HttpResponse:
    """The verdict alone, for the script. It carries the text when that came from a file or an answer."""
    verdict = check(CardsForm(request.POST, request.FILES).source())
    is_new = bool(request.FILES or "answer" in request.POST) and verdict.status is not Status.UNREADABLE
    context = {"verdict": verdict, "game": game, "is_pool": is_pool, "new_text": verdict.text if is_new else ""}
    return HttpResponse(render_to_string("decklists/parts/verdict.html", context))


def render_editor(
    request: HttpRequest, template: str, form: CardsForm, game: Game, check: Check, context: Mapping[str, object]
) -> HttpResponse:
    source = form.source() if form.is_bound else form.initial.get("text", "")
    verdict = check(source) if source or form.is_bound else None
    if verdict and verdict.text and form.is_bound and verdict.status is not Status.UNREADABLE:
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


def save_posted_list(request: EventHttpRequest, form: ListForm, player: Player, stage: Stage) -> Decklist | None:
    """Save the list and say how it went, or else put the refusal on the form."""
    if not (wants_to_save(request) and form.is_valid()):
        return None
    version = form.initial["seen_version"]
    with refusals_on(form):
        decklist = submit_list(signed_in(request), player, form.source(), stage, **form.details())
        announce_list(request, decklist, is_new=decklist.version != version)
        return decklist
    if form.has_error(NON_FIELD_ERRORS, "round_locked"):
        form.replace("seen_round", form.initial["seen_round"])
    if form.has_error(NON_FIELD_ERRORS, "stale") or form.has_error(NON_FIELD_ERRORS, "round_locked"):
        form.replace("seen_version", version)
    return None


def announce_list(request: EventHttpRequest, decklist: Decklist, *, is_new: bool) -> None:
    if not is_new:
        same = _("Nothing changed: this is the list that was already saved, as version %(number)s.")
        messages.warning(request, same % {"number": decklist.version})
    elif decklist.is_text:
        messages.success(request, _("The list is saved."))
    elif decklist.status == Decklist.Status.LEGAL:
        messages.success(request, _("The list is saved, and it is legal."))
    elif decklist.status == Decklist.Status.ILLEGAL:
        messages.error(request, _("The list is saved, but it is not legal. Correct it and submit it again."))
    else:
        messages.warning(request, _("The list is saved, but it could not be fully verified. A judge will decide."))
