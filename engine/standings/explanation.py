"""The sums behind one entry's tiebreakers, so that a player can check them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from engine.results import Played
from engine.standings.columns import compute_column, game_ratios, match_ratios, phantom_worth, worth_as_opponent
from engine.standings.records import Record, tally
from engine.standings.scoring import Scoring
from engine.standings.tiebreakers import TIEBREAKERS, Tiebreaker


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


def explain_tiebreakers(entry: str, played: Iterable[Played], scoring: Scoring) -> list[Explanation]:
    records = tally(played, scoring)
    records.setdefault(entry, Record())
    explanations = []
    for key in scoring.tiebreakers:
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
