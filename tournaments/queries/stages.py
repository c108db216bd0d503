"""An event's stages and rounds: which is current, who plays in it, and what was played before."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from django.db.models import Count, Max, QuerySet, Sum, TextField
from django.db.models.functions import Cast

from engine.pairing.round_robin import round_robin_length
from engine.policy import Recommendation, recommend_shop_evening
from engine.results import Outcome, Played
from engine.standings import Scoring, Standing, compute_standings
from tournaments.models import Adjustment, DraftSeat, Event, Result, Round, Seat, Stage
from tournaments.models.entry import EntryQuerySet
from tournaments.models.round import RoundQuerySet
from tournaments.scores import Score
from web.database import prepared

ROUNDS_A_DRAFT = 3


def current_stage(event: Event) -> Stage:
    return event.stages.filter(is_open=True).latest("number")


def next_stage(event: Event) -> Stage | None:
    return next((stage for stage in event.stages.filter(is_open=False) if not is_skipped(stage)), None)


def is_skipped(stage: Stage) -> bool:
    return stage.admission == Stage.Admission.RANK and cut_of(stage) == 0


def current_round(event: Event) -> Round | None:
    """The last one published."""
    for round_ in _last_published(event.pk):
        round_.event = event
        return round_
    return None


@prepared
def _last_published(event: int) -> QuerySet[Round]:
    return Round.objects.published().filter(event=event).reverse()[:1]


def draft_round(event: Event) -> Round | None:
    for round_ in _drafts(event.pk):
        round_.event = event
        return round_
    return None


@prepared
def _drafts(event: int) -> QuerySet[Round]:
    return Round.objects.filter(event=event, status=Round.Status.DRAFT)


def has_rounds(stage: Stage) -> bool:
    return stage.rounds.filter(status__in=[Round.Status.DRAFT, Round.Status.PUBLISHED]).exists()


def entrants_of(stage: Stage) -> EntryQuerySet:
    active = stage.event.entries.active()
    return active if is_for_everyone(stage) else active.filter(qualifications__stage=stage)


def is_for_everyone(stage: Stage) -> bool:
    """Whether no cut stands between registration and this stage."""
    if stage.number == 1 or stage.admission != Stage.Admission.EVERYONE or stage.is_elimination:
        return stage.number == 1
    passed = stage.event.stages.filter(is_open=True, number__range=(2, stage.number))
    return not passed.exclude(admission=Stage.Admission.EVERYONE).exists()


def group_by_points(stages: Sequence[Stage]) -> list[list[Stage]]:
    """Group the stages whose points add up. Duels and pods are scored too differently to do so."""
    groups: list[list[Stage]] = []
    for stage in stages:
        fresh = not groups or stage.resets_points or stage.is_elimination
        if fresh or groups[-1][-1].scoring.pod_size != stage.scoring.pod_size:
            groups.append([])
        groups[-1].append(stage)
    return groups


def stages_sharing_points(stage: Stage) -> list[Stage]:
    stages = list(stage.event.stages.all())
    # A stage that was passed over resets nothing.
    last_open = max(each.number for each in stages if each.is_open)
    kept = [each for each in stages if each.is_open or each.number > last_open or each == stage]
    return next(group for group in group_by_points(kept) if stage in group)


def bye_score(stage: Stage) -> Score:
    """Stages that add up their points share one scoring, whose bye fits the first one's matches."""
    is_of_other_length = stage.number > 1 and stages_sharing_points(stage)[0].wins_needed != stage.wins_needed
    return Score.bye(stage.wins_needed if is_of_other_length else stage.scoring.bye_games)


def stages_shown_in_standings(stage: Stage) -> list[Stage]:
    """Those whose points the standings show during `stage`. A playoff adds none to the rounds before it."""
    earlier = stage.event.stages.filter(is_open=True, number__lt=stage.number).last() if stage.is_elimination else None
    return stages_sharing_points(earlier or stage)


def editable_settings(stage: Stage) -> list[str]:
    """Return the settings of a stage that the organiser may still change."""
    settings = [] if has_rounds(stage) else ["system", "format_key"]
    if not stage.is_open:
        settings += ["admission", "cut", "resets_points"]
    settings += ["starts_at", "planned_rounds", "round_minutes", "wins_needed", "list_visibility"]
    return [*settings, "power_pairing", "separates_clubs", "third_place"]


def planned_rounds(stage: Stage) -> int:
    if stage.planned_rounds:
        return stage.planned_rounds
    if stage.system == Stage.System.ROUND_ROBIN:
        return max(1, round_robin_length(_round_robin_size(stage)))
    recommended = max(1, _recommendation(stage).swiss_rounds)
    return min(recommended, ROUNDS_A_DRAFT) if stage.system == Stage.System.DRAFT else recommended


