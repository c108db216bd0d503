"""Each entry's totals, from which every tiebreaker is computed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.results import Outcome, Played
from engine.standings.scoring import Scoring

GAME_WIN_POINTS = 3


@dataclass(slots=True)
class Record:
    wins: int = 0
    """Byes included."""
    losses: int = 0
    draws: int = 0
    byes: int = 0
    games_won: int = 0
    games_drawn: int = 0
    games: int = 0
    opponents: list[str] = field(default_factory=list)
    """Once for each meeting."""
    phantoms: int = 0
    """Empty seats and byes that count as opponents at the floor."""

    @property
    def rounds(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def game_points(self) -> int:
        return GAME_WIN_POINTS * self.games_won + self.games_drawn

    def points(self, scoring: Scoring) -> int:
        won = (self.wins - self.byes) * scoring.win + self.byes * scoring.bye
        return won + self.draws * scoring.draw + self.losses * scoring.loss


def tally(played: Iterable[Played], scoring: Scoring) -> defaultdict[str, Record]:
    """Total the finished matches."""
    records: defaultdict[str, Record] = defaultdict(Record)
    win, loss = Outcome.WIN, Outcome.LOSS
    for match in played:
        if not match.outcomes:
            continue
        entries = match.entries
        wins, games = _games(match, scoring)
        empty_seats = max(0, scoring.pod_size - len(entries)) if scoring.phantom_seats and len(entries) > 1 else 0
        for seat, outcome in enumerate(match.outcomes):
            record = records[entries[seat]]
            if outcome == win:
                record.wins += 1
            elif outcome == loss:
                record.losses += 1
            elif outcome == Outcome.DRAW:
                record.draws += 1
            else:
                record.wins += 1
                record.byes += 1
                record.phantoms += scoring.bye_opponents
            record.games_won += wins[seat]
            record.games_drawn += match.draws
            record.games += games
            record.phantoms += empty_seats
            record.opponents += entries[:seat] + entries[seat + 1 :]
    return records


def _games(match: Played, scoring: Scoring) -> tuple[tuple[int, ...], int]:
    """Games won by seat, and games played. A match decided without a score still counts some."""
    outcomes = match.outcomes
    if len(outcomes) == 1:
        games = 0 if outcomes[0] == Outcome.DRAW else scoring.bye_games
        return (0 if outcomes[0] == Outcome.LOSS else games,), games
    games = sum(match.wins) + match.draws
    if games or Outcome.DRAW in outcomes:
        return match.wins or (0,) * len(outcomes), games
    if Outcome.WIN in outcomes:
        return tuple(int(outcome == Outcome.WIN) for outcome in outcomes), 1
    return (0,) * len(outcomes), scoring.bye_games
