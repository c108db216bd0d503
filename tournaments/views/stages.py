"""An event's structure, its cuts, its draft seats and its building clock."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import signed_in
from engine.pairing.tables import describe_tables
from engine.standings import TIEBREAKERS
from tournaments.actions.rounds import seat_draft_pods
from tournaments.actions.stages import (
    add_stage,
    keep_cut,
    make_cut,
    refuse_if_stage_changed,
    remove_stage,
    set_building_clock,
    set_scoring,
    undo_cut,
    update_stage,
)
from tournaments.actions.take_back import reopen_cut
from tournaments.actions.teams import set_team_size
from tournaments.forms.stages import BuildingForm, NewStageForm, ScoringForm, StageForm, TeamSizeForm
from tournaments.locking import event_locked
from tournaments.models import Event, Stage
from tournaments.queries.consistency import problems_of
from tournaments.queries.hall import draft_tables
from tournaments.queries.rounds import Step, progress_of
from tournaments.queries.stages import current_stage, cut_of, draft_pods, next_stage, stages_sharing_points
from tournaments.queries.standings import proposed_cut, still_in
from tournaments.views.access import EventHttpRequest, event_page, seen
from web.pages import FORM, POST, Audience, paged, refusals_on, searched, submitted
from web.text import whole_number

RUNNERS_UP_SHOWN = 4
PODS_A_PAGE = 24


@event_page(Permission.MANAGE_EVENT, FORM)
def structure(request: EventHttpRequest, event: Event) -> HttpResponse:
    """Edit every stage in one form, so that saving one loses nothing typed in another."""
    sent = request.POST.getlist("stage")
    stages = [(each, StageForm(request.POST if str(each.pk) in sent else None, each)) for each in event.stages.all()]
    filled = [(stage, form) for stage, form in stages if form.is_bound]
    if filled and not any(form.errors for _stage, form in filled):
        with event_locked(event, *(stage for stage, _form in filled)):
            # Versions first, since saving one stage may change the next.
            is_fresh = [_is_as_shown(request, stage, form) for stage, form in filled]
            if all(is_fresh) and all(_save(request, stage, form) for stage, form in filled):
                return _saved(request, event)
            transaction.set_rollback(True)
        event.refresh_from_db()
        stages = [(event.stages.get(pk=stage.pk), form) for stage, form in stages]
    sizeable = event.format.team_size == 1 and event.format.pod_size == 2 and not event.entries.taking_part().exists()
    context = {
        "stages": stages,
        "new_stage": NewStageForm(),
        "teams": TeamSizeForm(initial={"size": event.team_size}) if sizeable else None,
    }
    return render(request, "tournaments/settings/structure.html", context)


@event_page(Permission.MANAGE_EVENT, POST)
def add(request: EventHttpRequest, event: Event) -> HttpResponse:
    add_stage(signed_in(request), event, request.POST.get("system", "").replace("\x00", ""))
    return _saved(request, event)


@event_page(Permission.MANAGE_EVENT, POST)
def remove(request: EventHttpRequest, event: Event, stage: int) -> HttpResponse:
    remove_stage(signed_in(request), get_object_or_404(event.stages.all(), pk=stage))
    return _saved(request, event)


@event_page(Permission.MANAGE_EVENT, POST)
def teams(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = TeamSizeForm(request.POST)
    if not form.is_valid():
        messages.error(request, " ".join(map(str, form.errors["size"])))
        return redirect("tournaments:structure", event.slug)
    set_team_size(signed_in(request), event, form.cleaned_data["size"])
    return _saved(request, event)


@event_page(Permission.MANAGE_EVENT, FORM)
def scoring(request: EventHttpRequest, event: Event, stage: int) -> HttpResponse:
    scored = get_object_or_404(event.stages.all(), pk=stage)
    presets = {preset.key: preset for preset in event.game.policy.presets(scored.scored_format)}
    if preset := presets.get(request.POST.get("preset", "")):
        set_scoring(signed_in(request), scored, preset.scoring, seen_version=seen(request))
        return _saved(request, event)
    form = ScoringForm(submitted(request), scored.scoring)
    if form.is_valid():
        with refusals_on(form):
            set_scoring(signed_in(request), scored, form.scoring(), seen_version=seen(request))
            return _saved(request, event)
    context = {"stage": scored, "form": form, "presets": presets.values(), "sharing": stages_sharing_points(scored)}
    return render(request, "tournaments/settings/scoring.html", context)


def _is_as_shown(request: EventHttpRequest, stage: Stage, form: StageForm) -> bool:
    with refusals_on(form):
        current = {name: getattr(stage, name) for name in form.changed_data}
        refuse_if_stage_changed(stage, seen(request, f"version_{stage.pk}") if current else None, current)
    return not form.errors


def _save(request: EventHttpRequest, stage: Stage, form: StageForm) -> bool:
    """Save only what was edited: an earlier stage's change may have carried on to this one, or removed it."""
    with refusals_on(form):
        if form.has_changed() and Stage.objects.filter(pk=stage.pk).exists():
            update_stage(signed_in(request), stage, **{name: form.cleaned_data[name] for name in form.changed_data})
    return not form.errors


