from dataclasses import dataclass
from enum import StrEnum

from tournaments.models import Event, Round, Stage
from tournaments.queries.structure import current_round, current_stage, draft_round, entrants_of, next_stage
from tournaments.systems import system_of


class Step(StrEnum):
    REGISTER = "register"
    PAIR = "pair"
    PUBLISH = "publish"
    PLAY = "play"
    CUT = "cut"
    FINISH = "finish"
    DONE = "done"


@dataclass(frozen=True)
class Progress:
    """Where an event stands, and what staff do next."""

    step: Step
    stage: Stage
    round: Round | None
    draft: Round | None

    @property
    def next_number(self) -> int:
        return self.round.number + 1 if self.round else 1


def progress_of(event: Event) -> Progress:
    stage, round_, draft = current_stage(event), current_round(event), draft_round(event)
    return Progress(_next_step(event, stage, round_, draft), stage, round_, draft)


def _next_step(event: Event, stage: Stage, round_: Round | None, draft: Round | None) -> Step:
    if event.is_over:
        return Step.DONE
    if round_ and round_.matches.outstanding().exists():
        return Step.PLAY
    if draft:
        return Step.PUBLISH
    enough = entrants_of(stage).count() >= 2
    if round_ is None:
        return Step.PAIR if enough else Step.REGISTER
    if (enough or stage.is_elimination) and not system_of(stage).is_complete():
        return Step.PAIR
    return Step.CUT if enough and next_stage(event) else Step.FINISH
