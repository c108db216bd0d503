"""A player's own page: table, opponent and clock first."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control

from accounts.views.access import signed_in
from tournaments.forms.results import ReportForm, SeatReportForm
from tournaments.models import Entry, Event, Match, Player, Round
from tournaments.models.match import load_details
from tournaments.queries.registration import claim_of
from tournaments.queries.rounds import match_of, matches_of
from tournaments.queries.stages import current_round
from tournaments.queries.teams import ReportedDuel, follows_its_seats, own_duel
from tournaments.views.access import EventHttpRequest, Viewer, event_page
from tournaments.views.sharing import render_shared
from web.page_cache import VersionedCache
from web.pages import Audience

SEAT_TEMPLATE = "tournaments/seat.html"


@dataclass(frozen=True)
class _Hall:
    """Everyone's place in the current round, read once for all the seat pages of a revision."""

    round: Round | None
    players: dict[int, Player]
    matches: dict[int, Match]
    """By entry."""


_halls: VersionedCache[_Hall] = VersionedCache(16)


@event_page(Audience.SIGNED_IN, shared=True)
@cache_control(private=True, no_cache=True)
def seat(request: EventHttpRequest, event: Event) -> HttpResponse:
    viewer, user = request.viewer, signed_in(request)
    if viewer.entry_status in (None, Entry.Status.WITHDRAWN) and (claim := claim_of(user, event)):
        # Until staff confirm, only what the public pairings show.
        round_ = current_round(event)
        context = _table_context(claim.player.entry, round_, _match_of(claim.player.entry, round_))
        return render(request, SEAT_TEMPLATE, context | {"claim": claim})
    if viewer.player_id is None:
        return redirect(event)
    # Before round 1, a place in the waiting list moves with everybody else's.
    of_event = event.revision if event.has_started else event.version
    version = (of_event, viewer.player_id, viewer.entry_version, user.is_guest)
    return render_shared(request, SEAT_TEMPLATE, lambda: _own_context(viewer), version, personal=True)


@event_page(Audience.PLAYER)
def history(request: EventHttpRequest, event: Event) -> HttpResponse:
    assert request.viewer.player is not None
    return render(request, "tournaments/seat_history.html", {"matches": matches_of(request.viewer.player.entry)})


def _own_context(viewer: Viewer) -> dict[str, object]:
    event = viewer.event
    hall = _halls.get(event.pk, event.revision, lambda: _read_hall(event))
    round_, player = hall.round, hall.players.get(viewer.player_id or 0)
    if player and player.entry.version == viewer.entry_version and player.user_id == viewer.actor.pk:
        viewer.player, match = player, hall.matches.get(player.entry_id)
    elif player := viewer.player:
        match = _match_of(player.entry, round_)
    else:
        raise PermissionDenied
    entry = player.entry
    context = _table_context(entry, round_, match) | {"announcements": event.announcements.all()}
    if match and event.team_size > 1:
        context |= _duel_context(player, match)
    if match and not match.result:
        reports = match.filed_reports
        context["form"] = ReportForm(None, match)
        context["own_report"] = next((report for report in reports if report.entry_id == entry.pk), None)
        context["other_report"] = next((report for report in reports if report.entry_id != entry.pk), None)
    return context


def _read_hall(event: Event) -> _Hall:
    """Entries come first, so that the match of one whose version still holds is at least as new as that version."""
    players = {player.pk: player for player in event.players.select_related("entry")} if event.has_started else {}
    for player in players.values():
        player.entry.event = event
    round_ = current_round(event)
    if round_:
        round_.stage.event = event
    matches = list(round_.matches.all()) if round_ else []
    load_details(matches)
    return _Hall(round_, players, {entry.pk: match for match in matches for entry in match.entries})


def _match_of(entry: Entry, round_: Round | None) -> Match | None:
    return match_of(entry, round_) if round_ else None


def _table_context(entry: Entry, round_: Round | None, match: Match | None) -> dict[str, object]:
    return {"entry": entry, "round": round_, "match": match, "announcements": entry.event.announcements.all()}


def _duel_context(player: Player, match: Match) -> dict[str, object]:
    duel = own_duel(match, player)
    if duel is None or duel.score or not follows_its_seats(match):
        return {}
    reports = list(match.seat_reports.filter(player__position=duel.position).select_related("player"))
    return {
        "own_duel": ReportedDuel(match, duel, reports),
        "duel_form": SeatReportForm(None, match, duel),
        "own_duel_report": next((report for report in reports if report.player == player), None),
        "other_duel_report": next((report for report in reports if report.player != player), None),
    }
