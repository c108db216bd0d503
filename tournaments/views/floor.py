"""What staff do at a table, and the hall's settings."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.errors import RefusedError
from accounts.numbers import whole_number
from accounts.permissions import Permission
from accounts.views.access import FORM, POST, go_back, refusals_on, signed_in
from tournaments.actions.alerts import set_event_mail
from tournaments.actions.clock import extend_match
from tournaments.actions.hall import fix_table, move_match, set_table_ranges
from tournaments.actions.no_shows import mark_no_show, undo_no_show
from tournaments.forms.repairs import FixedTableForm, HallForm
from tournaments.models import Event, Match, NoShow, Round
from tournaments.views.access import EventRequest, event_page
from tournaments.views.results import published_match


def posted_number(request: HttpRequest, name: str) -> int:
    typed = request.POST.get(name, "").strip()
    size = whole_number(typed[1:] if typed[:1] in "+-" else typed)
    if size is None:
        raise RefusedError(_("“%(typed)s” is not a whole number.") % {"typed": typed[:20]}, "bad_number")
    return -size if typed.startswith("-") else size


@event_page(Permission.EXTEND_TIME, POST)
def extend(request: EventRequest, event: Event, round_id: int) -> HttpResponse:
    match = _match_at_table(request, get_object_or_404(event.rounds.published(), pk=round_id))
    extend_match(signed_in(request), match, posted_number(request, "minutes"), request.POST.get("reason", ""))
    words = {"match": match, "minutes": int(match.extension.total_seconds()) // 60}
    messages.success(request, _("%(match)s: +%(minutes)s min in all.") % words)
    return go_back(request, event.get_absolute_url())


@event_page(Permission.RUN_ROUNDS, POST)
def move(request: EventRequest, event: Event, round_id: int) -> HttpResponse:
    match = _match_at_table(request, get_object_or_404(event.rounds.all(), pk=round_id))
    move_match(signed_in(request), match, posted_number(request, "destination"))
    messages.success(request, _("The tables are changed."))
    return go_back(request, event.get_absolute_url())


@event_page(Permission.ENTER_RESULTS, POST)
def no_show(request: EventRequest, event: Event, match: int) -> HttpResponse:
    played = published_match(event, match)
    absent = [entry for entry in played.entries if entry.key in request.POST.getlist("absent")]
    mark_no_show(signed_in(request), played, absent, drop="drop" in request.POST)
    messages.success(request, _("No-show: %(names)s.") % {"names": ", ".join(map(str, absent))})
    return redirect("tournaments:control", event.slug)


@event_page(Permission.ENTER_RESULTS, POST)
def undo(request: EventRequest, event: Event, no_show_id: int) -> HttpResponse:
    found = get_object_or_404(NoShow, round__event=event, pk=no_show_id)
    undo_no_show(signed_in(request), found)
    messages.success(request, _("%(name)s is back in the event.") % {"name": found.entry})
    return redirect("tournaments:control", event.slug)


@event_page(Permission.RUN_ROUNDS, FORM)
def hall(request: EventRequest, event: Event) -> HttpResponse:
    actor, asked = signed_in(request), request.POST.get("form")
    initial = {"table_ranges": event.table_ranges, "mails_players": event.mails_players}
    form = HallForm(request.POST if asked == "hall" else None, initial=initial)
    fixed_form = FixedTableForm(request.POST if asked == "fixed" else None, event)
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            set_table_ranges(actor, event, form.cleaned_data["table_ranges"])
            set_event_mail(actor, event, wanted=form.cleaned_data["mails_players"])
            return _saved(request, event)
    if fixed_form.is_valid():
        with refusals_on(fixed_form):
            fix_table(actor, fixed_form.cleaned_data["entry"], fixed_form.cleaned_data["table"])
            return _saved(request, event)
    if asked == "free":
        fix_table(actor, get_object_or_404(event.entries.all(), number=posted_number(request, "entry")), None)
        return _saved(request, event)
    fixed = event.entries.filter(fixed_table__isnull=False).order_by("fixed_table")
    context = {"form": form, "fixed_form": fixed_form, "fixed": fixed, "names": event.entries.taking_part()}
    return render(request, "tournaments/settings/hall.html", context)


def _saved(request: EventRequest, event: Event) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect("tournaments:hall", event.slug)


def _match_at_table(request: EventRequest, round_: Round) -> Match:
    table = posted_number(request, "table")
    if match := round_.matches.filter(table=table).first():
        return match
    raise RefusedError(_("This round has no table %(table)s.") % {"table": table}, "no_table")
