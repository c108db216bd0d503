from collections.abc import Sequence

from engine.pairing import Bracket
from engine.pairing.draw import Draw, System
from tournaments.models import Entry
from tournaments.queries.history import history_of
from tournaments.queries.structure import entrants_of
from tournaments.systems.system import PairingSystem


class SingleElimination(PairingSystem):
    """Duels, or pods from which one entry goes on."""

    system: System = "single_elimination"

    def draw(self, entries: Sequence[Entry], number: int) -> Draw:
        keys, stage = [entry.key for entry in entries], self.stage
        rounds = self._own_rounds(number)
        pods = self._pods() if stage.may_be_drafted else []
        return Draw(
            self.system, keys, stage.scoring, rounds, pods=pods, seeds=self._seeds(), third_place=stage.third_place
        )

    def bracket(self) -> Bracket:
        return self.draw(list(entrants_of(self.stage)), 0).bracket(history_of(self.stage.rounds.all()))

    def is_complete(self) -> bool:
        return self.bracket().finished

    def admits_late_entry(self) -> bool:
        return False


class DoubleElimination(SingleElimination):
    system = "double_elimination"
