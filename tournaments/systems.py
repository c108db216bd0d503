"""Pairing systems: each passes a stage's stored results to the engine."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from engine.folding import fold
from engine.pairing import Bracket
from engine.pairing.draw import Draw, System
from tournaments.models import Entry, Stage
from tournaments.queries.stages import (
    adjustments_in,
    draft_pods,
    entrants_of,
    history_of,
    planned_rounds,
    rank_rounds,
    stages_sharing_points,
)

Table = tuple[str, ...]
"""Entry keys in seat order. One alone is a bye."""


class PairingSystem(ABC):
    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    @abstractmethod
    def draw(self, entries: Sequence[Entry], number: int) -> Draw:
        """Return what decides the event's round `number`, besides the results and the seed."""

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


class Swiss(PairingSystem):
    """Duels or pods, by the scoring's pod size."""

    def draw(self, entries: Sequence[Entry], number: int) -> Draw:
        stage = self.stage
        sharing = stages_sharing_points(stage)
        counted = stage.event.rounds.published().filter(stage__in=sharing, number__lt=number)
        adjustments = adjustments_in(sharing)
        rounds, keys = list(counted), [entry.key for entry in entries]
        ranking = None
        if stage.power_pairing and rounds and len(self._own_rounds(number)) + 1 == planned_rounds(stage):
            ranking = [standing.entry for standing in rank_rounds(rounds, keys, stage.scoring, adjustments).standings]
        return Draw(
            "swiss",
            keys,
            stage.scoring,
            [round_.number for round_ in rounds],
            awarded_byes=_resting(entries, number),
            ranking=ranking,
            clubs=_clubs(entries) if stage.separates_clubs and not rounds else None,
            adjustments=adjustments,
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
            adjustments=adjustments_in([self.stage]),
        )


def _resting(entries: Sequence[Entry], number: int) -> list[str]:
    return [entry.key for entry in entries if entry.awarded_byes >= number]


def _clubs(entries: Sequence[Entry]) -> dict[str, str]:
    """A draw is public, so each club goes by the key of its first member."""
    first: dict[str, str] = {}
    return {entry.key: first.setdefault(fold(entry.club), entry.key) for entry in entries if entry.club}


class RoundRobin(PairingSystem):
    def draw(self, entries: Sequence[Entry], number: int) -> Draw:
        keys = [entry.key for entry in entries]
        return Draw("round_robin", keys, self.stage.scoring, self._own_rounds(number), seeds=self._seeds())

    def admits_late_entry(self) -> bool:
        """Whether a late entry may join: only in the bye's place."""
        latecomers = entrants_of(self.stage).exclude(qualifications__stage=self.stage)
        return self.stage.qualifiers.count() % 2 == 1 and not latecomers.exists()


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


_SYSTEMS: dict[str, type[PairingSystem]] = {
    Stage.System.SWISS: Swiss,
    Stage.System.DRAFT: DraftPods,
    Stage.System.ROUND_ROBIN: RoundRobin,
    Stage.System.SINGLE_ELIMINATION: SingleElimination,
    Stage.System.DOUBLE_ELIMINATION: DoubleElimination,
}


def system_of(stage: Stage) -> PairingSystem:
    return _SYSTEMS[stage.system](stage)


def bracket_of(stage: Stage) -> Bracket | None:
    system = system_of(stage)
    return system.bracket() if isinstance(system, SingleElimination) else None
