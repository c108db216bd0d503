from abc import ABC, abstractmethod
from collections.abc import Sequence

from engine.pairing.draw import Draw
from tournaments.models import Entry, Stage
from tournaments.queries.draft import draft_pods
from tournaments.queries.history import history_of
from tournaments.queries.structure import planned_rounds

Table = tuple[str, ...]
"""Entry keys in seat order. One alone is a bye."""


class PairingSystem(ABC):
    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    @abstractmethod
    def draw(self, entries: Sequence[Entry], number: int) -> Draw:
        """What decides the event's round `number`, besides the results and the seed."""

    def pair(self, entries: Sequence[Entry], number: int, seed: int) -> list[Table]:
        """The tables of the event's round `number`, best first."""
        return self.tables(self.draw(entries, number), seed)

    def tables(self, draw: Draw, seed: int) -> list[Table]:
        return draw.tables(history_of(self.stage.event.rounds.filter(number__in=draw.rounds)), seed)

    def is_complete(self) -> bool:
        """Whether the stage needs no further round, given that every published match has its result."""
        return self.stage.rounds.published().count() >= planned_rounds(self.stage)

    def admits_late_entry(self) -> bool:
        return True

    def _own_rounds(self, before: int) -> list[int]:
        return list(self.stage.rounds.published().filter(number__lt=before).values_list("number", flat=True))

    def _pods(self) -> list[list[str]]:
        return [[seat.entry.key for seat in pod] for pod in draft_pods(self.stage)]

    def _seeds(self) -> list[str]:
        return [str(number) for number in self.stage.qualifiers.values_list("entry__number", flat=True)]
