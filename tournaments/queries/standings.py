from dataclasses import dataclass

from engine.standings import Scoring, Standing, compute_standings
from tournaments.models import Entry, Event, Stage
from tournaments.queries.history import history_of
from tournaments.queries.structure import current_round, current_stage
from tournaments.systems.elimination import SingleElimination


@dataclass(frozen=True)
class Row:
    rank: int
    entry: Entry
    standing: Standing


@dataclass(frozen=True)
class Standings:
    rows: list[Row]
    scoring: Scoring
    after_round: int


def standings_of(event: Event, after_round: int | None = None) -> Standings:
    """By points and tiebreakers, after the last complete round: a new round's byes must not count early."""
    if after_round is None:
        after_round = _last_complete_round(event)
    stages = [stage for stage in event.stages.filter(is_open=True) if not stage.is_elimination]
    rounds = event.rounds.filter(stage__in=stages, number__lte=after_round)
    entries = {entry.key: entry for entry in event.entries.taking_part().order_by("number")}
    excluded = [key for key, entry in entries.items() if entry.status == Entry.Status.DISQUALIFIED]
    first, last = rounds.published().first(), rounds.published().last()
    scoring = (stages[-1] if stages else current_stage(event)).scoring
    # The first round's seed settles complete ties, the same way every time.
    ranked = compute_standings(
        list(entries), history_of(rounds), scoring, excluded=excluded, seed=first.seed if first else 0
    )
    rows = [Row(standing.rank, entries[standing.entry], standing) for standing in ranked]
    return Standings(rows, scoring, last.number if last else 0)


def final_standings(event: Event) -> Standings:
    """As `standings_of`, with the playoff's entries on top, in the order in which it left them."""
    standings = standings_of(event)
    stage = current_stage(event)
    if not stage.is_elimination:
        return standings
    place = {key: index for index, key in enumerate(SingleElimination(stage).bracket().placings)}
    rows = sorted(standings.rows, key=lambda row: place.get(row.entry.key, len(place)))
    reranked = [Row(rank, row.entry, row.standing) for rank, row in enumerate(rows, 1)]
    return Standings(reranked, standings.scoring, standings.after_round)


def champion_of(event: Event) -> Entry | None:
    rows = final_standings(event).rows if event.status == Event.Status.FINISHED else []
    return rows[0].entry if rows else None


def proposed_cut(stage: Stage, cut: int) -> list[Row]:
    """Who would go on to `stage`, best first. Those who have dropped leave their place to the next."""
    still_in = [row for row in standings_of(stage.event).rows if row.entry.is_active]
    if stage.admission == Stage.Admission.POINTS:
        return [row for row in still_in if row.standing.points >= cut]
    return still_in[:cut] if stage.admission == Stage.Admission.RANK else still_in


def _last_complete_round(event: Event) -> int:
    round_ = current_round(event)
    return round_.number - round_.matches.outstanding().exists() if round_ else 0
