"""The organiser's pages for an event's structure."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import FORM, POST, refusals_on, signed_in, submitted
from tournaments.actions.scoring import set_scoring
from tournaments.actions.stages import add_stage, remove_stage, update_stage
from tournaments.actions.teams import set_team_size
from tournaments.forms.stages import NewStageForm, ScoringForm, StageForm, TeamSizeForm
from tournaments.models import Event, Stage
from tournaments.queries.structure import stages_sharing_points
from tournaments.views.access import EventRequest, event_page


@event_page(Permission.MANAGE_EVENT, FORM)
def structure(request: EventRequest, event: Event) -> HttpResponse:
    """One form for every stage, so that saving one loses nothing typed in another."""
    sent = request.POST.getlist("stage")
    stages = [(each, StageForm(request.POST if str(each.pk) in sent else None, each)) for each in event.stages.all()]
    filled = [(stage, form) for stage, form in stages if form.is_bound]
    if filled and not any(form.errors for _stage, form in filled):
        with transaction.atomic():
            if all(_save(request, stage, form) for stage, form in filled):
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
def add(request: EventRequest, event: Event) -> HttpResponse:
    add_stage(signed_in(request), event, request.POST.get("system", "").replace("\x00", ""))
    return _saved(request, event)


@event_page(Permission.MANAGE_EVENT, POST)
def remove(request: EventRequest, event: Event, stage: int) -> HttpResponse:
    remove_stage(signed_in(request), get_object_or_404(event.stages.all(), pk=stage))
    return _saved(request, event)


@event_page(Permission.MANAGE_EVENT, POST)
def teams(request: EventRequest, event: Event) -> HttpResponse:
    form = TeamSizeForm(request.POST)
    if not form.is_valid():
        messages.error(request, " ".join(map(str, form.errors["size"])))
        return redirect("tournaments:structure", event.slug)
    set_team_size(signed_in(request), event, form.cleaned_data["size"])
    return _saved(request, event)


@event_page(Permission.MANAGE_EVENT, FORM)
def scoring(request: EventRequest, event: Event, stage: int) -> HttpResponse:
    scored = get_object_or_404(event.stages.all(), pk=stage)
    presets = {preset.key: preset for preset in event.game.policy.presets(scored.scored_format)}
    if preset := presets.get(request.POST.get("preset", "")):
        set_scoring(signed_in(request), scored, preset.scoring)
        return _saved(request, event)
    form = ScoringForm(submitted(request), scored.scoring)
    if form.is_valid():
        with refusals_on(form):
            set_scoring(signed_in(request), scored, form.scoring())
            return _saved(request, event)
    context = {"stage": scored, "form": form, "presets": presets.values(), "sharing": stages_sharing_points(scored)}
    return render(request, "tournaments/settings/scoring.html", context)


def _save(request: EventRequest, stage: Stage, form: StageForm) -> bool:
    """Only what was edited, since an earlier stage's change may have carried on to this one, or removed it."""
    with refusals_on(form):
        if form.has_changed() and Stage.objects.filter(pk=stage.pk).exists():
            update_stage(signed_in(request), stage, **{name: form.cleaned_data[name] for name in form.changed_data})
    return not form.errors


def _saved(request: EventRequest, event: Event) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect("tournaments:structure", event.slug)
