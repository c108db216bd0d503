"""A player's own list and sideboard plans."""

from functools import partial

from django.db.models import Q, QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.views.access import signed_in
from decklists.actions.lists import delete_plan, save_plan
from decklists.forms.lists import ListForm, PlanForm
from decklists.layout import differences
from decklists.models import SideboardPlan
from decklists.queries.catalogues import catalogue_of
from decklists.queries.formats import Checker
from decklists.queries.lists import (
    earlier_lists,
    editable_text,
    is_locked,
    list_of,
    rounds_of,
)
from decklists.queries.plans import Move, Sideboarder, has_sideboard, refuse_without_sideboard
from decklists.queries.rounds import open_round
from decklists.queries.visibility import lists_at_my_table
from decklists.versions import current_version
from decklists.views.editor import chosen_stage, for_stage, is_live_check, live_verdict, render_editor, save_posted_list
from engine.decks.deck import MAIN
from tournaments.models import Entry, Event
from tournaments.views.access import EventHttpRequest, event_page, locks_event
from web.errors import ActionRefusedError
from web.pages import FORM, POST, Audience, go_back, refusals_on, submitted


@event_page(Audience.PLAYER, FORM)
def mine(request: EventHttpRequest, event: Event) -> HttpResponse:
    me, user = request.viewer.player, signed_in(request)
    assert me is not None
    team = list(me.entry.players.filter(Q(user=None) | Q(user=user))) if event.team_size > 1 else []
    player = next((each for each in team if str(each.position) == request.GET.get("teammate")), me)
    stage, stages = chosen_stage(request, event)
    from_round = open_round(player, stage)
    checker = Checker.for_stage(stage).for_round(from_round)
    check = partial(checker.check, player_id=player.pk)
    if is_live_check(request):
        return live_verdict(request, event.game, check)
    current, earlier = list_of(player, stage, from_round), earlier_lists(user, event)
    start = next((each for each in earlier if str(each.pk) == request.GET.get("reuse")), current)
    pool = checker.pool_of(player.pk)
    initial = {"text": editable_text(start), "name": start.name} if start else {"text": pool.text if pool else ""}
    form = ListForm(
        submitted(request),
        request.FILES or None,
        initial={**initial, "seen_version": current_version(checker, player), "seen_round": from_round},
    )
    if save_posted_list(request, form, player, stage):
        return redirect(for_stage(request.path, stage) + ("" if player == me else f"&teammate={player.position}"))
    has_left = player.entry.status not in (Entry.Status.ACTIVE, Entry.Status.WAITING)
    locked = is_locked(stage) or event.lists == Event.Lists.NONE or has_left
    context = {
        "stage": stage,
        "stages": stages,
        "player": player,
        "team": team,
        "current": current,
        "from_round": from_round,
        "rounds": rounds_of(current).filter(is_current=True).defer("cards", "text") if current else (),
        "earlier": earlier,
        "pool": pool,
        "offers_plans": current and player == me and has_sideboard(event, stage.format_key),
        "locked": locked,
        "has_left": has_left,
        "at_my_table": lists_at_my_table(request.viewer) if event.has_started else (),
    }
    if locked and not form.is_bound:
        return render(request, "decklists/mine.html", context)
    return render_editor(request, "decklists/mine.html", form, event.game, check, context)


@event_page(Audience.PUBLIC)
def card_names(request: EventHttpRequest, event: Event) -> JsonResponse:
    catalogue = catalogue_of(event.game, event.organisation_id)
    return JsonResponse({"names": catalogue.complete(request.GET.get("q", "")[:100])})


def _own_plans(request: EventHttpRequest) -> QuerySet[SideboardPlan]:
    return signed_in(request).sideboard_plans.filter(player=request.viewer.player)


@event_page(Audience.PLAYER, FORM)
@locks_event
def plans(request: EventHttpRequest, event: Event) -> HttpResponse:
    assert request.viewer.player is not None
    stage, stages = chosen_stage(request, event)
    decklist = list_of(request.viewer.player, stage)
    if decklist is None:
        raise ActionRefusedError(_("Submit a list first."), "no_list")
    refuse_without_sideboard(decklist)
    sideboarder = Sideboarder(decklist)
    own = list(_own_plans(request).filter(format_key=stage.format_key))
    edited = next((plan for plan in own if str(plan.pk) == request.GET.get("plan")), None)
    form = PlanForm(submitted(request), sideboarder, edited)
    if form.is_valid() and "check" not in request.POST:
        with refusals_on(form):
            name = form.cleaned_data["name"] or _("Plan %(number)s") % {"number": len(own) + 1}
            save_plan(signed_in(request), decklist, name, form.moves(), form.cleaned_data["notes"], edited)
            return redirect(for_stage(request.path, stage))
    trials = [(plan, sideboarder.attempt(Move(*move) for move in plan.moves)) for plan in own]
    context = {
        "stage": stage,
        "stages": [each for each in stages if has_sideboard(event, each.format_key)],
        "form": form,
        "edited": edited,
        "size": decklist.deck.size(MAIN),
        "trial": sideboarder.attempt(form.moves()) if form.is_valid() else None,
        "plans": [(plan, trial, differences(decklist.deck, trial.deck, event.game.decks)) for plan, trial in trials],
    }
    return render(request, "decklists/plans.html", context)


@event_page(Audience.PLAYER, POST)
def delete_own_plan(request: EventHttpRequest, event: Event, plan: int) -> HttpResponse:
    delete_plan(signed_in(request), get_object_or_404(_own_plans(request), pk=plan))
    return go_back(request, reverse("decklists:plans", args=[event.slug]))
