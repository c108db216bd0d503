"""What a pairing needs to know of earlier rounds, and the flaws of a round against them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from engine.results import Outcome, Played
from engine.standings import Scoring


@dataclass(frozen=True, slots=True)
class History:
    """Each mapping answers for every entry to be paired."""

    points: Mapping[str, int]
    opponents: Mapping[str, Collection[str]]
    byes: Mapping[str, int]

    @classmethod
    def of(cls, played: Iterable[Played], scoring: Scoring, adjustments: Mapping[str, int] | None = None) -> "History":
        """A match without a result gives no points, but its entries have met."""
        points: defaultdict[str, int] = defaultdict(int, adjustments or {})
        opponents: defaultdict[str, list[str]] = defaultdict(list)
        byes: Counter[str] = Counter()
        worth = scoring.points
        others = []
        for match in played:
            # Nearly every match is a finished duel, and a large event has 70,000: each step here counts.
            try:
                first, second = match.entries
                of_first, of_second = match.outcomes
            except ValueError:
                others.append(match)
                continue
            opponents[first].append(second)
            opponents[second].append(first)
            if earned := worth[of_first]:
                points[first] += earned
            if earned := worth[of_second]:
                points[second] += earned
        for match in others:
            for entry in match.entries:
                opponents[entry].extend(other for other in match.entries if other != entry)
            for entry, outcome in zip(match.entries, match.outcomes, strict=False):
                points[entry] += worth[outcome]
                byes[entry] += outcome == Outcome.BYE
        return cls(points, opponents, byes)


@dataclass(frozen=True, slots=True)
class Flaw:
    kind: Literal["rematch", "second_bye"]
    entries: tuple[str, ...]
    round: int
    """When it last happened."""


def find_flaws(tables: Iterable[Sequence[str]], played: Iterable[Played]) -> list[Flaw]:
    """Find the flaws of a round, such as rematches. `played` holds the earlier rounds only."""
    seated = [tuple(table) for table in tables]
    table_of = {entry: index for index, table in enumerate(seated) for entry in table}
    last: dict[tuple[str, ...], int] = {}
    for match in played:
        groups: Iterable[tuple[str, ...]] = combinations(match.entries, 2)
        for group in [match.entries] if match.outcomes == (Outcome.BYE,) else groups:
            if table_of.get(group[0], -1) == table_of.get(group[-1]):
                key = tuple(sorted(group))
                last[key] = max(match.round, last.get(key, 0))
    return [
        Flaw("second_bye" if len(group) == 1 else "rematch", group, last[key])
        for table in seated
        for group in combinations(table, min(2, len(table)))
        if (key := tuple(sorted(group))) in last
    ]
