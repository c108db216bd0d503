from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.views.access import FORM, POST, Audience, page, refusals_on, signed_in, submitted
from decklists.models import Decklist
from online.actions.practice import close_practice, open_practice, play_again
from online.forms import PracticeForm
from online.models import Room
from online.queries.rooms import practice_rooms_of
from online.views.access import room_page
from online.views.room import go_on

SHOWN = 10


@page(Audience.SIGNED_IN, FORM)
def practice(request: HttpRequest) -> HttpResponse:
    actor = signed_in(request)
    own = Decklist.objects.filter(player__user=actor, is_current=True).select_related("event").order_by("-pk")
    lists = list(own[:SHOWN])
    chosen = next((each for each in lists if str(each.pk) == request.GET.get("list")), None)
    initial = {"format": f"{chosen.event.game_key}:{chosen.format_key}", "decklist": chosen.text} if chosen else {}
    form = PracticeForm(submitted(request), initial=initial)
    if form.is_valid():
        game_key, format_key = form.cleaned_data["format"].split(":")
        with refusals_on(form):
            decklist, players = form.cleaned_data["decklist"], form.cleaned_data["players"]
            return go_on(open_practice(actor, game_key, format_key, decklist, players))
    context = {"form": form, "rooms": practice_rooms_of(actor)[:SHOWN], "lists": lists}
    return render(request, "online/practice.html", context)


@room_page(Audience.SIGNED_IN, POST)
def again(request: HttpRequest, room: Room) -> HttpResponse:
    play_again(signed_in(request), room)
    return redirect(room)


@room_page(Audience.SIGNED_IN, POST)
def close(request: HttpRequest, room: Room) -> HttpResponse:
    close_practice(signed_in(request), room)
    return redirect("online:practice")
