from collections.abc import Sequence

from engine.folding import fold
from engine.pairing.draw import Draw
from tournaments.models import Entry
from tournaments.queries.ranking import rank_rounds
from tournaments.queries.structure import planned_rounds, stages_sharing_points
from tournaments.systems.system import PairingSystem


class Swiss(PairingSystem):
    """Duels or pods, by the scoring's pod size."""

    def draw(self, entries: Sequence[Entry], number: int) -> Draw:
        stage = self.stage
        counted = stage.event.rounds.published().filter(stage__in=stages_sharing_points(stage), number__lt=number)
        rounds, keys = list(counted), [entry.key for entry in entries]
        ranking = None
        if stage.power_pairing and rounds and len(self._own_rounds(number)) + 1 == planned_rounds(stage):
            ranking = [standing.entry for standing in rank_rounds(rounds, keys, stage.scoring).standings]
        return Draw(
            "swiss",
            keys,
            stage.scoring,
            [round_.number for round_ in rounds],
            awarded_byes=_resting(entries, number),
            ranking=ranking,
            clubs=_clubs(entries) if stage.separates_clubs and not rounds else None,
        )


class DraftPods(PairingSystem):
    """Swiss inside each pod, on the results of this draft alone."""

    def draw(self, entries: Sequence[Entry], number: int) -> Draw:
        return Draw(
            "draft",
            [entry.key for entry in entries],
            self.stage.scoring,
            self._own_rounds(number),
            awarded_byes=_resting(entries, number),
            pods=self._pods(),
        )


def _resting(entries: Sequence[Entry], number: int) -> list[str]:
    return [entry.key for entry in entries if entry.awarded_byes >= number]


def _clubs(entries: Sequence[Entry]) -> dict[str, str]:
    """A draw is public, so each club goes by the key of its first member."""
    first: dict[str, str] = {}
    return {entry.key: first.setdefault(fold(entry.club), entry.key) for entry in entries if entry.club}
