"""Swiss pairing beside swisspair, on the same states of whole events: `python benchmarks/pairing.py [PLAYERS...]`.

Each pairer gets points, past opponents and byes ready made. The "from results" column also counts reading them from
the list of matches, which swisspair leaves to its caller.
"""

import argparse
import gc
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import TypeVar

import rustworkx  # noqa: F401 - loaded now, as swisspair is, so that no round pays for the import
import swisspair

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from engine.pairing.history import History
from engine.pairing.swiss import pair_field
from engine.results import Played
from engine.standings import Scoring
from tests.support.simulation import cost, names, play

ROUNDS = 15
DRAWS = 0.05
DROPS = 0.01
T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    gc.collect()
    start = time.process_time()
    result = work()
    return result, time.process_time() - start


def peer_players(active: list[str], history: History) -> list[swisspair.Player]:
    present = set(active)
    ranked = sorted(active, key=history.points.__getitem__, reverse=True)
    return [
        swisspair.Player(
            entry, history.points[entry], rank, not history.byes[entry], present.intersection(history.opponents[entry])
        )
        for rank, entry in enumerate(ranked, 1)
    ]


def run_event(size: int, seed: int) -> tuple[float, float, float, int, int]:
    """Seconds for Ronde, for reading results and for swisspair; then the rounds in which Ronde did better and worse."""
    chance, active = Random(seed), names(size)
    played: list[Played] = []
    ours = reading = theirs = 0.0
    better = worse = 0
    for number in range(1, ROUNDS + 1):
        history, seconds = timed(partial(History.of, played, Scoring()))
        reading += seconds
        tables, seconds = timed(partial(pair_field, active, history, seed * 100 + number))
        ours += seconds
        matches, seconds = timed(partial(swisspair.create_matches, peer_players(active, history)))
        theirs += seconds
        own = cost(tables, history)
        peer = cost([(match.p1.id, match.p2.id) if match.p2 else (match.p1.id,) for match in matches], history)
        better += own < peer
        worse += own > peer
        played += play(number, tables, chance, DRAWS)
        active = [entry for entry in active if chance.random() >= DROPS]
    return ours, reading, theirs, better, worse


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[512, 4096, 10_000], metavar="PLAYERS")
    parser.add_argument("--events", type=int, default=2)
    arguments = parser.parse_args()
    print(f"CPU seconds for {ROUNDS} rounds, mean of {arguments.events} events")
    print("players    Ronde  swisspair   ratio  from results   ratio  rounds better  worse")
    failed = False
    for size in arguments.sizes:
        events = [run_event(size, seed) for seed in range(arguments.events)]
        ours, reading, theirs, better, worse = map(sum, zip(*events, strict=True))
        count, whole = len(events), ours + reading
        print(
            f"{size:7} {ours / count:8.3f} {theirs / count:10.3f} {theirs / ours:6.1f}x {whole / count:13.3f} "
            f"{theirs / whole:6.1f}x {better:14} {worse:6}"
        )
        failed |= worse > 0
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
