"""The event's next step, and a round's tables for review and for the public."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TypedDict

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from engine.pairing.history import find_flaws
from engine.results import Played
from tournaments.models import Entry, Event, Match, Result, Round, Stage
from tournaments.models.match import load_details
from tournaments.queries.stages import (
    adjustments_in,
    current_round,
    current_stage,
    draft_round,
    entrants_of,
    history_of,
    is_for_everyone,
    next_stage,
    stages_shown_in_standings,
)
from tournaments.systems import bracket_of, system_of
from web.database import prepared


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
    if round_ and is_unfinished(round_):
        return Step.PLAY
    if draft:
        return Step.PUBLISH
    enough = entrants_of(stage).count() >= 2
    if round_ is None:
        return Step.PAIR if enough else Step.REGISTER
    if (enough or stage.is_elimination) and not system_of(stage).is_complete():
        return Step.PAIR
    return Step.CUT if enough and next_stage(event) else Step.FINISH


def find_published_match(event: Event, match_id: int) -> Match | None:
    """With its details, round and stage."""
    for match in _published_match(event.pk, match_id):
        match.round.event = match.round.stage.event = event
        load_details([match])
        return match
    return None


def match_of(entry: Entry, round_: Round) -> Match | None:
    """With its details."""
    for match in _match_of(round_.pk, entry.pk):
        match.round = round_
        load_details([match])
        return match
    return None


@prepared
def _published_match(event: int, match: int) -> QuerySet[Match]:
    published = Match.objects.filter(round__event=event, round__status=Round.Status.PUBLISHED)
    return published.filter(pk=match).select_related("round__stage")


@prepared
def _match_of(round_: int, entry: int) -> QuerySet[Match]:
    return Match.objects.filter(seats__round=round_, seats__entry=entry)


def is_unfinished(round_: Round) -> bool:
    return bool(_first_outstanding(round_.pk))


@prepared
def _first_outstanding(round_: int) -> QuerySet[Match, int]:
    return Match.objects.filter(round=round_).outstanding().order_by().values_list("pk", flat=True)[:1]


class SeatRow(TypedDict):
    entry: int
    name: str
    points: int


class TableRow(TypedDict):
    match: int
    table: int | None
    manual: bool
    seats: list[SeatRow]


@dataclass(frozen=True)
class Flaw:
    """A rematch or a second bye."""

    kind: str
    entries: list[Entry]
    earlier_round: int

    def __str__(self) -> str:
        if self.kind == "rematch":
            words = {"names": " / ".join(map(str, self.entries)), "number": self.earlier_round}
            return _("Rematch: %(names)s already met in round %(number)s.") % words
        words = {"name": self.entries[0].label, "number": self.earlier_round}
        return _("Second bye: %(name)s already had one in round %(number)s.") % words


def tables_of(round_: Round) -> list[TableRow]:
    """Each seat's points are those from before the round."""
    return next(tables_of_each([round_]))


def tables_of_each(rounds: Sequence[Round]) -> Iterator[list[TableRow]]:
    """Return the tables of several rounds of one event, reading its results and entries once."""
    if not rounds:
        return
    event = rounds[0].event
    history = history_of(event.rounds.filter(number__lt=max(round_.number for round_ in rounds)))
    entries = {entry.pk: entry for entry in event.entries.all()}
    for round_ in rounds:
        points = _points_before(round_, history)
        tables = {
            match: TableRow(match=match, table=table, manual=manual, seats=[])
            for match, table, manual in round_.matches.values_list("id", "table", "is_manual")
        }
        for match, entry_id in round_.seats.values_list("match", "entry"):
            entry = entries[entry_id]
            tables[match]["seats"].append(SeatRow(entry=entry.number, name=entry.label, points=points[entry.key]))
        yield list(tables.values())


def _points_before(round_: Round, history: Sequence[Played]) -> Counter[str]:
    points: Counter[str] = Counter()
    stages = stages_shown_in_standings(round_.stage)
    earlier = round_.event.rounds.published().filter(stage__in=stages, number__lt=round_.number)
    worth, counted = stages[-1].scoring.points, set(earlier.values_list("number", flat=True))
    for played in history:
        if played.round in counted:
            for key, outcome in zip(played.entries, played.outcomes, strict=False):
                points[key] += worth[outcome]
    points.update(adjustments_in(stages, round_.number - 1))
    return points


