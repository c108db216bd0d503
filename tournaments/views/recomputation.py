"""How anyone checks a round's pairings against its seed."""

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render

from accounts.views.access import Audience
from tournaments.models import Event
from tournaments.queries.pairings import tables_of
from tournaments.queries.recomputation import public_draw, recompute, set_aside
from tournaments.views.access import EventRequest, event_page, paged


@event_page(Audience.PUBLIC)
def check(request: EventRequest, event: Event, number: int) -> HttpResponse:
    round_ = get_object_or_404(event.rounds.published(), number=number)
    others = set_aside(round_)
    context: dict[str, object] = {"round": round_, "found": recompute(round_), "others": others}
    if shown := next((other for other in others if str(other.pk) == request.GET.get("draft")), None):
        context |= {"shown": shown, "page": paged(request, tables_of(shown))}
    return render(request, "tournaments/check.html", context)


@event_page(Audience.PUBLIC)
def draw(request: EventRequest, event: Event, number: int) -> HttpResponse:
    found = public_draw(get_object_or_404(event.rounds.published(), number=number))
    if found is None:
        raise Http404
    return JsonResponse(found, headers={"Content-Disposition": f'attachment; filename="round-{number}-draw.json"'})
