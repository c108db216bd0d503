"""Seat order in a pod. The first seat wins most often, so seats are shared out over the event."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations
from random import Random

from engine.pairing.chance import shuffled
from engine.results import Played

_LARGEST_SEARCHED = 5


def balance_seats(pods: Iterable[Sequence[str]], played: Iterable[Played], chance: Random) -> list[tuple[str, ...]]:
    """Give each entry a seat it has had least; among those orders, whoever has sat latest sits earliest."""
    times: Counter[tuple[str, int]] = Counter()
    lateness: Counter[str] = Counter()
    for match in played:
        for seat, entry in enumerate(match.entries if len(match.entries) > 1 else ()):
            times[entry, seat] += 1
            lateness[entry] += 2 * seat - (len(match.entries) - 1)

    def unfairness(order: tuple[str, ...]) -> tuple[int, int]:
        seats = list(enumerate(order))
        return sum(times[entry, seat] for seat, entry in seats), sum(seat * lateness[entry] for seat, entry in seats)

    def arrange(pod: list[str]) -> tuple[str, ...]:
        if len(pod) > _LARGEST_SEARCHED:
            return tuple(sorted(pod, key=lateness.__getitem__, reverse=True))
        return min(permutations(pod), key=unfairness)

    return [arrange(shuffled(pod, chance)) for pod in pods]
