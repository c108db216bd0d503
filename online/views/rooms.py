"""A room's pages: check-in, chat, the judge call, sideboarding, practice, the table and its replays."""

import secrets
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.permissions import Permission, may
from accounts.views.access import signed_in
from decklists.models import Decklist
from decklists.queries.decks import playable_decks
from engine.decks.deck import MAIN
from engine.decks.rules import write_text
from engine.games import all_games
from engine.table.parts import OPEN_BOOK, SPECTATOR
from online.actions import check_in, sideboarding
from online.actions import practice as practice_actions
from online.actions.check_in import open_replay
from online.actions.practice import UncoveredListError, close_practice, open_practice, play_again
from online.actions.sideboarding import concede_match, present_deck
from online.forms import ListForm, PracticeForm, SideboardingForm
from online.models import Game, Place, Room
from online.queries.access import own_place, person_at, places_of, seating_of
from online.queries.decks import current_deck, may_bring_list, may_sideboard, read_deck, registered_list, rules_of
from online.queries.games import games_of, tally_of
from online.queries.referee import coverage_at
from online.queries.rooms import (
    check_in_deadline,
    detailed_rooms,
    is_here,
    late_sides,
    practice_rooms_of,
    room_clock,
    room_settings,
)
from online.queries.tables import judging_url, show_step, what_if_url
from tournaments.forms.results import ReportForm
from tournaments.views.access import EventHttpRequest, Viewer
from web.pages import FORM, GET, POST, Audience, View, page, refusals_on, submitted
from web.text import localise, whole_number

MESSAGES_SHOWN = 100
PRACTICE_CHOICES_SHOWN = 10


def room_page(access: Audience, methods: Sequence[str] = GET) -> Callable[[View], View]:
    """As `page`, for a route with `<slug:room>`: the view receives the room, and checks who the visitor is there."""

    def decorate(view: View) -> View:
        @page(access, methods)
        @wraps(view)
        def resolved(request: EventHttpRequest, room: str, **arguments: Any) -> HttpResponseBase:
            found = get_object_or_404(detailed_rooms(), key=room)
            if found.event:
                request.viewer = Viewer(found.event, request.user)
            try:
                with timezone.override(found.event.zone if found.event else None):
                    return view(request, found, **arguments)
            except PermissionDenied:
                if request.user.is_authenticated:
                    raise
                return redirect_to_login(request.get_full_path())

        return resolved

    return decorate


@room_page(Audience.SIGNED_IN, FORM)
def show(request: HttpRequest, room: Room) -> HttpResponse:
    """Show a room. Posting to it checks in or, in practice, takes a free place."""
    actor, places = signed_in(request), places_of(room)
    place = next((each for each in places if each.account_id == actor.pk), None)
    is_invited = not (place or room.event or room.started_at) and any(not each.name for each in places)
    is_judge = bool(not place and room.event and may(actor, Permission.JUDGE, room.event))
    if not (place or is_invited or is_judge):
        raise PermissionDenied
    form = ListForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            (check_in.check_in if room.event else practice_actions.join_practice)(
                actor, room, form.cleaned_data["decklist"]
            )
            return _redirect_to_play(room)
        room.refresh_from_db()
    context = _describe(room, places, place) | _report(room, place)
    context |= {"room": room, "place": place, "is_judge": is_judge, "is_invited": is_invited, "list_form": form}
    context["judging_url"] = judging_url(room) if is_judge else None
    if not is_invited:
        context |= {"chat": list(room.chat.order_by("-pk")[:MESSAGES_SHOWN]), "message_id": secrets.token_hex(8)}
        context["games"] = games_of(room, places, actor)
    return render(request, "online/room.html", context)


def _redirect_to_play(room: Room) -> HttpResponse:
    """Redirect to the table when a game is on, or else to the room."""
    room.refresh_from_db()
    is_on = room.game and not room.game.finished_at and not room.finished_at
    return redirect("online:table", room.key) if is_on else redirect(room)


@room_page(Audience.SIGNED_IN, POST)
def keep_deck(request: HttpRequest, room: Room) -> HttpResponse:
    sideboarding.present_deck(signed_in(request), room)
    return _redirect_to_play(room)


@room_page(Audience.SIGNED_IN, POST)
def concede(request: HttpRequest, room: Room) -> HttpResponse:
    concede_match(signed_in(request), room)
    return redirect(room)


@room_page(Audience.SIGNED_IN, POST)
def say(request: HttpRequest, room: Room) -> HttpResponse:
    message_id = request.POST.get("id", "")
    is_usable = message_id.isascii() and message_id.isalnum() and len(message_id) <= 40
    check_in.say(
        signed_in(request), room, request.POST.get("text", ""), message_id if is_usable else secrets.token_hex(8)
    )
    return redirect(f"{room.get_absolute_url()}#chat")


@room_page(Audience.SIGNED_IN, POST)
def call_judge(request: HttpRequest, room: Room) -> HttpResponse:
    check_in.call_judge_to_room(signed_in(request), room, request.POST.get("question", ""))
    messages.success(request, _("A judge has been called."))
    return redirect(room)


@room_page(Audience.SIGNED_IN, POST)
def share_link(request: HttpRequest, room: Room) -> HttpResponse:
    check_in.share_link(signed_in(request), room, request.POST.get("link", ""))
    return redirect(room)


