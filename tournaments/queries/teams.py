from dataclasses import dataclass
from string import ascii_uppercase

from engine.results import Outcome
from tournaments.models import Match, Player
from tournaments.scores import Score


@dataclass(frozen=True)
class SeatDuel:
    position: int
    players: tuple[Player, ...]
    """In the order of their teams in the match."""
    score: Score | None

    @property
    def letter(self) -> str:
        return ascii_uppercase[self.position]


def seat_duels(match: Match) -> list[SeatDuel]:
    """Empty unless two teams play seat against seat."""
    if not match.round.stage.team_seats or len(teams := match.entries) != 2:
        return []
    players = list(Player.objects.filter(entry__in=teams))
    sides = [[player for player in players if player.entry_id == team.pk] for team in teams]
    scores = {result.position: result.score for result in match.seat_results.filter(is_current=True)}
    return [SeatDuel(position, pair, scores.get(position)) for position, pair in enumerate(zip(*sides, strict=False))]


def seat_results_version(match: Match) -> int:
    """Rises with every seat result entered or cleared, and with the match's own result."""
    return match.version + sum(2 - current for current in match.seat_results.values_list("is_current", flat=True))


def team_score(duels: list[SeatDuel]) -> Score | None:
    """Seats won by each team, once those still playing cannot change who won."""
    finished = [duel.score.outcomes for duel in duels if duel.score]
    wins = [sum(outcomes[side] == Outcome.WIN for outcomes in finished) for side in (0, 1)]
    playing = len(duels) - len(finished)
    if playing and abs(wins[0] - wins[1]) <= playing:
        return None
    if all(outcomes == (Outcome.LOSS, Outcome.LOSS) for outcomes in finished):
        return Score.all_lose(2)
    return Score.of(wins, len(finished) - sum(wins))
