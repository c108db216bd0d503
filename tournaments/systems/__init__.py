"""Pairing systems: each joins a stage's stored results to the engine."""

from tournaments.models import Stage
from tournaments.systems.elimination import SingleElimination
from tournaments.systems.swiss import Swiss
from tournaments.systems.system import PairingSystem

_SYSTEMS: dict[str, type[PairingSystem]] = {
    Stage.System.SWISS: Swiss,
    Stage.System.SINGLE_ELIMINATION: SingleElimination,
}


def system_of(stage: Stage) -> PairingSystem:
    return _SYSTEMS[stage.system](stage)
