"""What a pairing needs to know of earlier rounds."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from engine.results import Outcome, Played
from engine.standings import Scoring


@dataclass(frozen=True, slots=True)
class History:
    """Each mapping answers for every entry to be paired."""

    points: Mapping[str, int]
    opponents: Mapping[str, Collection[str]]
    byes: Mapping[str, int]

    @classmethod
    def of(cls, played: Iterable[Played], scoring: Scoring) -> "History":
        """A match without a result gives no points, but its entries have met."""
        points: defaultdict[str, int] = defaultdict(int)
        opponents: defaultdict[str, list[str]] = defaultdict(list)
        byes: Counter[str] = Counter()
        worth = scoring.points
        for match in played:
            entries, outcomes = match.entries, match.outcomes
            if len(entries) == len(outcomes) == 2:
                # Nearly every match is a finished duel, and this halves the time to read them.
                first, second = entries
                opponents[first].append(second)
                opponents[second].append(first)
                points[first] += worth[outcomes[0]]
                points[second] += worth[outcomes[1]]
                continue
            for entry in entries:
                opponents[entry].extend(other for other in entries if other != entry)
            for entry, outcome in zip(entries, outcomes, strict=False):
                points[entry] += worth[outcome]
                byes[entry] += outcome == Outcome.BYE
        return cls(points, opponents, byes)
