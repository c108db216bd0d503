from itertools import groupby

from django.http import HttpResponse
from django.shortcuts import render

from accounts.views.access import Audience
from engine.standings import TIEBREAKERS
from tournaments.models import Event
from tournaments.queries.standings import final_standings, standings_of
from tournaments.queries.structure import current_stage
from tournaments.systems.elimination import SingleElimination
from tournaments.views.access import EventRequest, event_page, paged, searched


@event_page(Audience.PUBLIC)
def standings(request: EventRequest, event: Event) -> HttpResponse:
    finished = event.status == Event.Status.FINISHED
    found = final_standings(event) if finished else standings_of(event)
    words = searched(request)
    context = {
        "standings": found,
        "champion": found.rows[0].entry if finished and found.rows else None,
        "page": paged(request, [row for row in found.rows if words in row.entry.folded_name]),
        "tiebreakers": {key: TIEBREAKERS[key] for key in found.scoring.tiebreakers},
    }
    return render(request, "tournaments/standings.html", context)


@event_page(Audience.PUBLIC)
def bracket(request: EventRequest, event: Event) -> HttpResponse:
    stage = current_stage(event)
    columns = []
    if stage.is_elimination:
        entries = {entry.key: entry for entry in event.entries.filter(qualifications__stage=stage)}
        for _number, matches in groupby(SingleElimination(stage).bracket().matches, lambda match: match.round):
            columns.append(
                [
                    [
                        {
                            "entry": entries.get(key or ""),
                            "seed": match.seeds[seat],
                            "won": key is not None and key == match.winner,
                            "games": match.played.wins[seat] if match.played and match.played.wins else None,
                        }
                        for seat, key in enumerate(match.entries)
                    ]
                    for match in matches
                ]
            )
    return render(request, "tournaments/bracket.html", {"columns": columns})
