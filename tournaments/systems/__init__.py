"""Pairing systems: each joins a stage's stored results to the engine."""

from engine.pairing import Bracket
from tournaments.models import Stage
from tournaments.systems.elimination import DoubleElimination, SingleElimination
from tournaments.systems.round_robin import RoundRobin
from tournaments.systems.swiss import DraftPods, Swiss
from tournaments.systems.system import PairingSystem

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
