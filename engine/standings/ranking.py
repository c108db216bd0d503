"""Ranking by points, tiebreakers and lot, and the sums behind one entry's tiebreakers."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from hashlib import blake2b
from typing import Any

from engine.results import Played
from engine.standings.columns import (
    Column,
    Record,
    compute_column,
    game_ratios,
    match_ratios,
    phantom_worth,
    tally,
    worth_as_opponent,
)
from engine.standings.head_to_head import Meeting, head_to_head, meetings_of, tied_meetings
from engine.standings.scoring import HEAD_TO_HEAD, TIEBREAKERS, Scoring, Tiebreaker


@dataclass(frozen=True, slots=True)
class Standing:
    rank: int
    entry: str
    points: float
    """Adjustments included. Whole, except in standings that were imported."""
    wins: int
    """Byes included."""
    losses: int
    draws: int
    tiebreakers: Mapping[str, Fraction]
    """In the scoring's order."""
    byes: int = 0
    adjustment: int = 0
    tied_meetings: Sequence[Meeting] = ()
    """What the head-to-head tiebreaker counted."""


def compute_standings(
    entries: Iterable[str],
    played: Iterable[Played],
    scoring: Scoring,
    *,
    excluded: Collection[str] = (),
    seed: int = 0,
    adjustments: Mapping[str, int] | None = None,
) -> list[Standing]:
    """Rank `entries`, best first. Those `excluded` get no row, but still count for the entries that met them.

    `adjustments` add to an entry's points. Its percentages and its opponents' tiebreakers measure matches alone.
    """
    matches, adjusted = list(played), adjustments or {}
    records = tally(matches, scoring)
    left_out = set(excluded)
    ranked = {entry: records[entry] for entry in entries if entry not in left_out}
    points = {entry: record.points(scoring) + adjusted.get(entry, 0) for entry, record in records.items()}
    sort_keys: list[Mapping[str, Any]] = [points]
    columns, counted = {}, {}
    for key in scoring.tiebreakers:
        if key == HEAD_TO_HEAD:
            # Among all who played, so that the order does not depend on who is left out.
            ties, meetings = (
                {entry: tuple(each[entry] for each in sort_keys) for entry in records},
                meetings_of(matches),
            )
            balances, counted = head_to_head(ties, meetings), tied_meetings(ties, meetings)
            columns[key] = Column({entry: each[0] for entry, each in balances.items()}, 1)
            sort_keys.append(balances)
        else:
            columns[key] = compute_column(key, records, scoring)
            sort_keys.append(columns[key].numerators)
    order = sorted(ranked, key=lambda entry: _lot(seed, entry))
    for values in reversed(sort_keys):
        order.sort(key=values.__getitem__, reverse=True)
    return [
        Standing(
            rank,
            entry,
            points[entry],
            ranked[entry].wins,
            ranked[entry].losses,
            ranked[entry].draws,
            {key: column.value(entry) for key, column in columns.items()},
            ranked[entry].byes,
            adjusted.get(entry, 0),
            counted.get(entry, ()),
        )
        for rank, entry in enumerate(order, 1)
    ]


def _lot(seed: int, entry: str) -> bytes:
    """An entry's own lot, so that a late entry or a drop reorders nobody else."""
    return blake2b(f"{seed}:{entry}".encode(errors="surrogatepass"), digest_size=8).digest()


@dataclass(frozen=True, slots=True)
class Term:
    entry: str | None
    """None for an empty seat or a bye that counts as an opponent."""
    earned: int
    possible: int
    value: Fraction
    floored: bool


@dataclass(frozen=True, slots=True)
class Explanation:
    tiebreaker: Tiebreaker
    value: Fraction
    terms: tuple[Term, ...]
    """The value is their mean: one term for the entry's own percentage, otherwise one for each opponent."""
    is_sum: bool = False
    """The value is their sum instead, as for head-to-head."""


def explain_tiebreakers(
    entry: str, played: Iterable[Played], scoring: Scoring, tied: Sequence[Meeting] = ()
) -> list[Explanation]:
    """`tied` are the `tied_meetings` of the entry's standing."""
    records = tally(played, scoring)
    records.setdefault(entry, Record())
    explanations = []
    for key in scoring.tiebreakers:
        if key == HEAD_TO_HEAD:
            met = tuple(Term(other, 0, 0, Fraction(result), floored=False) for other, result in tied)
            explanations.append(
                Explanation(TIEBREAKERS[key], Fraction(sum(each for _, each in tied)), met, is_sum=True)
            )
            continue
        terms = _terms(entry, key, records, scoring)
        mean = sum((term.value for term in terms), Fraction(0)) / len(terms)
        explanations.append(Explanation(TIEBREAKERS[key], mean, terms))
    return explanations


def _terms(entry: str, key: str, records: Mapping[str, Record], scoring: Scoring) -> tuple[Term, ...]:
    own = key in ("mw", "gw")
    record = records[entry]
    counted = [entry] if own else record.opponents
    relevant = {name: records[name] for name in counted}
    ratios = game_ratios(relevant) if key in ("gw", "ogw") else match_ratios(relevant, scoring)
    column = compute_column(key, relevant, scoring) if own else worth_as_opponent(key, relevant, scoring)
    terms = []
    for name in counted:
        (earned, possible), value = ratios[name], column.value(name)
        floored = key != "omp" and value > Fraction(earned, possible or 1)
        terms.append(Term(name, earned, possible, value, floored))
    phantoms = 0 if own else record.phantoms or not counted
    return (*terms, *[Term(None, 0, 0, phantom_worth(key, records, scoring), floored=True)] * phantoms)
