"""A room's games, its score from games and penalties, and what may be shown once a game is over."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from accounts.permissions import Actor
from decklists.queries.lists import lists_in
from decklists.queries.visibility import visible_lists
from engine.results import Outcome, outcomes_of
from online import history
from online.models import Game, Place, Room
from tournaments.actions.results import is_being_played
from tournaments.models import Round, SeatResult
from tournaments.scores import MAX_DRAWN_GAMES, Score
from tournaments.views.access import Viewer


@dataclass(frozen=True, slots=True)
class GameRow:
    game: Game
    winners: list[str]
    seed: str | None


def games_of(room: Room, places: Sequence[Place], actor: Actor) -> list[GameRow]:
    with_seeds = may_see_seeds(room, actor)
    return [
        GameRow(
            game,
            winners=[place.name for place in places if place.side == game.winner],
            seed=history.setup_of(game).seed if with_seeds else None,
        )
        for game in room.games.defer("setup")
    ]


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
    """Count a room's games. `until` leaves out those that a spectator has not yet seen end."""
    sides = range(max((place.side for place in places), default=0) + 1)
    games = room.games.filter(finished_at__isnull=False, by_penalty=False)
    winners = list((games.filter(finished_at__lte=until) if until else games).values_list("winner", flat=True))
    awarded = room.penalties.get("awarded") or [0] * len(sides)
    wins = tuple(min(room.wins_needed, winners.count(side) + awarded[side]) for side in sides)
    if (conceded := room.penalties.get("conceded")) is not None:
        wins = tuple(won if side == conceded else room.wins_needed for side, won in enumerate(wins))
    out = frozenset({*room.penalties.get("out", ()), *(place.side for place in places if place.is_absent)})
    if out and len(sides) - len(out) <= 1:
        wins = tuple(0 if side in out else room.wins_needed for side in sides)
    return Tally(wins, winners.count(None), out)


def seat_result_of(room: Room) -> SeatResult | None:
    """Return the result of a room's duel, where teammates each play one of their own."""
    if not (room.board and room.match):
        return None
    return room.match.seat_results.filter(position=room.board - 1, is_current=True).first()


def may_see_seeds(room: Room, actor: Actor) -> bool:
    """A seed tells the order of every deck, so it waits until the lists may be seen and no rewind can follow."""
    match = room.match
    if not room.finished_at or room.event is None:
        return bool(room.finished_at)
    if match is None or match.round.status != Round.Status.PUBLISHED or is_being_played(match):
        return False
    players = list(room.places.filter(seat__isnull=False).values_list("player_id", flat=True))
    played = lists_in(match.round.stage, match.round.number).filter(player__in=players)
    return visible_lists(Viewer(room.event, actor)).filter(pk__in=played.values("pk")).count() == len(players)
