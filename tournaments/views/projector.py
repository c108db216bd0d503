from django.http import HttpResponse
from django.shortcuts import render

from accounts.views.access import Audience
from tournaments.models import Event
from tournaments.queries.by_name import by_name, parse_name_ranges
from tournaments.queries.standings import final_standings
from tournaments.queries.structure import current_round
from tournaments.views.access import EventRequest, event_page

MOST_WITH_OPPONENTS = 64
FEW = 16
FINALISTS_SHOWN = 16


@event_page(Audience.PUBLIC)
def projector(request: EventRequest, event: Event) -> HttpResponse:
    """Public, so that a screen needs no account. `?names=A-K` shares the hall between several screens."""
    round_ = None if event.is_over else current_round(event)
    rows = by_name(round_.snapshot.tables) if round_ else []
    if ranges := parse_name_ranges(request.GET.get("names", "")):
        rows = [row for row in rows if any(each.holds(row) for each in ranges)]
    finished = event.status == Event.Status.FINISHED
    context = {
        "round": round_,
        "rows": rows,
        "size": "few" if len(rows) <= FEW else "some" if len(rows) <= MOST_WITH_OPPONENTS else "many",
        "finalists": final_standings(event).rows[:FINALISTS_SHOWN] if finished else [],
    }
    return render(request, "tournaments/projector.html", context)
