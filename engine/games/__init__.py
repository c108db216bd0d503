"""The games. Each folder here that defines `GAME` is one; nothing else lists them."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from engine.errors import InputError
from engine.games.format import Build, Format
from engine.games.game import Game
from engine.games.other import GAME as OTHER_GAME
from engine.text import Text

__all__ = ["OTHER_GAME", "Build", "Format", "Game", "all_games", "event_game", "event_games", "get_game"]

_UNKNOWN_GAME = Text(
    "There is no game “{key}”. The games are: {known}.",
    "Le jeu « {key} » n’existe pas. Les jeux sont : {known}.",
)


@cache
def all_games() -> Mapping[str, Game]:
    """Every game whose cards Ronde knows, by key, those with the most formats first."""
    folders = (module.name for module in iter_modules(__path__) if module.ispkg)
    games: list[Game] = [import_module(f"{__name__}.{folder}").GAME for folder in folders]
    games.sort(key=lambda game: (-len(game.formats), game.key))
    return {game.key: game for game in games if game.has_cards}


def event_games() -> Mapping[str, Game]:
    """What an event may play: those of `all_games`, then the one that stands for any other."""
    return {**all_games(), OTHER_GAME.key: OTHER_GAME}


def get_game(key: str) -> Game:
    return _find(key, all_games())


def event_game(key: str) -> Game:
    return _find(key, event_games())


def _find(key: str, games: Mapping[str, Game]) -> Game:
    if key not in games:
        raise InputError(_UNKNOWN_GAME.format(key=key, known=", ".join(games)))
    return games[key]