def _round_robin_size(stage: Stage) -> int:
    if stage.is_open and (stage.number > 1 or stage.rounds.published().exists()):
        return stage.qualifiers.count()
    active = stage.event.entries.active().count()
    return min(active, cut_of(stage)) if stage.admission == Stage.Admission.RANK else active


def cut_of(stage: Stage) -> int:
    return _recommendation(stage).cut if stage.cut is None else stage.cut


def _recommendation(stage: Stage) -> Recommendation:
    byes = list(stage.event.entries.active().values_list("awarded_byes", flat=True))
    if stage.event.preset == Event.Preset.SHOP_EVENING:
        return recommend_shop_evening(len(byes))
    policy, first = stage.event.game.policy, stage.event.stages.earliest("number")
    presets = policy.presets(replace(stage.format, wins_needed=first.wins_needed))
    preset = next((preset.key for preset in presets if preset.scoring == first.scoring), "")
    return policy.recommend(len(byes), stage.format, preset=preset, awarded_byes=byes)


def draft_pods(stage: Stage) -> list[list[DraftSeat]]:
    seats = stage.draft_seats.select_related("entry")
    return [list(pod) for _number, pod in groupby(seats, lambda seat: seat.pod)]


def history_of(rounds: RoundQuerySet) -> list[Played]:
    """The matches of the published ones among `rounds`, as the engine takes them."""
    published = list(rounds.published().values_list("id", "number", "stage__wins_needed"))
    number_of = {pk: number for pk, number, _wins in published}
    lengths = {number: wins for _pk, number, wins in published}
    bye_games = lengths if len(set(lengths.values())) > 1 else {}
    seated: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for round_id, match, entry in Seat.objects.filter(round__in=number_of).values_list(
        "round", "match", "entry__number"
    ):
        seated[number_of[round_id], match].append(str(entry))
    current = Result.objects.filter(match__round__in=number_of, is_current=True).order_by()
    stored = current.values_list("match", Cast("outcomes", TextField()), Cast("wins", TextField()), "draws")
    scores = {match: _score(outcomes, wins, draws) for match, outcomes, wins, draws in stored}
    return [
        Played(number, tuple(entries), *scores.get(match, ((), (), 0)), None if entries[1:] else bye_games.get(number))
        for (number, match), entries in sorted(seated.items())
    ]


@lru_cache(maxsize=1024)
def _score(outcomes: str, wins: str, draws: int) -> tuple[tuple[Outcome, ...], tuple[int, ...], int]:
    """Parse a stored score. Thousands of matches share a few scores, so each is parsed once."""
    return tuple(map(Outcome, json.loads(outcomes))), tuple(json.loads(wins)), draws


@dataclass(frozen=True, eq=False)
class Ranking:
    """Shared between requests: read it only."""

    standings: Sequence[Standing]
    played: Sequence[Played]


def adjustments_in(stages: Iterable[Stage], after_round: int | None = None) -> dict[str, int]:
    """Total each entry's adjustments in some stages: all of them, or those that the standings after a round had."""
    counted = Adjustment.objects.filter(stage__in=stages, taken_back_at=None)
    if after_round is not None:
        counted = counted.filter(after_round__lte=after_round)
    totals = counted.values_list("entry__number").annotate(Sum("points")).order_by("entry__number")
    return {str(number): points for number, points in totals if points}


def rank_rounds(
    rounds: Sequence[Round], entries: Iterable[str], scoring: Scoring, adjustments: Mapping[str, int]
) -> Ranking:
    """Rank entries over some rounds.

    `rounds` are published, in order. Whoever is not among `entries` still counts as an opponent.
    """
    current = Result.objects.filter(match__round__in=rounds, is_current=True)
    stamp = tuple(current.aggregate(Count("id"), Max("id"), Max("entered_at")).values())
    return _rank(
        tuple((round_.pk, round_.seed) for round_ in rounds), stamp, tuple(entries), scoring, tuple(adjustments.items())
    )


@lru_cache(maxsize=16)
def _rank(
    rounds: tuple[tuple[int, int], ...],
    _stamp: object,
    entries: tuple[str, ...],
    scoring: Scoring,
    adjustments: tuple[tuple[str, int], ...],
) -> Ranking:
    played = history_of(Round.objects.filter(pk__in=[pk for pk, _seed in rounds]))
    # The first round's seed settles complete ties, the same way every time.
    return Ranking(
        compute_standings(entries, played, scoring, seed=rounds[0][1] if rounds else 0, adjustments=dict(adjustments)),
        played,
    )