def _describe(room: Room, places: list[Place], place: Place | None) -> dict[str, Any]:
    settings, wins = room_settings(room), tally_of(room, places).wins
    late, game = late_sides(room, places, settings), room.game

    def is_ready(one: Place) -> bool:
        return one.is_bot or (one.ready_for > game.number if game else is_here(one, settings))

    return {
        "base": "tournaments/base.html" if room.event else "base.html",
        "remote": settings,
        "is_open": seating_of(room.pk).is_open,
        "clock": room_clock(room, settings),
        "deadline": check_in_deadline(room, settings),
        "people": [
            {"place": one, "is_ready": is_ready(one), "wins": wins[one.side]}
            | {"is_late": one.side in late and not one.checked_in_at}
            for one in places
        ],
        "is_ready": place and is_ready(place) and not room.trouble,
        "coverage": place and not room.finished_at and coverage_at(place),
        "decklist": place and registered_list(place),
        "may_bring_list": room.has_table and (place is None or may_bring_list(place)),
        "call": room.match and room.match.calls.filter(closed_at=None).first(),
    }


def _report(room: Room, place: Place | None) -> dict[str, Any]:
    """Return the context of the usual report form."""
    match = room.match
    if not (match and place and place.player) or room.has_table or match.result:
        return {"match": match}
    reports = list(match.reports.all())
    return {
        "match": match,
        "form": ReportForm(None, match),
        "own_report": next((report for report in reports if report.entry_id == place.player.entry_id), None),
        "other_report": next((report for report in reports if report.entry_id != place.player.entry_id), None),
    }


@room_page(Audience.SIGNED_IN, FORM)
def sideboard(request: HttpRequest, room: Room) -> HttpResponse:
    actor, rules = signed_in(request), room.card_game.decks
    deck = current_deck(own_place(room, actor))
    if deck is None or room.finished_at or not (room.game and room.game.finished_at and may_sideboard(room)):
        return redirect(room)
    is_typed = "decklist" in request.POST
    numbers = request.POST if request.method == "POST" and not is_typed else None
    form = SideboardingForm(numbers, deck, rules, rules_of(room))
    text = write_text(deck, {section.key: localise(section.label) for section in rules.sections})
    typed = ListForm(request.POST if is_typed else None, initial={"decklist": text})
    used = typed if is_typed else form
    if used.is_valid():
        with refusals_on(used):
            present_deck(actor, room, read_deck(room, typed.cleaned_data["decklist"]) if is_typed else form.deck())
            return _redirect_to_play(room)
    context = {"room": room, "form": form, "typed": typed, "size": deck.size(MAIN)}
    context |= {"clock": room_clock(room, room_settings(room))}
    context["base"] = "tournaments/base.html" if room.event else "base.html"
    return render(request, "online/sideboard.html", context)


@page(Audience.SIGNED_IN, FORM)
def practice(request: HttpRequest) -> HttpResponse:
    actor = signed_in(request)
    own = Decklist.objects.filter(player__user=actor, is_current=True).select_related("event").order_by("-pk")
    lists = list(own.exclude(status=Decklist.Status.UNCHECKED)[:PRACTICE_CHOICES_SHOWN])
    chosen = next((each for each in lists if str(each.pk) == request.GET.get("list")), None)
    initial = {"format": f"{chosen.event.game_key}:{chosen.format_key}", "decklist": chosen.text} if chosen else {}
    decks = playable_decks(actor).filter(game_key__in=all_games())
    if deck := decks.filter(pk=whole_number(request.GET.get("deck", "")) or 0).first():
        initial = {"format": f"{deck.game_key}:{deck.format_key}", "decklist": deck.text}
    form = PracticeForm(submitted(request), initial=initial)
    context = {
        "form": form,
        "rooms": practice_rooms_of(actor)[:PRACTICE_CHOICES_SHOWN],
        "lists": lists,
        "decks": decks[:PRACTICE_CHOICES_SHOWN],
    }
    if form.is_valid():
        with refusals_on(form):
            try:
                return _redirect_to_play(open_practice(actor, **form.values()))
            except UncoveredListError as refusal:
                context |= {"uniques": refusal.uniques, "game_key": form.values()["game_key"]}
                raise
    return render(request, "online/practice.html", context)


@room_page(Audience.SIGNED_IN, POST)
def again(request: HttpRequest, room: Room) -> HttpResponse:
    play_again(signed_in(request), room)
    return redirect(room)


@room_page(Audience.SIGNED_IN, POST)
def close(request: HttpRequest, room: Room) -> HttpResponse:
    close_practice(signed_in(request), room)
    return redirect("online:practice")


@room_page(Audience.PUBLIC)
def table(request: HttpRequest, room: Room) -> HttpResponse:
    watches = person_at(room, request.user, seating_of(room.pk)) == SPECTATOR
    if not watches and room.game is None:
        return redirect(room)
    back = reverse("online:watch", args=[room.event.slug]) if watches and room.event else room.get_absolute_url()
    socket_path = f"/sockets/tables/{room.key}/?language={get_language()}"
    return render(request, "online/table.html", {"title": str(room), "socket_path": socket_path, "room_url": back})


@room_page(Audience.SIGNED_IN)
def replay(request: HttpRequest, room: Room, number: int) -> HttpResponse:
    game = _game(room, number)
    person = open_replay(signed_in(request), room, game)
    context = {
        "title": _("%(room)s, game %(number)s") % {"room": room, "number": number},
        "replay_url": reverse("online:replay_step", args=[room.key, number]),
        "room_url": room.get_absolute_url(),
        "what_if_url": what_if_url(room, game) if person == OPEN_BOOK else None,
    }
    return render(request, "online/table.html", context)


@room_page(Audience.SIGNED_IN)
@never_cache
def replay_step(request: HttpRequest, room: Room, number: int) -> HttpResponse:
    game, step = _game(room, number), whole_number(request.GET.get("step", "")) or 0
    return JsonResponse(show_step(game, step, open_replay(signed_in(request), room, game)))


def _game(room: Room, number: int) -> Game:
    return get_object_or_404(room.games.defer("setup"), number=number)
