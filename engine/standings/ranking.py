"""Points, then tiebreakers, then a draw of lots."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from hashlib import blake2b

from engine.results import Played
from engine.standings.columns import compute_column
from engine.standings.records import tally
from engine.standings.scoring import Scoring


@dataclass(frozen=True, slots=True)
class Standing:
    rank: int
    entry: str
    points: int
    wins: int
    """Byes included."""
    losses: int
    draws: int
    tiebreakers: Mapping[str, Fraction]
    """In the scoring's order."""
    byes: int = 0


def compute_standings(
    entries: Iterable[str],
    played: Iterable[Played],
    scoring: Scoring,
    *,
    excluded: Collection[str] = (),
    seed: int = 0,
) -> list[Standing]:
    """Rank `entries`, best first. Those `excluded` get no row, but still count for the entries that met them."""
    records = tally(played, scoring)
    left_out = set(excluded)
    ranked = {entry: records[entry] for entry in entries if entry not in left_out}
    columns = {key: compute_column(key, records, scoring) for key in scoring.tiebreakers}
    points = {entry: record.points(scoring) for entry, record in ranked.items()}
    order = sorted(ranked, key=lambda entry: _lot(seed, entry))
    for values in reversed([points, *(column.numerators for column in columns.values())]):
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
        )
        for rank, entry in enumerate(order, 1)
    ]


def _lot(seed: int, entry: str) -> bytes:
    """An entry's own lot, so that a late entry or a drop reorders nobody else."""
    return blake2b(f"{seed}:{entry}".encode(errors="surrogatepass"), digest_size=8).digest()
