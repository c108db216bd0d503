from collections.abc import Sequence

from engine.pairing import Bracket, single_elimination
from tournaments.models import Entry
from tournaments.queries.history import history_of
from tournaments.systems.system import PairingSystem, Table


class SingleElimination(PairingSystem):
    def bracket(self) -> Bracket:
        seeded = [qualifier.entry for qualifier in self.stage.qualifiers.select_related("entry")]
        return single_elimination(
            [entry.key for entry in seeded],
            history_of(self.stage.rounds.all()),
            dropped=[entry.key for entry in seeded if not entry.is_active],
            pod_size=self.stage.scoring.pod_size,
        )

    def pair(self, entries: Sequence[Entry], number: int, seed: int) -> list[Table]:
        return self.bracket().next_tables

    def is_complete(self) -> bool:
        return self.bracket().finished
