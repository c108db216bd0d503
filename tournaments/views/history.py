"""A person's own history. Nobody else sees it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.views.access import signed_in
from engine.folding import fold
from tournaments.queries.history import head_to_head, history_lines, history_of_player, totals_of, with_field_size
from web.pages import Audience, page, paged, searched

HISTORY_PAGE = 10
OPPONENTS_SHOWN = 5


@page(Audience.SIGNED_IN)
def events(request: HttpRequest) -> HttpResponse:
    players = history_of_player(signed_in(request))
    played = paged(request, with_field_size(players), HISTORY_PAGE)
    context = {
        "page": played,
        "lines": history_lines(played),
        "events": [player.event for player in played],
        "totals": totals_of(players),
        "opponents": head_to_head(players)[:OPPONENTS_SHOWN],
    }
    return render(request, "tournaments/history.html", context)


@page(Audience.SIGNED_IN)
def opponents(request: HttpRequest) -> HttpResponse:
    words = searched(request)
    found = [each for each in head_to_head(history_of_player(signed_in(request))) if words in fold(each.name)]
    return render(request, "tournaments/opponents.html", {"page": paged(request, found)})
