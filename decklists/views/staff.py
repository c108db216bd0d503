from collections import Counter
from contextlib import nullcontext
from functools import partial

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.permissions import Permission
from accounts.views.access import signed_in
from decklists.actions.staff import accept_card, import_lists, record_pool, remind_players, withdraw_acceptance
from decklists.forms.lists import ImportForm, PoolForm, StaffListForm
from decklists.models import Pool
from decklists.queries.catalogues import catalogue_of
from decklists.queries.formats import Checker
from decklists.queries.lists import editable_text, from_stage, is_limited, is_locked, lists_in
from decklists.queries.rounds import round_for_staff
from decklists.queries.staff import READY, Readiness, count_readiness, with_lists
from decklists.queries.visibility import visible_lists, visible_pool
from decklists.versions import current_version
from decklists.views.editor import (
    chosen_stage,
    for_stage,
    is_live_check,
    live_verdict,
    render_editor,
    save_posted_list,
    wants_to_save,
)
from engine.decks.verdict import read_pool
from tournaments.locking import event_locked
from tournaments.models import Event, Stage
from tournaments.views.access import EventHttpRequest, event_page
from web.pages import FORM, POST, go_back, paged, refusals_on, searched, submitted
from web.text import whole_number


@event_page(Permission.VIEW_LISTS)
def overview(request: EventHttpRequest, event: Event) -> HttpResponse:
    stage, stages = chosen_stage(request, event)
    wanted, only = searched(request), request.GET.get("only", "")
    players = with_lists(stage, dropped=bool(wanted)).select_related("entry")
    if wanted:
        players = players.filter(entry__folded_name__contains=wanted)
    if only in Readiness.values:
        players = players.filter(readiness=only)
    counts = count_readiness(stage)
    pools = event.pools.filter(format_key=stage.format_key, from_stage=from_stage(stage))
    context = {
        "stage": stage,
        "stages": stages,
        "counts": counts,
        "late": sum(count for readiness, count in counts.items() if readiness not in READY),
        "page": paged(request, players),
        "locked": is_locked(stage),
        "pools": set(pools.values_list("player_id", flat=True)) if is_limited(stage) else None,
        "accepted": event.accepted_cards.select_related("accepted_by"),
        "has_no_catalogue": catalogue_of(event.game, event.organisation_id).is_empty(),
    }
    return render(request, "decklists/staff.html", context)


@event_page(Permission.MANAGE_LISTS, FORM)
def enter(request: EventHttpRequest, event: Event, player: int) -> HttpResponse:
    found = get_object_or_404(event.players.all(), pk=player)
    stage, stages = chosen_stage(request, event)
    asked = whole_number(request.GET.get("round", ""), digits=3) if event.lists_each_round else None
    from_round = asked or round_for_staff(found, stage)
    checker = Checker.for_stage(stage).for_round(from_round)
    check = partial(checker.check, player_id=found.pk)
    if is_live_check(request):
        return live_verdict(request, event.game, check)
    current = visible_lists(request.viewer).filter(pk__in=lists_in(stage, from_round).filter(player=found)).first()
    initial: dict[str, object] = {"text": editable_text(current), "name": current.name} if current else {}
    initial |= {"seen_version": current_version(checker, found), "seen_round": from_round}
    form = StaffListForm(submitted(request), request.FILES or None, initial=initial)
    if decklist := save_posted_list(request, form, found, stage):
        is_visible = visible_lists(request.viewer).filter(pk=decklist.pk).exists()
        return redirect(decklist) if is_visible else redirect("decklists:staff", event.slug)
    context = {"stage": stage, "stages": stages, "player": found, "from_round": from_round}
    return render_editor(request, "decklists/enter.html", form, event.game, check, context)


@event_page(Permission.MANAGE_LISTS, FORM)
def import_many(request: EventHttpRequest, event: Event) -> HttpResponse:
    stage, stages = chosen_stage(request, event)
    form = ImportForm(submitted(request))
    context: dict[str, object] = {
        "stage": stage,
        "stages": stages,
        "form": form,
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }
    if form.is_valid():
        with refusals_on(form):
            contents = form.contents(request.FILES.getlist("files"))
            imported = import_lists(signed_in(request), stage, contents, replace=form.cleaned_data["replace"])
            context |= {"imported": imported, "statuses": Counter(each.status for each in imported.saved).most_common()}
    return render(request, "decklists/import.html", context)


@event_page(Permission.MANAGE_LISTS, FORM)
def pool(request: EventHttpRequest, event: Event, player: int) -> HttpResponse:
    found = get_object_or_404(event.players.all(), pk=player)
    stage, stages = chosen_stage(request, event)
    checker = Checker.for_stage(stage)
    check = partial(read_pool, checker.decks, catalogue=checker.catalogue)
    if is_live_check(request):
        return live_verdict(request, event.game, check, is_pool=True)
    with event_locked(event) if wants_to_save(request) else nullcontext():
        form = _pool_form(request, stage, visible_pool(request.viewer, checker.pool_of(found.pk)))
        if wants_to_save(request) and form.is_valid():
            with refusals_on(form):
                shared = form.cleaned_data.get("shared", False)
                record_pool(signed_in(request), found, form.source(), stage, shared=shared)
                messages.success(request, _("The pool is recorded."))
                return redirect(for_stage(reverse("decklists:staff", args=[event.slug]), stage))
    context = {"stage": stage, "stages": stages, "player": found, "is_pool": True}
    return render_editor(request, "decklists/enter.html", form, event.game, check, context)


def _pool_form(request: EventHttpRequest, stage: Stage, current: Pool | None) -> PoolForm:
    initial = {"text": current.text, "shared": current.is_shared} if current else {"shared": stage.format.team_size > 1}
    form = PoolForm(submitted(request), request.FILES or None, initial=initial)
    if stage.event.team_size == 1:
        del form.fields["shared"]
    return form


@event_page(Permission.MANAGE_LISTS, POST)
def remind(request: EventHttpRequest, event: Event) -> HttpResponse:
    sent, unreachable = remind_players(signed_in(request), chosen_stage(request, event)[0])
    if sent:
        messages.success(
            request, ngettext("%(count)s reminder sent.", "%(count)s reminders sent.", sent) % {"count": sent}
        )
    if unreachable:
        words = ngettext(
            "%(count)s player has no email address.", "%(count)s players have no email address.", unreachable
        )
        messages.warning(request, words % {"count": unreachable})
    return _back(request, event)


@event_page(Permission.MANAGE_LISTS, POST)
def accept(request: EventHttpRequest, event: Event) -> HttpResponse:
    accepted = accept_card(signed_in(request), event, request.POST.get("name", ""), request.POST.get("reason", ""))
    messages.success(request, _("%(card)s is accepted in every list of this event.") % {"card": accepted.name})
    return _back(request, event)


@event_page(Permission.MANAGE_LISTS, POST)
def withdraw(request: EventHttpRequest, event: Event, accepted: int) -> HttpResponse:
    withdraw_acceptance(signed_in(request), get_object_or_404(event.accepted_cards.all(), pk=accepted))
    return _back(request, event)


def _back(request: EventHttpRequest, event: Event) -> HttpResponse:
    return go_back(request, reverse("decklists:staff", args=[event.slug]))
