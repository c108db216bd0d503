"""The referee's own pages: “What happens if?”, and entering and confirming Uniques."""

import json
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import signed_in
from engine.cards.card import Card
from engine.files.public_file import parse_json
from engine.games import Game, get_game
from engine.referee.explore import Exploration
from engine.referee.positions import describe_positions, referee_of
from engine.referee.views import describe_outcome
from engine.table.faces import Json
from online import models
from online.actions import uniques as unique_actions
from online.actions.what_if import GamePosition, explore_position, position_in_game
from online.forms import PositionForm, UniqueForm
from online.queries.referee import own_uniques, uniques_of
from tournaments.models import Event
from tournaments.views.access import EventHttpRequest, event_page
from web.errors import ActionRefusedError
from web.pages import FORM, Audience, page, paged, posted_number, refusals_on, submitted
from web.text import whole_number

OUTCOMES_SHOWN = 40


@event_page(Permission.JUDGE, FORM)
def what_if(request: EventHttpRequest, event: Event) -> HttpResponse:
    """`?room=&game=&step=` starts from that step of a game."""
    referee, taken = referee_of(event.game), _position_asked(request, event)
    blank = {"game": event.game_key, "players": [{}, {}], "moves": []}
    form = PositionForm(submitted(request), initial={"position": json.dumps(taken.position if taken else blank)})
    players = taken.names if taken else [_("Player 1"), _("Player 2")]
    context: dict[str, Any] = {"form": form, "taken": taken}
    if form.is_valid():
        with refusals_on(form):
            position = parse_json(form.cleaned_data["position"].encode())
            context |= _answer(explore_position(signed_in(request), event, position, taken, players))
    names = {face.ref: face.name.to_json() for face in (*(taken.faces if taken else ()), *referee.tokens)}
    context["editor"] = describe_positions(referee, event.game) | {"names": names, "players": players}
    return render(request, "online/what_if.html", context)


def _position_asked(request: HttpRequest, event: Event) -> GamePosition | None:
    if "room" not in request.GET:
        return None
    key, number = request.GET["room"].replace("\x00", ""), whole_number(request.GET.get("game", ""), digits=4) or 0
    game = get_object_or_404(models.Game.objects.defer("setup"), room__event=event, room__key=key, number=number)
    return position_in_game(signed_in(request), game, whole_number(request.GET.get("step", "")))


def _answer(found: Exploration) -> dict[str, Any]:
    return {
        "answered": True,
        "found": found,
        "refused_move": found.refused and found.refused[0] + 1,
        "outcomes": [describe_outcome(outcome) for outcome in found.outcomes[:OUTCOMES_SHOWN]],
    }


@event_page(Permission.MANAGE_LISTS, FORM)
def uniques(request: EventHttpRequest, event: Event) -> HttpResponse:
    if request.method == "POST":
        entry_id, confirm = posted_number(request, "entry"), "confirm" in request.POST
        unique_actions.rule_on_unique(signed_in(request), event, entry_id, confirm=confirm)
        return redirect("online:uniques", event.slug)
    kinds = uniques_of(event.game)
    shown = paged(request, event.entered_uniques.select_related("player"))
    rows = [
        (
            entered,
            [
                (field.name, field.choices.get(value, value))
                for field in kinds.fields
                if (value := entered.details.get(field.key, "")) != ""
            ],
        )
        for entered in shown
        if kinds
    ]
    return render(request, "online/uniques.html", {"page": shown, "rows": rows})


@event_page(Audience.PLAYER, FORM)
def enter_unique(request: EventHttpRequest, event: Event, reference: str) -> HttpResponse:
    player = request.viewer.player
    assert player is not None
    card = own_uniques(player).get(reference)
    if card is None:
        raise ActionRefusedError(_("Your list does not hold this Unique."), "not_in_list")

    def save(details: Json) -> HttpResponse:
        unique_actions.enter_unique(signed_in(request), event, reference, details)
        messages.success(request, _("Saved. Show the card to the staff, who will confirm its text."))
        return redirect("decklists:mine", event.slug)

    return _unique_page(request, event.game, card, reference, save, "tournaments/base.html")


@page(Audience.SIGNED_IN, FORM)
def practice_unique(request: HttpRequest, game: str, reference: str) -> HttpResponse:
    card_game = get_game(game)
    card = unique_actions.find_unique(card_game, reference)

    def save(details: Json) -> HttpResponse:
        unique_actions.enter_practice_unique(signed_in(request), card_game, reference, details)
        messages.success(request, _("Saved. Your practice tables now know this card."))
        return redirect(request.path)

    return _unique_page(request, card_game, card, reference, save, "base.html")


def _unique_page(
    request: HttpRequest, game: Game, card: Card, reference: str, save: Callable[[Json], HttpResponse], base: str
) -> HttpResponse:
    """The form starts from what this person last entered for the card, wherever that was."""
    kinds, actor = uniques_of(game), signed_in(request)
    assert kinds is not None
    own = models.EnteredUnique.objects.filter(Q(user=actor) | Q(player__user=actor), reference=reference)
    form = UniqueForm(submitted(request), kinds.fields, own.order_by("pk").values_list("details", flat=True).last())
    if form.is_valid():
        with refusals_on(form):
            return save(form.cleaned_data)
    context = {"form": form, "name": card.name_in(get_language()), "base": base}
    return render(request, "online/unique.html", context)
