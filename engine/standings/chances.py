"""An estimate of who makes the cut, by playing the last round many times.

Players are taken as equally strong. Points and opponents' match-win percentages are recomputed each time; later
tiebreakers keep today's order. A table at which a draw would put everyone through is expected to draw.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from engine.results import Played
from engine.standings.columns import tally
from engine.standings.ranking import compute_standings
from engine.standings.scoring import Scoring

_MOST_TRIALS = 400
_FEWEST_TRIALS = 60
_WORK = 150_000
"""Tables and opponents to go through in one estimate, which bounds its time in a large event."""
_PLAYED_DRAWS = 0.05
_SAFE = 0.95

_Key = tuple[int, float, int]
_Table = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Chances:
    win: float
    draw: float
    loss: float


def estimate_cut_chances(
    tables: Iterable[Sequence[str]],
    played: Iterable[Played],
    scoring: Scoring,
    cut: int,
    *,
    dropped: Collection[str] = (),
    seed: int = 0,
    adjustments: Mapping[str, int] | None = None,
) -> dict[str, Chances]:
    """Estimate each entry's chance of making the cut.

    `tables` is the last round, byes included; `played` holds the rounds before it.
    """
    model = _Model(
        [tuple(table) for table in tables], list(played), scoring, cut, set(dropped), seed, adjustments or {}
    )
    first = model.estimate(set())
    agreed = {table for table in model.tables if all(first[entry].draw >= _SAFE for entry in table)}
    return model.estimate(agreed) if agreed else first


class _Model:
    def __init__(
        self,
        tables: list[_Table],
        played: list[Played],
        scoring: Scoring,
        cut: int,
        dropped: set[str],
        seed: int,
        adjustments: Mapping[str, int],
    ) -> None:
        self.tables, self.scoring, self.cut = tables, scoring, cut
        self.adjustments = adjustments
        self.draw = Random(seed).random
        self.table_of = {entry: table for table in tables for entry in table}
        standings = compute_standings(
            self.table_of, played, scoring, excluded=dropped, seed=seed, adjustments=adjustments
        )
        self.rank = {row.entry: row.rank for row in standings}
        records = tally(played, scoring)
        self.opponents = {
            entry: records[entry].opponents + [other for other in table if other != entry]
            for entry, table in self.table_of.items()
        }
        self.points = {entry: record.points(scoring) for entry, record in records.items()}
        self.possible = {
            entry: scoring.win * (record.rounds + (entry in self.table_of)) for entry, record in records.items()
        }
        line = standings[cut - 1].points if 0 < cut <= len(standings) else 0
        self.contenders = [row.entry for row in standings if row.points + max(scoring.win, scoring.bye) >= line]
        self.floor = float(scoring.floor)
        self.by_opponents = next((key for key in scoring.tiebreakers if key not in ("mw", "h2h")), "") in ("omw", "omp")

    def estimate(self, agreed: set[_Table]) -> dict[str, Chances]:
        counted = [other for entry in self.contenders for other in (entry, *self.opponents[entry])]
        tables = dict.fromkeys(self.table_of[entry] for entry in counted if entry in self.table_of)
        trials = max(_FEWEST_TRIALS, min(_MOST_TRIALS, _WORK // (len(counted) + len(tables) + 1)))
        made = {entry: [0, 0, 0] for entry in self.table_of}
        points = dict(self.points)
        for _ in range(trials):
            for table in tables:
                drawn = table in agreed or self.draw() < _PLAYED_DRAWS
                self._score(points, table, None if drawn else table[int(self.draw() * len(table))])
            keys = {entry: self._key(entry, points) for entry in self.contenders}
            ladder = sorted(keys.values())
            for entry in self.contenders:
                for outcome, through in enumerate(self._fates(entry, points, keys, ladder)):
                    made[entry][outcome] += through
        return {entry: Chances(*(count / trials for count in counts)) for entry, counts in made.items()}

    def _fates(self, entry: str, points: dict[str, int], keys: dict[str, _Key], ladder: list[_Key]) -> list[bool]:
        """Replay the entry's own table as a win, a draw and a loss, with every other table unchanged."""
        table = self.table_of[entry]
        others = [other for other in table if other != entry] or [entry]
        before = {member: points[member] for member in table}
        rivals = [member for member in table if member in keys]
        fates = []
        for winner in (entry, None, others[int(self.draw() * len(others))]):
            self._score(points, table, winner)
            key = self._key(entry, points)
            ahead = len(ladder) - bisect_right(ladder, key) - sum(keys[member] > key for member in rivals)
            if ahead < self.cut:
                ahead += sum(self._key(member, points) > key for member in rivals if member != entry)
            fates.append(ahead < self.cut)
        points.update(before)
        return fates

    def _score(self, points: dict[str, int], table: _Table, winner: str | None) -> None:
        scoring = self.scoring
        for entry in table:
            earned = scoring.draw if winner is None else scoring.win if entry == winner else scoring.loss
            points[entry] = self.points[entry] + (scoring.bye if len(table) == 1 else earned)

    def _key(self, entry: str, points: dict[str, int]) -> _Key:
        opponents = self.opponents[entry] if self.by_opponents else []
        total = sum(max(self.floor, points[other] / self.possible[other]) for other in opponents)
        own = points[entry] + self.adjustments.get(entry, 0)
        return own, round(total / len(opponents), 9) if opponents else self.floor, -self.rank[entry]
