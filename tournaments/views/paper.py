from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext

from accounts.errors import RefusedError
from accounts.numbers import whole_number
from accounts.permissions import Permission
from engine.pairing.tables import parse_ranges
from tournaments.models import Event, Round
from tournaments.queries.by_name import parse_name_ranges
from tournaments.queries.structure import current_round
from tournaments.views.access import EventRequest, event_page


@event_page(Permission.VIEW_BACKSTAGE)
def menu(request: EventRequest, event: Event) -> HttpResponse:
    return render(request, "tournaments/print.html", {"rounds": event.rounds.published().reverse()})


@event_page(Permission.VIEW_BACKSTAGE)
def document(request: EventRequest, event: Event, kind: str) -> HttpResponse:
    # Imported here because reportlab is slow to load, and most processes never print.
    from tournaments.paper import bracket, listings, sheet, slips

    asked = request.GET
    size = sheet.PAGE_SIZES.get(asked.get("paper", ""), sheet.PAGE_SIZES["a4"])
    match kind:
        case "pairings-by-name":
            content = listings.pairings_by_name(_round(request, event), size, parse_name_ranges(asked.get("names", "")))
        case "pairings-by-table":
            content = listings.pairings_by_table(_round(request, event), size)
        case "result-slips":
            content = slips.result_slips(_round(request, event), size, parse_ranges(asked.get("tables", "")[:500]))
        case "standings":
            content = listings.standings(event, size)
        case "seatings":
            content = listings.seatings(event, size)
        case "bracket":
            content = bracket.bracket(event, size)
        case _:
            raise Http404
    headers = {"Content-Disposition": f'inline; filename="{event.slug}-{kind}.pdf"', "Cache-Control": "no-store"}
    return HttpResponse(content, content_type="application/pdf", headers=headers)


def _round(request: EventRequest, event: Event) -> Round:
    number = request.GET.get("round", "")
    if not number:
        round_ = current_round(event)
    else:
        round_ = event.rounds.published().filter(number=whole_number(number) or 0).first()
    if round_ is None:
        raise RefusedError(gettext("This round is not published."), "not_published")
    return round_
