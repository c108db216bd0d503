from collections.abc import Sequence

from engine.pairing.draw import Draw
from tournaments.models import Entry
from tournaments.queries.structure import entrants_of
from tournaments.systems.system import PairingSystem


class RoundRobin(PairingSystem):
    def draw(self, entries: Sequence[Entry], number: int) -> Draw:
        keys = [entry.key for entry in entries]
        return Draw("round_robin", keys, self.stage.scoring, self._own_rounds(number), seeds=self._seeds())

    def admits_late_entry(self) -> bool:
        """Only in the bye's place."""
        latecomers = entrants_of(self.stage).exclude(qualifications__stage=self.stage)
        return self.stage.qualifiers.count() % 2 == 1 and not latecomers.exists()
