"""Results as staff enter them, and as players report them.

A report may come long after its form was shown: the phone may have been offline.
"""

from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.permissions import Permission
from accounts.views.access import signed_in
from tournaments.actions.drops import drop_entry
from tournaments.actions.reports import ReportStatus, accept_reports, report_result
from tournaments.actions.results import (
    clear_result,
    enter_result,
    is_being_played,
    is_correction,
    refuse_if_match_changed,
)
from tournaments.actions.teams import accept_seat_reports, enter_seat_results, report_seat_result
from tournaments.forms.results import ReportForm, ResultForm, SeatReportForm, SeatResultsForm
from tournaments.models import Event, Match
from tournaments.models.match import load_details
from tournaments.queries.consistency import unsettled_results
from tournaments.queries.rounds import find_published_match
from tournaments.queries.stages import current_round
from tournaments.queries.teams import own_duel, seat_results_version
from tournaments.views.access import EventHttpRequest, event_page, seen
from web.errors import ActionRefusedError
from web.pages import FORM, POST, Audience, go_back, paged, refusals_on, submitted
from web.text import whole_number


def published_match(event: Event, match: int) -> Match:
    if (found := find_published_match(event, match)) is None:
        raise Http404
    return found


@event_page(Permission.ENTER_RESULTS)
def results(request: EventHttpRequest, event: Event) -> HttpResponse:
    round_ = current_round(event)
    typed = request.GET.get("table", "").strip()
    if round_ and typed and whole_number(request.GET.get("round", "")) not in (None, round_.number):
        messages.error(
            request, _("The event is now in round %(number)s. Type the table again.") % {"number": round_.number}
        )
    elif round_ and typed:
        match = round_.matches.filter(table=table).first() if (table := whole_number(typed)) else None
        if match:
            return redirect("tournaments:result", event.slug, match.pk)
        messages.error(request, _("This round has no table %(table)s.") % {"table": typed[:20]})
    page = paged(request, round_.matches.outstanding() if round_ else Match.objects.none(), 30)
    load_details(page)
    context = {"round": round_, "page": page, "problems": list(unsettled_results(event))}
    return render(request, "tournaments/results.html", context)


@event_page(Permission.ENTER_RESULTS, FORM)
def result(request: EventHttpRequest, event: Event, match: int) -> HttpResponse:
    try:
        played = published_match(event, match)
    except Http404:
        if request.method != "POST":
            raise
        messages.error(request, _("Not saved: this table’s players changed meanwhile."))
        return redirect("tournaments:results", event.slug)
    form = ResultForm(submitted(request), played)
    if form.is_valid():
        with refusals_on(form):
            version, reason = form.cleaned_data["seen_version"], form.cleaned_data["reason"]
            refuse_if_match_changed(played, version)
            form.refuse_unless_confirmed()
            _refuse_unless_allowed(request, played)
            saved = enter_result(signed_in(request), played, form.score(), seen_version=version, reason=reason)
            words = {"match": played, "result": saved.score.describe(played.entries)}
            messages.success(request, _("%(match)s: %(result)s.") % words)
            if not is_being_played(played):
                return redirect("tournaments:pairings", event.slug, played.round.number)
            return redirect("tournaments:results", event.slug)
    return _show(request, played, form)


def _may_enter(request: EventHttpRequest, match: Match) -> bool:
    return request.viewer.may(Permission.CORRECT_RESULTS) or not is_correction(match)


def _refuse_unless_allowed(request: EventHttpRequest, match: Match) -> None:
    """The round may have ended since the form was opened, which deserves a reason rather than a 403."""
    if not _may_enter(request, match):
        raise ActionRefusedError(_("Not saved: round %(number)s is over.") % {"number": match.round.number}, "stale")


def _show(
    request: EventHttpRequest, match: Match, form: ResultForm, seats: SeatResultsForm | None = None
) -> HttpResponse:
    seats = seats or SeatResultsForm(None, match)
    context = {
        "match": match,
        "form": form,
        "seats": seats if seats.duels else None,
        "seats_version": seat_results_version(match) if seats.duels else None,
        "is_current": is_being_played(match),
        "is_correction": is_correction(match),
        "may_enter": _may_enter(request, match),
        "versions": match.results.select_related("entered_by").order_by("-version"),
    }
    return render(request, "tournaments/result.html", context)


