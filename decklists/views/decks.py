"""My decks, and the card search that adds to them."""

from contextlib import nullcontext
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.views.access import signed_in
from decklists.actions import decks
from decklists.forms.decks import AddCardForm, CardSearchForm, DeckForm
from decklists.models import SavedDeck
from decklists.queries.catalogues import catalogue_of
from decklists.queries.decks import TodaysChecker, openings_for, with_verdicts
from decklists.queries.formats import rules_of
from decklists.queries.search import search_cards
from decklists.queries.visibility import visible_lists
from decklists.views.editor import (
    announce_list,
    chosen_stage,
    for_stage,
    is_live_check,
    live_verdict,
    render_editor,
    wants_to_save,
)
from decklists.views.lists import game_or_404
from engine.decks.deck import SIDEBOARD
from engine.games import all_games, event_game
from tournaments.models import Event
from tournaments.views.access import EventHttpRequest, event_page
from web.errors import ActionRefusedError
from web.pages import FORM, POST, Audience, page, paged, posted_number, previous_page, refusals_on, submitted
from web.text import whole_number

DECKS_A_PAGE = 20
CARDS_A_PAGE = 30


def _own_deck(request: HttpRequest, deck: int) -> SavedDeck:
    return get_object_or_404(signed_in(request).saved_decks.all(), pk=deck)


@page(Audience.SIGNED_IN)
def index(request: HttpRequest) -> HttpResponse:
    if signed_in(request).is_guest:
        # The hall's shared pages show guests the link too.
        raise ActionRefusedError(_("You need an account to keep decks."), "guest")
    shown = paged(request, signed_in(request).saved_decks.all(), DECKS_A_PAGE)
    context = {"page": shown, "decks": with_verdicts(shown), "limit": decks.MAX_DECKS}
    return render(request, "decklists/decks/index.html", context)


@page(Audience.ACCOUNT, FORM)
def edit(request: HttpRequest, deck: int | None = None) -> HttpResponse:
    actor = signed_in(request)
    is_saving = wants_to_save(request) and not is_live_check(request)
    with decks.decks_locked(actor) if is_saving else nullcontext():
        saved = None if deck is None else _own_deck(request, deck)
        form = DeckForm(submitted(request), request.FILES or None, saved)
        game_key, format_key = form.chosen_format()
        if is_saving and form.is_valid():
            with refusals_on(form):
                saved = decks.save_deck(actor, saved, game_key, format_key, form.cleaned_data["name"], form.source())
                messages.success(request, _("The deck is saved."))
                return redirect(saved)
    game = event_game(game_key)
    check = partial(TodaysChecker().check, game, format_key)
    if is_live_check(request):
        return live_verdict(request, game, check)
    context = {"deck": saved, "openings": openings_for(saved) if saved and saved.text else []}
    return render_editor(request, "decklists/decks/edit.html", form, game, check, context)


@page(Audience.ACCOUNT, POST)
def delete(request: HttpRequest, deck: int) -> HttpResponse:
    decks.delete_deck(signed_in(request), _own_deck(request, deck))
    messages.success(request, _("The deck is deleted."))
    return redirect("decklists:decks")


@page(Audience.ACCOUNT, POST)
def add_card(request: HttpRequest, deck: int) -> HttpResponse:
    saved, form = _own_deck(request, deck), AddCardForm(request.POST)
    if not form.is_valid():
        raise ActionRefusedError(_("Add from 1 to %(limit)s copies.") % {"limit": decks.MAX_COPIES}, "bad_quantity")
    card = decks.add_to_deck(signed_in(request), saved, **form.cleaned_data)
    words = {"count": form.cleaned_data["quantity"], "card": card.name_in(get_language()), "deck": saved}
    messages.success(request, _("Added to %(deck)s: %(count)s × %(card)s.") % words)
    return redirect(previous_page(request, saved.get_absolute_url()))


@page(Audience.PUBLIC)
def cards(request: HttpRequest) -> HttpResponse:
    user = request.user
    own = user.saved_decks.filter(game_key__in=all_games()) if isinstance(user, User) else SavedDeck.objects.none()
    deck = own.filter(pk=whole_number(request.GET.get("deck", "")) or 0).first()
    game = deck.game if deck else game_or_404(request.GET.get("game") or next(iter(all_games())))
    data = request.GET.copy()
    if deck:
        data.setdefault("format", deck.format_key)
    form = CardSearchForm(data, game)
    context = {
        "form": form,
        "game": game,
        "games": all_games().values(),
        "deck": deck,
        "decks": own.filter(game_key=game.key).defer("text"),
        "has_no_catalogue": catalogue_of(game).is_empty(),
    }
    if "q" in data and form.is_valid():
        found = search_cards(game, form.query(), form.cleaned_data["format"])
        context["page"] = shown = paged(request, found, CARDS_A_PAGE)
        context["cards"] = [(card, card.name_in(get_language()), card.text_in(get_language())) for card in shown]
    if deck:
        checker = TodaysChecker()
        context["verdict"] = verdict = checker.verdict_of(deck)
        context["copies"] = verdict.deck.counts()
        has_sideboard = rules_of(game, deck.format_key).at(checker.day).number("sideboard_max") != 0
        context["sideboard"] = next(
            (each for each in game.decks.sections if each.key == SIDEBOARD and has_sideboard), None
        )
    return render(request, "decklists/decks/cards.html", context)


@event_page(Audience.PLAYER, POST)
def submit(request: EventHttpRequest, event: Event) -> HttpResponse:
    actor, player = signed_in(request), request.viewer.player
    assert player is not None
    deck = actor.saved_decks.filter(pk=posted_number(request, "deck")).first()
    if deck is None:
        raise ActionRefusedError(_("This deck has been deleted."), "deck_deleted")
    stage, seen = chosen_stage(request, event)[0], posted_number(request, "seen_version")
    from_round = whole_number(request.POST.get("seen_round", ""))
    decklist = decks.submit_deck(actor, deck, player, stage, seen_version=seen, from_round=from_round)
    announce_list(request, decklist, is_new=decklist.version != seen)
    return redirect(for_stage(reverse("decklists:mine", args=[event.slug]), stage))


@event_page(Audience.ACCOUNT, POST)
def save_list(request: EventHttpRequest, event: Event, decklist: int) -> HttpResponse:
    deck = decks.save_list_as_deck(signed_in(request), get_object_or_404(visible_lists(request.viewer), pk=decklist))
    messages.success(request, _("The deck is saved."))
    return redirect(deck)
