"""Tiebreaker values for a whole field. Each column has one denominator, so sums and sorting use plain integers."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from engine.standings.records import GAME_WIN_POINTS, Record
from engine.standings.scoring import Scoring

_NO_FLOOR = Fraction(0)


@dataclass(frozen=True, slots=True)
class Column:
    numerators: Mapping[str, int]
    denominator: int

    def value(self, entry: str) -> Fraction:
        return Fraction(self.numerators[entry], self.denominator)


def compute_column(key: str, records: Mapping[str, Record], scoring: Scoring) -> Column:
    if key == "mw":
        return _ratios(match_ratios(records, scoring), _NO_FLOOR)
    if key == "gw":
        return _ratios(game_ratios(records), scoring.floor if scoring.floor_own_gw else _NO_FLOOR)
    return _mean_of_opponents(worth_as_opponent(key, records, scoring), records, phantom_worth(key, records, scoring))


def worth_as_opponent(key: str, records: Mapping[str, Record], scoring: Scoring) -> Column:
    """What each entry adds to the mean of those who met it."""
    if key == "omp":
        return Column({entry: record.points(scoring) for entry, record in records.items()}, 1)
    return _ratios(match_ratios(records, scoring) if key == "omw" else game_ratios(records), scoring.floor)


def phantom_worth(key: str, records: Mapping[str, Record], scoring: Scoring) -> Fraction:
    """An opponent who scores the floor in every round."""
    if key != "omp":
        return scoring.floor
    return scoring.floor * scoring.win * max((record.rounds for record in records.values()), default=0)


def match_ratios(records: Mapping[str, Record], scoring: Scoring) -> dict[str, tuple[int, int]]:
    return {entry: (record.points(scoring), scoring.win * record.rounds) for entry, record in records.items()}


def game_ratios(records: Mapping[str, Record]) -> dict[str, tuple[int, int]]:
    return {entry: (record.game_points, GAME_WIN_POINTS * record.games) for entry, record in records.items()}


def _ratios(ratios: Mapping[str, tuple[int, int]], floor: Fraction) -> Column:
    common = lcm(floor.denominator, *{possible for _, possible in ratios.values() if possible})
    least = int(floor * common)
    return Column(
        {
            entry: max(least, earned * (common // possible)) if possible else least
            for entry, (earned, possible) in ratios.items()
        },
        common,
    )


def _mean_of_opponents(worth: Column, records: Mapping[str, Record], phantom: Fraction) -> Column:
    counts = lcm(*{len(record.opponents) + record.phantoms or 1 for record in records.values()})
    scale = phantom.denominator
    phantom_numerator = phantom.numerator * worth.denominator
    of = worth.numerators.__getitem__
    numerators = {}
    for entry, record in records.items():
        # With nobody met yet, the mean is that of one phantom: the floor.
        phantoms = record.phantoms if record.opponents else record.phantoms or 1
        total = sum(map(of, record.opponents)) * scale + phantoms * phantom_numerator
        numerators[entry] = total * (counts // (len(record.opponents) + phantoms))
    return Column(numerators, worth.denominator * scale * counts)
