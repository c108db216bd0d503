"""The score of a room's match, from its games and from penalties."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from engine.results import Outcome, outcomes_of
from online.models import Place, Room
from tournaments.models import SeatResult
from tournaments.scores import MAX_DRAWN_GAMES, Score


@dataclass(frozen=True)
class Tally:
    wins: tuple[int, ...]
    """By side."""
    draws: int
    out: frozenset[int]
    """Sides that can neither win nor share a draw."""

    @property
    def is_level(self) -> bool:
        return self.wins.count(max(self.wins)) > 1

    @property
    def score(self) -> Score:
        counted = [-1 if side in self.out else won for side, won in enumerate(self.wins)]
        outcomes = outcomes_of(counted) if max(counted) >= 0 else (Outcome.LOSS,) * len(counted)
        return Score(self.wins, min(self.draws, MAX_DRAWN_GAMES), outcomes)

    def decides(self, wins_needed: int) -> bool:
        """A duel plays on after a drawn game; a pod, or somebody alone, plays one game."""
        if max(self.wins) >= wins_needed or len(self.out) == len(self.wins):
            return True
        return len(self.wins) != 2 and bool(self.draws or any(self.wins))


def tally_of(room: Room, places: Sequence[Place], until: datetime | None = None) -> Tally:
    """`until` leaves out the games that a spectator has not yet seen end."""
    sides = range(max((place.side for place in places), default=0) + 1)
    games = room.games.filter(finished_at__isnull=False, by_penalty=False)
    winners = list((games.filter(finished_at__lte=until) if until else games).values_list("winner", flat=True))
    awarded = room.penalties.get("awarded") or [0] * len(sides)
    wins = tuple(min(room.wins_needed, winners.count(side) + awarded[side]) for side in sides)
    out = frozenset({*room.penalties.get("out", ()), *(place.side for place in places if place.is_absent)})
    if out and len(sides) - len(out) <= 1:
        wins = tuple(0 if side in out else room.wins_needed for side in sides)
    return Tally(wins, winners.count(None), out)


def seat_result_of(room: Room) -> SeatResult | None:
    """Where teammates each play a duel of their own."""
    if not (room.board and room.match):
        return None
    return room.match.seat_results.filter(position=room.board - 1, is_current=True).first()
