from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import FORM, refusals_on, signed_in
from tournaments.actions.stages import make_cut, update_stage
from tournaments.forms.stages import StageForm
from tournaments.models import Event
from tournaments.queries.progress import Step, progress_of
from tournaments.queries.standings import proposed_cut
from tournaments.queries.structure import cut_of, next_stage
from tournaments.views.access import EventRequest, event_page


@event_page(Permission.MANAGE_EVENT, FORM)
def structure(request: EventRequest, event: Event) -> HttpResponse:
    stages = []
    for stage in event.stages.all():
        form = StageForm(request.POST if request.POST.get("stage") == str(stage.number) else None, stage)
        if form.is_valid():
            with refusals_on(form):
                update_stage(signed_in(request), stage, **form.cleaned_data)
                messages.success(request, _("Saved."))
                return redirect("tournaments:structure", event.slug)
        stages.append((stage, form))
    return render(request, "tournaments/settings/structure.html", {"stages": stages})


@event_page(Permission.RUN_ROUNDS, FORM)
def cut(request: EventRequest, event: Event) -> HttpResponse:
    stage = next_stage(event)
    if stage is None or progress_of(event).step != Step.CUT:
        return redirect("tournaments:control", event.slug)
    if request.method == "POST":
        seen = [
            int(number) for number in request.POST.get("seen", "").split() if number.isdecimal() and len(number) < 9
        ]
        make_cut(signed_in(request), event, seen)
        return redirect("tournaments:control", event.slug)
    return render(request, "tournaments/cut.html", {"stage": stage, "rows": proposed_cut(stage, cut_of(stage))})
