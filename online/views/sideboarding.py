from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.views.access import FORM, Audience, refusals_on, signed_in
from accounts.wording import localise
from engine.decks.deck import MAIN
from engine.decks.writing import write_text
from online.actions.sideboarding import present_deck
from online.forms import ListForm, SideboardingForm
from online.models import Room
from online.queries.access import own_place
from online.queries.decks import current_deck, read_deck
from online.queries.settings import room_settings
from online.queries.sideboarding import may_sideboard
from online.queries.time import room_clock
from online.views.access import room_page
from online.views.room import go_on


@room_page(Audience.SIGNED_IN, FORM)
def sideboard(request: HttpRequest, room: Room) -> HttpResponse:
    actor, rules = signed_in(request), room.card_game.decks
    deck = current_deck(own_place(room, actor))
    if deck is None or room.finished_at or not (room.game and room.game.finished_at and may_sideboard(room)):
        return redirect(room)
    is_typed = "decklist" in request.POST
    form = SideboardingForm(request.POST if request.method == "POST" and not is_typed else None, deck, rules)
    text = write_text(deck, {section.key: localise(section.label) for section in rules.sections})
    typed = ListForm(request.POST if is_typed else None, initial={"decklist": text})
    used = typed if is_typed else form
    if used.is_valid():
        with refusals_on(used):
            present_deck(actor, room, read_deck(room, typed.cleaned_data["decklist"]) if is_typed else form.deck())
            return go_on(room)
    context = {"room": room, "form": form, "typed": typed, "size": deck.size(MAIN)}
    context |= {"clock": room_clock(room, room_settings(room))}
    context["base"] = "tournaments/base.html" if room.event else "base.html"
    return render(request, "online/sideboard.html", context)
