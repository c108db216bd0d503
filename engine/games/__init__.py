"""The games. Each folder here that defines `GAME` is one; nothing else lists them."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from engine.errors import InputError
from engine.games.format import Build, Format
from engine.games.game import Game
from engine.text import Text

__all__ = ["Build", "Format", "Game", "all_games", "get_game"]

_UNKNOWN_GAME = Text(
    "There is no game “{key}”. The games are: {known}.",
    "Le jeu « {key} » n’existe pas. Les jeux sont : {known}.",
)


@cache
def all_games() -> Mapping[str, Game]:
    """Every game by key, those with the most formats first."""
    folders = (module.name for module in iter_modules(__path__) if module.ispkg)
    games: list[Game] = [import_module(f"{__name__}.{folder}").GAME for folder in folders]
    return {game.key: game for game in sorted(games, key=lambda game: (-len(game.formats), game.key))}


def get_game(key: str) -> Game:
    try:
        return all_games()[key]
    except KeyError:
        raise InputError(_UNKNOWN_GAME.format(key=key, known=", ".join(all_games()))) from None
