"""A player's chance of making the cut, from the last result of the round before the last until the last is over."""

from dataclasses import dataclass
from functools import lru_cache

from engine.standings.chances import Chances, estimate_cut_chances
from tournaments.models import Entry, Stage
from tournaments.queries.history import history_of
from tournaments.queries.ranking import Ranking, rank_rounds
from tournaments.queries.structure import (
    current_stage,
    cut_of,
    entrants_of,
    next_stage,
    planned_rounds,
    stages_sharing_points,
)
from tournaments.systems import system_of
from tournaments.systems.system import Table


@dataclass(frozen=True)
class CutOutlook:
    next_stage: Stage
    cut: int
    chances: Chances
    is_paired: bool
    has_bye: bool


def cut_chances(entry: Entry) -> CutOutlook | None:
    event = entry.event
    stage, following = current_stage(event), next_stage(event)
    if event.is_over or stage.is_elimination or following is None or following.admission == Stage.Admission.EVERYONE:
        return None
    rounds = list(event.rounds.published().filter(stage__in=stages_sharing_points(stage)))
    left = planned_rounds(stage) - sum(round_.stage_id == stage.pk for round_ in rounds)
    playing = bool(rounds) and rounds[-1].matches.outstanding().exists()
    entrants = tuple(entrants_of(stage).order_by("number"))
    if not rounds or left != (0 if playing else 1) or entry not in entrants:
        return None
    number = rounds[-1].number + (not playing)
    tables = tuple(match.entries for match in history_of(event.rounds.filter(number=number)))
    earlier = [round_ for round_ in rounds if round_.number < number]
    ranking = rank_rounds(earlier, [each.key for each in entrants], stage.scoring)
    cut = cut_of(following)
    if following.admission == Stage.Admission.POINTS:
        needed = cut - next(row.points for row in ranking.standings if row.entry == entry.key)
        scoring = stage.scoring
        win = scoring.bye if (entry.key,) in tables else scoring.win
        chances: Chances | None = Chances(*(float(points >= needed) for points in (win, scoring.draw, scoring.loss)))
    else:
        chances = _estimate(stage, number, entrants, tables, ranking, cut).get(entry.key)
    return CutOutlook(following, cut, chances, playing, (entry.key,) in tables) if chances else None


@lru_cache(maxsize=8)
def _estimate(
    stage: Stage, number: int, entrants: tuple[Entry, ...], tables: tuple[Table, ...], ranking: Ranking, cut: int
) -> dict[str, Chances]:
    # Until the round is published, a trial pairing stands in for it: the staff's draft must not show through.
    seated = tables or system_of(stage).pair(entrants, number, seed=0)
    gone = {key for table in seated for key in table}.difference(entry.key for entry in entrants)
    return estimate_cut_chances(seated, ranking.played, stage.scoring, cut, dropped=gone)
