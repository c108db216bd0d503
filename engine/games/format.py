from dataclasses import dataclass
from enum import StrEnum

from engine.text import Text


class Build(StrEnum):
    """Where a player's deck comes from."""

    CONSTRUCTED = "constructed"
    SEALED = "sealed"
    DRAFT = "draft"


@dataclass(frozen=True, slots=True)
class Format:
    """A way to play a game, as an event sees it. Its deck rules are in the game's `decks`, under the same key."""

    key: str
    name: Text
    build: Build = Build.CONSTRUCTED
    pod_size: int = 2
    """Entries at one table."""
    team_size: int = 1
    """Players in one entry, who share one game."""
    wins_needed: int = 2