def _saved(request: EventHttpRequest, event: Event) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect("tournaments:structure", event.slug)


@event_page(Permission.RUN_ROUNDS, FORM)
def cut(request: EventHttpRequest, event: Event) -> HttpResponse:
    stage = next_stage(event)
    if stage is None or progress_of(event).step != Step.CUT:
        return redirect("tournaments:control", event.slug)
    if request.method == "POST":
        typed = request.POST.get("seen", "").split()
        make_cut(signed_in(request), event, list(filter(None, map(whole_number, typed))))
        return redirect("tournaments:control", event.slug)
    rows = proposed_cut(stage, cut_of(stage))
    missing = still_in(event)[len(rows) :][:RUNNERS_UP_SHOWN]
    tied = bool(rows and missing) and rows[-1].is_level_with(missing[0])
    tiebreakers = [TIEBREAKERS[key] for key in rows[0].scoring.tiebreakers] if rows else []
    context = {"stage": stage, "rows": rows, "missing": missing, "tied": tied, "tiebreakers": tiebreakers}
    context["problems"] = problems_of(event)
    return render(request, "tournaments/cut.html", context)


@event_page(Permission.RUN_ROUNDS, POST)
def uncut(request: EventHttpRequest, event: Event) -> HttpResponse:
    undo_cut(signed_in(request), event, seen_stage=seen(request, "stage"))
    return redirect("tournaments:cut", event.slug)


@event_page(Permission.RUN_ROUNDS, POST)
def settle_cut(request: EventHttpRequest, event: Event, stage: int) -> HttpResponse:
    """Make again, or keep, a cut that the standings no longer give."""
    action = reopen_cut if "again" in request.POST else keep_cut
    found = get_object_or_404(event.stages.all(), pk=stage)
    action(signed_in(request), found, request.POST.get("reason", ""), seen=request.POST.get("seen_cut"))
    return redirect("tournaments:cut" if action is reopen_cut else "tournaments:control", event.slug)


def _stage_shown(request: EventHttpRequest, event: Event) -> Stage:
    return next((stage for stage in event.stages.all() if stage.number == seen(request, "stage")), current_stage(event))


@event_page(Audience.PUBLIC)
def pods(request: EventHttpRequest, event: Event) -> HttpResponse:
    stage = event.stages.filter(is_open=True, draft_seats__isnull=False).last()
    words = searched(request)
    found = [pod for pod in (draft_pods(stage) if stage else []) if any(words in s.entry.folded_name for s in pod)]
    tables = {pod: describe_tables(own) for pod, own in draft_tables(stage).items()} if stage else {}
    page = paged(request, [(pod, tables.get(pod[0].pod)) for pod in found], PODS_A_PAGE)
    return render(request, "tournaments/pods.html", {"stage": stage, "page": page})


@event_page(Permission.RUN_ROUNDS, POST)
def seat_pods(request: EventHttpRequest, event: Event) -> HttpResponse:
    seat_draft_pods(signed_in(request), _stage_shown(request, event), may_replace="again" in request.POST)
    return redirect("tournaments:pods", event.slug)


@event_page(Permission.RUN_ROUNDS, POST)
def building(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = BuildingForm(request.POST)
    if "stop" in request.POST:
        set_building_clock(signed_in(request), _stage_shown(request, event), 0)
    elif form.is_valid():
        set_building_clock(signed_in(request), _stage_shown(request, event), form.cleaned_data["minutes"])
    else:
        messages.error(request, " ".join(map(str, form.errors["minutes"])))
    return redirect("tournaments:control", event.slug)
