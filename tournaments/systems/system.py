from abc import ABC, abstractmethod
from collections.abc import Sequence

from tournaments.models import Entry, Stage

Table = tuple[str, ...]
"""Entry keys in seat order. One alone is a bye."""


class PairingSystem(ABC):
    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    @abstractmethod
    def pair(self, entries: Sequence[Entry], number: int, seed: int) -> list[Table]:
        """The tables of the event's round `number`, best first."""

    @abstractmethod
    def is_complete(self) -> bool:
        """Whether the stage needs no further round, given that every published match has its result."""
