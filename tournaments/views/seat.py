"""A player's own page: table, opponent and clock first."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.views.access import POST, Audience, signed_in
from tournaments.actions.reports import ReportStatus, report_result
from tournaments.forms.results import ReportForm
from tournaments.models import Entry, Event, Match, Round
from tournaments.models.match import MatchQuerySet
from tournaments.queries.structure import current_round
from tournaments.views.access import EventRequest, event_page

SEAT_TEMPLATE = "tournaments/seat.html"


@event_page(Audience.SIGNED_IN)
def seat(request: EventRequest, event: Event) -> HttpResponse:
    player = request.viewer.player
    if player is None:
        return redirect(event)
    round_ = current_round(event)
    match = matches_of(player.entry).filter(round=round_).first() if round_ else None
    page = render(request, SEAT_TEMPLATE, seat_context(player.entry, round_, match))
    page["Cache-Control"] = "private, no-cache"
    return page


def seat_context(entry: Entry, round_: Round | None, match: Match | None) -> dict[str, object]:
    """`ronde.quick_seat` renders the page from this too."""
    context: dict[str, object] = {"entry": entry, "round": round_, "match": match}
    context["announcements"] = entry.event.announcements.all()
    if match and not match.result:
        reports = match.reports.all()
        context["form"] = ReportForm(None, match)
        context["own_report"] = next((report for report in reports if report.entry_id == entry.pk), None)
        context["other_report"] = next((report for report in reports if report.entry_id != entry.pk), None)
    return context


@event_page(Audience.PLAYER)
def history(request: EventRequest, event: Event) -> HttpResponse:
    assert request.viewer.player is not None
    return render(request, "tournaments/seat_history.html", {"matches": matches_of(request.viewer.player.entry)})


def matches_of(entry: Entry) -> MatchQuerySet:
    own = Match.objects.filter(seats__entry=entry, round__status=Round.Status.PUBLISHED)
    return own.select_related("round__stage").order_by("-round__number").with_details()


@event_page(Audience.PLAYER, POST)
def report(request: EventRequest, event: Event, match: int) -> HttpResponse:
    own = Match.objects.filter(round__in=event.rounds.published(), seats__entry__players=request.viewer.player)
    if not own.filter(pk=match).exists():
        messages.error(request, _("Not saved: the pairings have changed. Check your table."))
        return redirect("tournaments:seat", event.slug)
    played = get_object_or_404(own, pk=match)
    form = ReportForm(request.POST, played)
    if not form.is_valid():
        messages.error(request, _("Choose a result."))
    elif (
        report_result(signed_in(request), played, form.score(), drop=form.cleaned_data["drop"])
        == ReportStatus.CONFIRMED
    ):
        messages.success(request, _("The result is recorded."))
    return redirect("tournaments:seat", event.slug)
