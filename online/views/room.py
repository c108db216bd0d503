"""A match's room: check-in, chat, the judge call and the way to the table."""

import secrets
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission, may
from accounts.views.access import FORM, POST, Audience, refusals_on, signed_in, submitted
from online.actions import chat, check_in, judges, practice, sideboarding
from online.forms import ListForm
from online.models import Place, Room
from online.queries.access import places_of, seating_of
from online.queries.decks import may_bring_list, registered_list
from online.queries.games import games_of
from online.queries.score import tally_of
from online.queries.settings import room_settings
from online.queries.status import judging_url
from online.queries.time import check_in_deadline, is_here, late_sides, room_clock
from online.views.access import room_page
from tournaments.forms.results import ReportForm

MESSAGES_SHOWN = 100


@room_page(Audience.SIGNED_IN, FORM)
def show(request: HttpRequest, room: Room) -> HttpResponse:
    """Posting to it checks in or, in practice, takes a free place."""
    actor, places = signed_in(request), places_of(room)
    place = next((each for each in places if each.account_id == actor.pk), None)
    is_invited = not (place or room.event or room.started_at) and any(each.user is None for each in places)
    is_judge = bool(not place and room.event and may(actor, Permission.JUDGE, room.event))
    if not (place or is_invited or is_judge):
        raise PermissionDenied
    form = ListForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            (check_in.check_in if room.event else practice.join_practice)(actor, room, form.cleaned_data["decklist"])
            return go_on(room)
        room.refresh_from_db()
    context = _describe(room, places, place) | _report(room, place)
    context |= {"room": room, "place": place, "is_judge": is_judge, "is_invited": is_invited, "list_form": form}
    context["judging_url"] = judging_url(room) if is_judge else None
    if not is_invited:
        context |= {"chat": list(room.chat.order_by("-pk")[:MESSAGES_SHOWN]), "message_id": secrets.token_hex(8)}
        context["games"] = games_of(room, places, actor)
    return render(request, "online/room.html", context)


def go_on(room: Room) -> HttpResponse:
    """To the table when a game is on, or else to the room."""
    room.refresh_from_db()
    is_on = room.game and not room.game.finished_at and not room.finished_at
    return redirect("online:table", room.key) if is_on else redirect(room)


@room_page(Audience.SIGNED_IN, POST)
def keep_deck(request: HttpRequest, room: Room) -> HttpResponse:
    sideboarding.present_deck(signed_in(request), room)
    return go_on(room)


@room_page(Audience.SIGNED_IN, POST)
def say(request: HttpRequest, room: Room) -> HttpResponse:
    message_id = request.POST.get("id", "")
    is_usable = message_id.isascii() and message_id.isalnum() and len(message_id) <= 40
    chat.say(signed_in(request), room, request.POST.get("text", ""), message_id if is_usable else secrets.token_hex(8))
    return redirect(f"{room.get_absolute_url()}#chat")


@room_page(Audience.SIGNED_IN, POST)
def call_judge(request: HttpRequest, room: Room) -> HttpResponse:
    judges.call_judge_to_room(signed_in(request), room, request.POST.get("question", ""))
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
        return one.ready_for > game.number if game else is_here(one, settings)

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
        "decklist": place and registered_list(place),
        "may_bring_list": room.has_table and (place is None or may_bring_list(place)),
        "call": room.match and room.match.calls.filter(closed_at=None).first(),
    }


def _report(room: Room, place: Place | None) -> dict[str, Any]:
    """What the usual report form needs."""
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
