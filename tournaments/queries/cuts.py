"""Whether the cuts that were made still follow from the results and adjustments."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import pairwise

from django.db.models import Q

from tournaments.models import Entry, Event, Result, Round, Stage
from tournaments.queries.stages import adjustments_in, cut_of, entrants_of, rank_rounds, stages_sharing_points


@dataclass(frozen=True)
class ChangedCut:
    stage: Stage
    wrongly_in: list[Entry]
    wrongly_out: list[Entry]

    @property
    def is_wrong(self) -> bool:
        """Otherwise the same entries are in, with other seeds."""
        return bool(self.wrongly_in or self.wrongly_out)

    @property
    def fingerprint(self) -> str:
        """Changes with what staff are asked about, and with the rounds that making the cut again would take back."""
        rounds = list(self.stage.event.rounds.published().values_list("pk", flat=True))
        entries = [entry.pk for entry in (*self.wrongly_in, *self.wrongly_out)]
        return sha256(repr((self.stage.cut_checked_at, rounds, entries)).encode()).hexdigest()[:16]


def changed_cuts(event: Event) -> Iterator[ChangedCut]:
    """Yield the cuts that would come out otherwise today, unless staff have kept them since."""
    for previous, stage in pairwise(event.stages.filter(is_open=True)):
        if stage.admission == Stage.Admission.EVERYONE and not stage.is_elimination:
            continue
        counted = [each for each in stages_sharing_points(previous) if each.number < stage.number]
        rounds = event.rounds.published().filter(stage__in=counted)
        if since := stage.cut_checked_at:
            results = Result.objects.filter(match__round__in=rounds, is_current=True, entered_at__gt=since)
            adjusted = event.adjustments.filter(Q(created_at__gt=since) | Q(taken_back_at__gt=since), stage__in=counted)
            if not (results.exists() or adjusted.exists()):
                continue
        made = [qualifier.entry for qualifier in stage.qualifiers.select_related("entry")]
        due = _due_to_qualify(previous, stage, list(rounds), made, adjustments_in(counted))
        if due != made:
            yield ChangedCut(stage, _missing_from(due, made), _missing_from(made, due))


def _missing_from(these: list[Entry], those: list[Entry]) -> list[Entry]:
    present = set(these)
    return [entry for entry in those if entry not in present]


def _due_to_qualify(
    previous: Stage, stage: Stage, rounds: list[Round], made: list[Entry], adjustments: dict[str, int]
) -> list[Entry]:
    """Who would make the cut on today's results. Those who made it and have left since still count."""
    candidates = {entry.key: entry for entry in (*entrants_of(previous), *made)}
    standings = rank_rounds(rounds, sorted(candidates), previous.scoring, adjustments).standings
    if stage.admission == Stage.Admission.POINTS:
        return [candidates[row.entry] for row in standings if row.points >= cut_of(stage)]
    return [candidates[row.entry] for row in standings][: len(made)]