def matches_of(entry: Entry) -> list[Match]:
    """Return an entry's matches in the published rounds, earliest first."""
    matches = Match.objects.filter(seats__entry=entry, round__status=Round.Status.PUBLISHED)
    return list(matches.select_related("round").order_by("round__number").with_details())


def flaws_of(round_: Round, tables: list[TableRow]) -> list[Flaw]:
    if round_.stage.is_elimination:
        return []
    keys = [tuple(str(seat["entry"]) for seat in table["seats"]) for table in tables]
    found = find_flaws(keys, history_of(round_.event.rounds.filter(number__lt=round_.number)))
    entries = {entry.key: entry for entry in round_.event.entries.all()} if found else {}
    flaws = (Flaw(flaw.kind, [entries[key] for key in flaw.entries], flaw.round) for flaw in found)
    return [flaw for flaw in flaws if len(flaw.entries) > 1 or flaw.entries[0].awarded_byes < round_.number]


def draft_misses_entries(draft: Round) -> bool:
    """Whether somebody came, came back or left since the draft was paired."""
    if draft.stage.is_elimination and draft.number > 1:
        return not follows_bracket(draft, entrants_of(draft.stage))
    seated = set(draft.seats.values_list("entry", flat=True))
    entrants = set(entrants_of(draft.stage).values_list("id", flat=True))
    return seated != entrants


def follows_bracket(round_: Round, entrants: Iterable[Entry]) -> bool:
    """Whether an unpublished round has the tables that the bracket now gives to `entrants`."""
    due = system_of(round_.stage).pair(list(entrants), round_.number, round_.seed)
    seated = (frozenset(entry.key for entry in match.entries) for match in round_.matches.with_details())
    return set(seated) == set(map(frozenset, due))


def draft_misses_results(draft: Round) -> bool:
    """Whether a result was corrected, or points that it pairs by were adjusted, since the draft was paired."""
    adjusted = Q(created_at__gt=draft.paired_at) | Q(taken_back_at__gt=draft.paired_at)
    if not draft.stage.is_elimination and draft.event.adjustments.filter(adjusted).exists():
        return True
    earlier = Result.objects.filter(match__round__in=draft.event.rounds.published())
    entered_since = Q(entered_at__gt=draft.paired_at, version__gt=1)
    return earlier.filter(Q(replaced_at__gt=draft.paired_at) | entered_since).exists()


def may_play_again(entry: Entry) -> bool:
    """Whether a round after the current one could seat the entry, if it makes any cut on the way."""
    event = entry.event
    stage = current_stage(event)
    if event.is_over or not entrants_of(stage).filter(pk=entry.pk).exists():
        return False
    if not stage.rounds.published().exists():
        return True
    if bracket := bracket_of(stage):
        due = [match for match in bracket.matches if match.played is None]
        is_playing = any(
            entry.key in match.entries for match in bracket.matches if match.played and not match.played.outcomes
        )
        return any(entry.key in match.entries or (is_playing and None in match.entries) for match in due)
    return not system_of(stage).is_complete() or next_stage(event) is not None


def left_before_cut(entry: Entry) -> bool:
    """Whether a cut was made without the entry, which had missed the round before it. It cannot come back then."""
    stages = list(entry.event.stages.filter(is_open=True))
    reached = [stage for stage in stages if is_for_everyone(stage) or stage.qualifiers.filter(entry=entry).exists()]
    last = reached[-1].rounds.published().last() if reached != stages else None
    return last is not None and not last.seats.filter(entry=entry).exists()


def can_return_to_bracket(entry: Entry) -> bool:
    """False once a round of the current bracket, in which the entry was due, has been published without it."""
    stage = current_stage(entry.event)
    first = stage.rounds.published().first() if stage.is_elimination else None
    if first is None or (stage.number > 1 and not stage.qualifiers.filter(entry=entry).exists()):
        return True
    bracket = bracket_of(stage)
    assert bracket is not None
    return first.seats.filter(entry=entry).exists() and entry.key not in bracket.forfeited
