"""Standings, the proposed cut, the champion, and a player's chance of making the cut."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import takewhile

from django.db.models import Sum
from django.utils.translation import gettext as _

from engine.pairing import Bracket
from engine.results import Played
from engine.standings import Scoring, Standing
from engine.standings.chances import Chances, estimate_cut_chances
from engine.standings.scoring import plain_number
from tournaments.models import Entry, Event, Match, Qualifier, Round, Stage
from tournaments.queries.cuts import changed_cuts
from tournaments.queries.stages import (
    Ranking,
    adjustments_in,
    current_round,
    current_stage,
    cut_of,
    entrants_of,
    group_by_points,
    history_of,
    next_stage,
    planned_rounds,
    rank_rounds,
    stages_sharing_points,
)
from tournaments.systems import Table, bracket_of, system_of


@dataclass(frozen=True)
class Row:
    rank: int
    entry: Entry
    standing: Standing
    played: Sequence[Played] = field(repr=False, compare=False)
    scoring: Scoring = field(repr=False)
    """What the standing was computed from."""

    def is_level_with(self, other: "Row") -> bool:
        """Whether only the draw of lots separates the two."""
        own, theirs = self.standing, other.standing
        return (own.points, own.tiebreakers) == (theirs.points, theirs.tiebreakers)


@dataclass(frozen=True)
class Standings:
    rows: list[Row]
    scoring: Scoring
    after_round: int
    is_final: bool = False
    champion: Entry | None = None
    """Only in final standings, and only if first place is certain and not shared."""
    is_provisional: bool = False
    """A result that they count is missing or in doubt, or a cut no longer follows from the standings."""
    lost_the_lot: Sequence[Entry] = ()
    """Those who are level with the champion on everything, in an event that no bracket decided."""

    @property
    def leaders(self) -> list[Row]:
        return list(takewhile(lambda row: row.rank == 1, self.rows))

    @property
    def has_records(self) -> bool:
        """Imported standings may give no wins and losses."""
        return any(row.standing.wins or row.standing.losses or row.standing.draws for row in self.rows)

    @property
    def title(self) -> str:
        if self.is_final:
            return _("Final standings")
        if not self.after_round:
            return _("Standings before round 1")
        return _("Standings after round %(number)s") % {"number": self.after_round}


def standings_of(event: Event, after_round: int | None = None) -> Standings:
    """Rank by points and tiebreakers after the last complete round: a new round's byes must not count early.

    Those who made a cut stay above those who missed it. An event of elimination alone counts those rounds instead.
    """
    if event.is_imported:
        return _imported_standings(event)
    latest = last_complete_round(event)
    after_round = latest if after_round is None else after_round
    opened = list(event.stages.filter(is_open=True))
    stages = [stage for stage in opened if not stage.is_elimination] or opened
    rounds = list(event.rounds.published().filter(stage__in=stages, number__lte=after_round))
    stages = [stage for stage in stages if any(round_.stage_id == stage.pk for round_ in rounds)] or stages[:1]
    ranked = event.entries.taking_part().exclude(status=Entry.Status.DISQUALIFIED)
    entries = {entry.key: entry for entry in ranked.order_by("number")}
    rows: list[Row] = []
    for group in group_by_points(stages):
        counted = [round_ for round_ in rounds if any(round_.stage_id == stage.pk for stage in group)]
        # A stage whose first round is still being played may already have adjustments.
        adjustments = adjustments_in(stages_sharing_points(group[0]), after_round if after_round < latest else None)
        rows = _rank_group(group, counted, entries, stages[-1].scoring, rows, adjustments)
    return Standings(_renumbered(rows), stages[-1].scoring, rounds[-1].number if rounds else 0)


def _imported_standings(event: Event) -> Standings:
    """Those of an event played elsewhere, which are stored and have no tiebreaker."""
    scoring, placings = Scoring(tiebreakers=()), list(event.placings.select_related("entry"))
    rows = []
    for each in placings:
        own = Standing(each.rank, each.entry.key, plain_number(each.points), each.wins, each.losses, each.draws, {})
        rows.append(Row(each.rank, each.entry, own, (), scoring))
    champion = next((each.entry for each in placings if each.is_champion), None)
    return Standings(rows, scoring, 0, is_final=True, champion=champion)


def standings_version(event: Event) -> Hashable:
    """Changes whenever the standings may, but not at each report or result of a round that is still being played."""
    complete = last_complete_round(event)
    last_results = Match.objects.filter(round__event=event, round__number=complete).aggregate(Sum("version"))
    statuses = tuple(event.entries.exclude(status=Entry.Status.ACTIVE).order_by("pk").values_list("pk", "status"))
    return event.revision, complete, *last_results.values(), event.entries.count(), statuses


def final_standings(event: Event) -> Standings:
    """As `standings_of`, with the playoff's entries on top, in the order in which it left them.

    If no final decided the playoff, those who were still in it share first place, unless staff named a winner.
    """
    if event.is_imported:
        return _imported_standings(event)
    standings, stage = standings_of(event), current_stage(event)
    rows, has_winner = standings.rows, True
    if bracket := bracket_of(stage):
        qualifiers = dict(stage.qualifiers.values_list("entry__number", "is_named_winner"))
        named = [key for key in bracket.leaders if qualifiers.get(int(key))]
        place = {key: index for index, key in enumerate(dict.fromkeys([*named, *bracket.placings]))}
        # Whoever made the cut and left before playing still finishes above those who missed it.
        rows = sorted(rows, key=lambda row: (place.get(row.entry.key, len(place)), row.entry.number not in qualifiers))
        rows = [
            replace(row, rank=1 + (bool(named) and row.rank > 1)) if row.entry.key in bracket.leaders else row
            for row in _renumbered(rows)
        ]
        has_winner = bool(named) or not _lacks_winner(bracket)
    matches = Match.objects.filter(round__in=event.rounds.published())
    is_provisional = (
        matches.in_doubt().exists()
        or matches.outstanding().exists()
        or any(cut.is_wrong for cut in changed_cuts(event))
    )
    champion = rows[0].entry if rows and has_winner and not is_provisional else None
    level = [row.entry for row in takewhile(rows[0].is_level_with, rows[1:])] if champion and not bracket else []
    return replace(
        standings, rows=rows, is_final=True, champion=champion, is_provisional=is_provisional, lost_the_lot=level
    )


def latest_standings(event: Event) -> Standings:
    """The final ones once the event is finished."""
    return final_standings(event) if event.status == Event.Status.FINISHED else standings_of(event)


def sharing_first_place(event: Event) -> list[Entry]:
    """Those among whom staff may name a winner if the event finishes now. Empty when it has one."""
    bracket = bracket_of(current_stage(event))
    if bracket is None or not _lacks_winner(bracket):
        return []
    return list(event.entries.filter(number__in=bracket.leaders).exclude(status=Entry.Status.DISQUALIFIED))


def _lacks_winner(bracket: Bracket) -> bool:
    """The only entry left in a bracket has won it. If everyone left before its first round, the standings decide."""
    return bracket.champion is None and len(bracket.leaders) > (0 if bracket.finished else 1)


def still_in(event: Event) -> list[Row]:
    """Return the rows of those who play the current stage and have not left, best first."""
    playing = set(entrants_of(current_stage(event)).values_list("id", flat=True))
    return [row for row in standings_of(event).rows if row.entry.pk in playing]


def proposed_cut(stage: Stage, cut: int) -> list[Row]:
    """Return who would go on to `stage`, best first. Those who have dropped leave their place to the next."""
    rows = still_in(stage.event)
    if stage.admission == Stage.Admission.POINTS:
        return [row for row in rows if row.standing.points >= cut]
    return rows[:cut] if stage.admission == Stage.Admission.RANK else rows


def _rank_group(
    stages: list[Stage],
    rounds: list[Round],
    entries: dict[str, Entry],
    shown: Scoring,
    earlier: list[Row],
    adjustments: dict[str, int],
) -> list[Row]:
    """Rank stages that share their points. Those who did not reach them keep their `earlier` rows."""
    scoring = replace(stages[-1].scoring, tiebreakers=shown.tiebreakers)
    ranking = rank_rounds(rounds, entries, scoring, adjustments)
    rows = [Row(row.rank, entries[row.entry], row, ranking.played, scoring) for row in ranking.standings]
    cuts = [stage for stage in stages if stage.number > 1 and stage.admission != Stage.Admission.EVERYONE]
    if cuts:
        qualifiers = Qualifier.objects.filter(stage__in=cuts).order_by("stage__number")
        reached = dict(qualifiers.values_list("entry", "stage__number"))
        rows.sort(key=lambda row: reached.get(row.entry.pk, 0), reverse=True)
    if not earlier:
        return rows
    seated = {key for match in ranking.played for key in match.entries}
    return [row for row in rows if row.entry.key in seated] + [row for row in earlier if row.entry.key not in seated]


def _renumbered(rows: list[Row]) -> list[Row]:
    return [row if row.rank == rank else replace(row, rank=rank) for rank, row in enumerate(rows, 1)]


def last_complete_round(event: Event) -> int:
    round_ = current_round(event)
    return round_.number - round_.matches.outstanding().exists() if round_ else 0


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
    sharing = stages_sharing_points(stage)
    rounds = list(event.rounds.published().filter(stage__in=sharing))
    left = planned_rounds(stage) - sum(round_.stage_id == stage.pk for round_ in rounds)
    playing = bool(rounds) and rounds[-1].matches.outstanding().exists()
    entrants = tuple(entrants_of(stage).order_by("number"))
    if not rounds or left != (0 if playing else 1) or entry not in entrants:
        return None
    number = rounds[-1].number + (not playing)
    tables = tuple(match.entries for match in history_of(event.rounds.filter(number=number)))
    earlier = [round_ for round_ in rounds if round_.number < number]
    ranking = rank_rounds(earlier, [each.key for each in entrants], stage.scoring, adjustments_in(sharing))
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
    adjustments = {row.entry: row.adjustment for row in ranking.standings}
    return estimate_cut_chances(seated, ranking.played, stage.scoring, cut, dropped=gone, adjustments=adjustments)
