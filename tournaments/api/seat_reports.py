"""Between teams that play seat against seat, the players' reports of their own duels."""

from typing import Any

from django.shortcuts import get_object_or_404

from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Count
from accounts.permissions import Permission
from accounts.views.access import Audience
from tournaments.actions import seat_reports
from tournaments.api.calls import EventCall
from tournaments.api.seat import ReportOutcome, own_matches
from tournaments.api.shapes import GivenScore, score_given

api = Endpoints("Matches", EventCall)


@api.post("matches/<int:match>/duels/reports/", Audience.PLAYER, ReportOutcome, body=GivenScore)
def report_my_duel(call: EventCall, match: int) -> dict[str, Any]:
    """Games won, in the order of the match's teams. To confirm an opponent's report, report the same score."""
    played = get_object_or_404(own_matches(call), pk=match)
    status = seat_reports.report_seat_result(call.actor, played, score_given(call.data, played, 2))
    return {"status": status.value, "match": call.match(match)}


@api.post("rounds/<int:round_id>/accept-duel-reports/", Permission.ENTER_RESULTS, Count)
def accept_duel_reports(call: EventCall, round_id: int) -> dict[str, int]:
    """Each one that nobody disputes becomes its duel's result."""
    return {"count": seat_reports.accept_seat_reports(call.actor, call.round(round_id))}
