"""The pages that mend a round."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import FORM, POST, refusals_on, signed_in, submitted
from tournaments.actions.take_back import restorable_rounds, restore_round, take_back_round
from tournaments.forms.repairs import REPAIR_FORMS
from tournaments.models import Event, Round
from tournaments.queries.proposals import refuse_unless_repairable, round_to_repair
from tournaments.queries.structure import current_round
from tournaments.views.access import EventRequest, event_page


@event_page(Permission.RUN_ROUNDS)
def repairs(request: EventRequest, event: Event) -> HttpResponse:
    context = {
        "round": round_to_repair(event),
        "published": current_round(event),
        "kinds": [
            (kind, {"title": form.title, "explanation": form.explanation}) for kind, form in REPAIR_FORMS.items()
        ],
        "restorable": restorable_rounds(event),
    }
    return render(request, "tournaments/repairs/index.html", context)


@event_page(Permission.RUN_ROUNDS, FORM)
def repair(request: EventRequest, event: Event, round_id: int, kind: str) -> HttpResponse:
    if kind not in REPAIR_FORMS:
        raise Http404
    round_ = get_object_or_404(event.rounds.all(), pk=round_id)
    if request.method != "POST":
        refuse_unless_repairable(round_)
    form, proposal = REPAIR_FORMS[kind](submitted(request), round_), None
    if form.is_valid():
        with refusals_on(form):
            proposal = form.propose()
            if "seen" in request.POST:
                form.apply(signed_in(request), request.POST["seen"])
                messages.success(request, _("The tables are changed."))
                is_draft = round_.status == Round.Status.DRAFT
                return redirect("tournaments:review" if is_draft else "tournaments:control", event.slug)
    context = {"round": round_, "form": form, "proposal": proposal, "names": event.entries.taking_part()}
    return render(request, "tournaments/repairs/repair.html", context)


@event_page(Permission.RUN_ROUNDS, POST)
def take_back(request: EventRequest, event: Event, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(event.rounds.all(), pk=round_id)
    take_back_round(signed_in(request), round_, request.POST.get("reason", ""))
    messages.success(request, _("Round %(number)s is taken back") % {"number": round_.number})
    return redirect("tournaments:control", event.slug)


@event_page(Permission.RUN_ROUNDS, POST)
def restore(request: EventRequest, event: Event, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(event.rounds.all(), pk=round_id)
    restore_round(signed_in(request), round_)
    messages.success(request, _("Round %(number)s is restored.") % {"number": round_.number})
    return redirect("tournaments:control", event.slug)
