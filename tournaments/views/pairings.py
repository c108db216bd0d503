from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.views.access import Audience
from engine.folding import fold
from tournaments.models import Event, Result
from tournaments.queries.pairings import TableRow
from tournaments.queries.structure import current_round
from tournaments.views.access import EventRequest, event_page, paged, searched


@event_page(Audience.PUBLIC)
def pairings(request: EventRequest, event: Event, number: int | None = None) -> HttpResponse:
    rounds = event.rounds.published()
    round_ = current_round(event) if number is None else get_object_or_404(rounds, number=number)
    tables: list[TableRow] = round_.snapshot.tables if round_ else []
    if words := searched(request):
        tables = [table for table in tables if _shows(table, words)]
    page = paged(request, tables)
    current = Result.objects.filter(match__in=[table["match"] for table in page], is_current=True)
    scores = {result.match_id: result.score for result in current}
    rows = [{**table, "score": scores.get(table["match"])} for table in page]
    return render(request, "tournaments/pairings.html", {"round": round_, "rounds": rounds, "page": page, "rows": rows})


def _shows(table: TableRow, words: str) -> bool:
    return words == str(table["table"]) or any(words in fold(seat["name"]) for seat in table["seats"])
