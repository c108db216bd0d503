"""A player's own page: table, opponent and clock first."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.views.access import POST, Audience, signed_in
from tournaments.actions.reports import ReportStatus, report_result
from tournaments.forms.results import ReportForm
from tournaments.models import Event, Match
from tournaments.queries.structure import current_round
from tournaments.views.access import EventRequest, event_page


@event_page(Audience.SIGNED_IN)
def seat(request: EventRequest, event: Event) -> HttpResponse:
    player = request.viewer.player
    if player is None:
        return redirect(event)
    entry = player.entry
    own = Match.objects.filter(seats__entry=entry, round__status="published").select_related("round__stage")
    matches = list(own.order_by("-round__number").with_details())
    round_ = current_round(event)
    match = matches.pop(0) if matches and matches[0].round == round_ else None
    context: dict[str, object] = {"entry": entry, "round": round_, "match": match, "earlier": matches}
    context["announcements"] = event.announcements.all()
    if match and not match.result:
        reports = match.reports.all()
        context["form"] = ReportForm(None, match)
        context["own_report"] = next((report for report in reports if report.entry_id == entry.pk), None)
        context["other_report"] = next((report for report in reports if report.entry_id != entry.pk), None)
    return render(request, "tournaments/seat.html", context)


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
