"""The games that a room has dealt."""

from collections.abc import Sequence
from dataclasses import dataclass

from accounts.permissions import Actor
from online import history
from online.models import Game, Place, Room
from online.queries.secrecy import may_see_seeds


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