@event_page(Permission.ENTER_RESULTS, POST)
def clear(request: EventHttpRequest, event: Event, match: int) -> HttpResponse:
    clear_result(signed_in(request), published_match(event, match), seen_version=seen(request))
    messages.success(request, _("The table is back in play."))
    return redirect("tournaments:results", event.slug)


@event_page(Permission.ENTER_RESULTS, POST)
def accept(request: EventHttpRequest, event: Event, round_id: int) -> HttpResponse:
    count = accept_reports(signed_in(request), get_object_or_404(event.rounds.published(), pk=round_id))
    messages.success(
        request, ngettext("%(count)s report accepted.", "%(count)s reports accepted.", count) % {"count": count}
    )
    return go_back(request, event.get_absolute_url())


@event_page(Permission.ENTER_RESULTS, POST)
def seat_results(request: EventHttpRequest, event: Event, match: int) -> HttpResponse:
    played = published_match(event, match)
    form = SeatResultsForm(request.POST, played)
    if form.is_valid():
        with refusals_on(form):
            _refuse_unless_allowed(request, played)
            version, reason = form.cleaned_data["seen_version"], form.cleaned_data["reason"]
            enter_seat_results(signed_in(request), played, form.scores(), seen_version=version, reason=reason)
            words = {"match": played, "result": played.result and played.result.score.describe(played.entries)}
            messages.success(request, _("%(match)s: %(result)s.") % words if words["result"] else _("Saved."))
            return redirect("tournaments:results", event.slug)
    played = published_match(event, match)
    if form.cleaned_data.get("seen_version") != seat_results_version(played):
        form.take_in_new_results()
    return _show(request, played, ResultForm(None, played), form)


@event_page(Audience.PLAYER, POST)
def report(request: EventHttpRequest, event: Event, match: int) -> HttpResponse:
    """Report or confirm a result. A ticked drop holds even if the report is refused, while its round lasts."""
    played, drop = _own_match(request, event, match), "drop" in request.POST
    if played is None:
        return _pairings_changed(request, event)
    form = ReportForm(QueryDict(request.POST["confirm"]) if "confirm" in request.POST else request.POST, played)
    try:
        if not form.is_valid():
            # A pod that has lost or gained a seat offers other scores.
            is_fresh = seen(request) in (None, played.version)
            return _no_choice(request, event) if is_fresh else _pairings_changed(request, event)
        status = report_result(signed_in(request), played, form.score(), drop=drop, seen_version=seen(request))
    except ActionRefusedError:
        player = request.viewer.player
        if drop and player and player.entry.is_active and is_being_played(played):
            drop_entry(signed_in(request), player.entry)
        raise
    return _reported(request, event, status)


@event_page(Audience.PLAYER, POST)
def report_seat(request: EventHttpRequest, event: Event, match: int) -> HttpResponse:
    assert request.viewer.player is not None
    played = _own_match(request, event, match)
    duel = own_duel(played, request.viewer.player) if played else None
    if played is None or duel is None:
        return _pairings_changed(request, event)
    form = SeatReportForm(request.POST, played, duel)
    if not form.is_valid():
        return _no_choice(request, event)
    return _reported(
        request, event, report_seat_result(signed_in(request), played, form.score(), seen_version=seen(request))
    )


@event_page(Permission.ENTER_RESULTS, POST)
def accept_seats(request: EventHttpRequest, event: Event, round_id: int) -> HttpResponse:
    count = accept_seat_reports(signed_in(request), get_object_or_404(event.rounds.published(), pk=round_id))
    accepted = ngettext("%(count)s report accepted.", "%(count)s reports accepted.", count)
    messages.success(request, accepted % {"count": count})
    return redirect("tournaments:control", event.slug)


def _own_match(request: EventHttpRequest, event: Event, match: int) -> Match | None:
    found, player = find_published_match(event, match), request.viewer.player
    return found if found and player and player.entry in found.entries else None


def _reported(request: EventHttpRequest, event: Event, status: ReportStatus) -> HttpResponse:
    if status == ReportStatus.CONFIRMED:
        messages.success(request, _("The result is recorded."))
    return redirect("tournaments:seat", event.slug)


def _pairings_changed(request: EventHttpRequest, event: Event) -> HttpResponse:
    messages.error(request, _("Not saved: the pairings have changed. Check your table."))
    return redirect("tournaments:seat", event.slug)


def _no_choice(request: EventHttpRequest, event: Event) -> HttpResponse:
    messages.error(request, _("Choose a result."))
    return redirect("tournaments:seat", event.slug)
