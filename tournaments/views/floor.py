"""What staff do at a table: extra time, a move, a no-show."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from accounts.errors import RefusedError
from accounts.permissions import Permission
from accounts.views.access import POST, go_back, signed_in
from tournaments.actions.clock import extend_match
from tournaments.actions.hall import move_match
from tournaments.actions.no_shows import mark_no_show, undo_no_show
from tournaments.models import Event, Match, NoShow, Round
from tournaments.views.access import EventRequest, event_page, posted_number
from tournaments.views.results import published_match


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


def _match_at_table(request: EventRequest, round_: Round) -> Match:
    table = posted_number(request, "table")
    if match := round_.matches.filter(table=table).first():
        return match
    raise RefusedError(_("This round has no table %(table)s.") % {"table": table}, "no_table")
