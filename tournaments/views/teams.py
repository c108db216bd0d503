from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import POST, signed_in
from tournaments.actions.teams import enter_seat_results
from tournaments.forms.teams import SeatResultsForm
from tournaments.models import Event, Match
from tournaments.views.access import EventRequest, event_page


@event_page(Permission.ENTER_RESULTS, POST)
def seat_results(request: EventRequest, event: Event, match: int) -> HttpResponse:
    played = get_object_or_404(Match.objects.filter(round__in=event.rounds.published()), pk=match)
    form = SeatResultsForm(request.POST, played)
    if not form.is_valid():
        messages.error(request, _("Choose a result."))
        return redirect("tournaments:result", event.slug, match)
    seen, reason = form.cleaned_data["seen_version"], form.cleaned_data["reason"]
    enter_seat_results(signed_in(request), played, form.scores(), seen_version=seen, reason=reason)
    if result := played.result:
        words = {"match": played, "result": result.score.describe(played.entries)}
        messages.success(request, _("%(match)s: %(result)s.") % words)
    else:
        messages.success(request, _("Saved."))
    return redirect("tournaments:results", event.slug)
