"""What the players of teams that meet seat against seat have said of their own duels."""

from collections import defaultdict
from dataclasses import dataclass

from tournaments.models import Match, Player, Round, SeatReport
from tournaments.models.match import MatchQuerySet
from tournaments.queries.teams import SeatDuel, seat_duels, team_score


@dataclass(frozen=True)
class ReportedDuel:
    match: Match
    duel: SeatDuel
    reports: list[SeatReport]

    @property
    def in_conflict(self) -> bool:
        return len({(tuple(report.wins), report.draws) for report in self.reports}) > 1


def own_duel(match: Match, player: Player) -> SeatDuel | None:
    return next((duel for duel in seat_duels(match) if player in duel.players), None)


def follows_its_seats(match: Match) -> bool:
    """False once the match has a result that was given in one go, which a late duel must not replace."""
    result = match.result
    return result is None or result.score == team_score(seat_duels(match))


def reported_duels(round_: Round, among: MatchQuerySet | None = None) -> list[ReportedDuel]:
    """Those that wait for the other player or for staff, by table."""
    by_match: defaultdict[Match, defaultdict[int, list[SeatReport]]] = defaultdict(lambda: defaultdict(list))
    reports = SeatReport.objects.filter(match__round=round_).select_related("player", "match__round__stage__event")
    if among is not None:
        reports = reports.filter(match__in=among)
    for report in reports.order_by("match__table", "id"):
        by_match[report.match][report.player.position].append(report)
    return [
        ReportedDuel(match, duel, by_position[duel.position])
        for match, by_position in by_match.items()
        if follows_its_seats(match)
        for duel in seat_duels(match)
        if duel.position in by_position
    ]
