from collections.abc import Sequence

from engine.pairing import pair_swiss
from tournaments.models import Entry
from tournaments.queries.history import history_of
from tournaments.queries.structure import planned_rounds
from tournaments.systems.system import PairingSystem, Table


class Swiss(PairingSystem):
    def pair(self, entries: Sequence[Entry], number: int, seed: int) -> list[Table]:
        return pair_swiss(
            [entry.key for entry in entries],
            history_of(self.stage.event.rounds.filter(number__lt=number)),
            self.stage.scoring,
            seed,
            awarded_byes=[entry.key for entry in entries if entry.awarded_byes >= number],
        )

    def is_complete(self) -> bool:
        return self.stage.rounds.published().count() >= planned_rounds(self.stage)
