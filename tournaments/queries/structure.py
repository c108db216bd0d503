"""An event's stages and rounds: which is current, who plays in it, how long it is."""

from engine.policy import Recommendation
from tournaments.models import Event, Round, Stage
from tournaments.models.entry import EntryQuerySet


def current_stage(event: Event) -> Stage:
    return event.stages.filter(is_open=True).latest("number")


def next_stage(event: Event) -> Stage | None:
    return next((stage for stage in event.stages.filter(is_open=False) if not is_skipped(stage)), None)


def is_skipped(stage: Stage) -> bool:
    return stage.admission == Stage.Admission.RANK and cut_of(stage) == 0


def current_round(event: Event) -> Round | None:
    """The last one published."""
    return event.rounds.published().last()


def draft_round(event: Event) -> Round | None:
    return event.rounds.filter(status=Round.Status.DRAFT).first()


def entrants_of(stage: Stage) -> EntryQuerySet:
    active = stage.event.entries.active()
    return active if stage.number == 1 else active.filter(qualifications__stage=stage)


def planned_rounds(stage: Stage) -> int:
    return stage.planned_rounds or max(1, _recommendation(stage).swiss_rounds)


def cut_of(stage: Stage) -> int:
    return _recommendation(stage).cut if stage.cut is None else stage.cut


def _recommendation(stage: Stage) -> Recommendation:
    byes = list(stage.event.entries.active().values_list("awarded_byes", flat=True))
    return stage.event.game.policy.recommend(len(byes), stage.format, awarded_byes=byes)
