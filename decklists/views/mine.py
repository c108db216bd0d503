"""A player's own list."""

from functools import partial

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.views.access import FORM, Audience, refusals_on, signed_in, submitted
from decklists.actions.lists import submit_list
from decklists.forms.lists import ListForm
from decklists.models import Decklist
from decklists.queries.catalogue import catalogue_of
from decklists.queries.checking import Checker
from decklists.queries.lists import earlier_lists, is_locked, list_of
from decklists.queries.sideboarding import has_sideboard
from decklists.queries.visibility import lists_at_my_table
from decklists.views.editing import chosen_stage, for_stage, is_live_check, live_verdict, render_editor, wants_to_save
from tournaments.models import Event
from tournaments.views.access import EventRequest, event_page


@event_page(Audience.PLAYER, FORM)
def mine(request: EventRequest, event: Event) -> HttpResponse:
    me, user = request.viewer.player, signed_in(request)
    assert me is not None
    team = list(me.entry.players.filter(Q(user=None) | Q(user=user))) if event.team_size > 1 else []
    player = next((each for each in team if str(each.position) == request.GET.get("teammate")), me)
    stage, stages = chosen_stage(request, event)
    checker = Checker.for_stage(stage)
    check = partial(checker.check, player_id=player.pk)
    if is_live_check(request):
        return live_verdict(request, event.game, check)
    current, earlier = list_of(player, stage), earlier_lists(user, event)
    start = next((each for each in earlier if str(each.pk) == request.GET.get("reuse")), current)
    pool = checker.pool_of(player.pk)
    initial = {"text": start.text, "name": start.name} if start else {"text": pool.text if pool else ""}
    form = ListForm(submitted(request), request.FILES or None, initial=initial)
    if wants_to_save(request) and form.is_valid():
        with refusals_on(form):
            announce(request, submit_list(user, player, form.source(), stage, name=form.cleaned_data["name"]))
            return redirect(for_stage(request.path, stage) + ("" if player == me else f"&teammate={player.position}"))
    locked = is_locked(stage) or event.lists == Event.Lists.NONE
    context = {
        "stage": stage,
        "stages": stages,
        "player": player,
        "team": team,
        "current": current,
        "earlier": earlier,
        "pool": pool,
        "offers_plans": current and player == me and has_sideboard(event, stage.format_key),
        "locked": locked,
        "at_my_table": lists_at_my_table(request.viewer) if event.has_started else (),
    }
    if locked and not form.is_bound:
        return render(request, "decklists/mine.html", context)
    return render_editor(request, "decklists/mine.html", form, event.game, check, context)


def announce(request: EventRequest, decklist: Decklist) -> None:
    if decklist.status == Decklist.Status.LEGAL:
        messages.success(request, _("The list is saved, and it is legal."))
    elif decklist.status == Decklist.Status.ILLEGAL:
        messages.error(request, _("The list is saved, but it is not legal. Correct it and submit it again."))
    else:
        messages.warning(request, _("The list is saved, but it could not be fully verified. A judge will decide."))


@event_page(Audience.PUBLIC)
def card_names(request: EventRequest, event: Event) -> JsonResponse:
    catalogue = catalogue_of(event.game, event.organisation_id)
    return JsonResponse({"names": catalogue.complete(request.GET.get("q", "")[:100])})
