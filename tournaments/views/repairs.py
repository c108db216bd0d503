"""The pages that mend a round."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import FORM, POST, refusals_on, signed_in, submitted
from tournaments.actions.latecomers import add_late_entry, admit_late, readmit_entry, refuse_unless_joinable
from tournaments.actions.take_back import restorable_rounds, restore_round, take_back_round
from tournaments.forms.repairs import REPAIR_FORMS, LateEntryForm, ReadmitForm
from tournaments.models import Entry, Event, Match, Round
from tournaments.queries.proposals import refuse_unless_repairable, round_to_repair
from tournaments.queries.structure import current_round, current_stage
from tournaments.queries.vacancies import propose_return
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


@event_page(Permission.MANAGE_ENTRIES, FORM)
def late_entry(request: EventRequest, event: Event) -> HttpResponse:
    if request.method != "POST":
        refuse_unless_joinable(current_stage(event))
    form = LateEntryForm(submitted(request), event)
    if form.is_valid():
        with refusals_on(form):
            missed, seat_now = form.cleaned_data["missed"], form.cleaned_data["seat_now"]
            entry = add_late_entry(signed_in(request), event, form.newcomer(), missed=missed, seat_now=seat_now)
            return _tell_seat(request, entry)
    return render(request, "tournaments/repairs/late_entry.html", {"form": form})


@event_page(Permission.MANAGE_ENTRIES, FORM)
def readmit(request: EventRequest, event: Event, number: int) -> HttpResponse:
    """For an entry that dropped, or that is on the waiting list."""
    entry = get_object_or_404(event.entries.all(), number=number)
    is_waiting = entry.status == Entry.Status.WAITING
    form = ReadmitForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            options = {name: form.cleaned_data[name] for name in ("missed", "seat_now")}
            if is_waiting:
                admit_late(signed_in(request), entry, **options)
            else:
                seen = request.POST.get("seen", "")
                readmit_entry(signed_in(request), entry, reason=form.cleaned_data["reason"], seen=seen, **options)
            return _tell_seat(request, entry)
    context = {"entry": entry, "form": form, "proposal": None if is_waiting else propose_return(entry)}
    return render(request, "tournaments/repairs/readmit.html", context)


def _tell_seat(request: EventRequest, entry: Entry) -> HttpResponse:
    match = Match.objects.filter(round=round_to_repair(entry.event), seats__entry=entry, table__isnull=False).first()
    if match:
        words = {"name": entry, "match": match, "names": " / ".join(map(str, match.entries))}
        messages.success(request, _("%(name)s is in. %(match)s: %(names)s.") % words)
    else:
        messages.success(request, _("%(name)s is in, and will be paired in the next round.") % {"name": entry})
    return redirect("tournaments:control", entry.event.slug)
