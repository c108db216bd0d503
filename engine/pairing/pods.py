"""A round of multiplayer pods: repeated opponents first, repeated short pods second, point spread third.

Pods improve by swapping entries between nearby ones, so the work grows in step with the field. The first seat wins
most often, so seats are then shared out.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise, permutations
from math import log
from random import Random

from engine.pairing.chance import shuffled
from engine.pairing.history import History
from engine.results import Played
from engine.standings import Scoring, Uneven

_LARGEST_SEARCHED = 5
_STEPS_PER_ENTRY = 120
_FEWEST_STEPS = 12_000
_STAGES = 12
_NEAR = 6
_REPAIR_PATIENCE = 400
_SHORT_POD = 0.25
"""Sitting in a short pod again, as a share of a repeated opponent."""
_DECISIVE = 1e12
_ROUNDING = 1e-6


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


class Arrangement:
    def __init__(
        self,
        pods: list[list[str]],
        points: Mapping[str, int],
        avoided: Mapping[str, frozenset[str]],
        short_pods: Mapping[str, int],
        scoring: Scoring,
        chance: Random,
    ) -> None:
        self.pods = pods
        self.points = {entry: points[entry] / scoring.win for pod in pods for entry in pod}
        self.totals = [sum(self.points[entry] for entry in pod) for pod in pods]
        self.avoided = avoided
        self.short_pods = short_pods
        self.is_short = [len(pod) < scoring.pod_size for pod in pods]
        self.draw = chance.random

    def improve(self, *, keep_order: bool) -> list[list[str]]:
        """Swap entries between pods to lower the cost.

        With `keep_order`, entries move only as far as repeats demand.
        """
        if len(self.pods) < 2 or not any(map(self._faults, range(len(self.pods)))):
            # The pods are slices of the standings, and nothing spreads points less.
            return self.pods
        steps = max(_FEWEST_STEPS, _STEPS_PER_ENTRY * len(self.points)) // _STAGES
        for stage in range(0 if keep_order else _STAGES):
            self._anneal(steps, temperature=0.3 * 0.75**stage, fault_cost=0.6 * 1.2**stage)
        self._repair()
        self._anneal(2 * steps, temperature=0, fault_cost=_DECISIVE)
        return self.pods

    def _anneal(self, steps: int, temperature: float, fault_cost: float) -> None:
        draw, count = self.draw, len(self.pods)
        for _ in range(steps):
            upper = int(draw() * (count - 1))
            # Score groups grow with the field, so now and then a swap reaches across them.
            reach = count - 1 - upper if draw() < 0.1 else min(_NEAR, count - 1 - upper)
            allowance = -temperature * log(1 - draw()) - _ROUNDING
            self._try(upper, upper + 1 + int(draw() * reach), fault_cost, allowance)

    def _repair(self) -> None:
        """Work only on faulty pods, looking further and accepting more as they resist. Keep the best seen."""
        count = len(self.pods)
        faults = {index: found for index in range(count) if (found := self._faults(index))}
        best, best_pods = sum(faults.values()), [list(pod) for pod in self.pods]
        idle = 0
        while faults and idle < _REPAIR_PATIENCE * 50:
            idle += 1
            index = list(faults)[int(self.draw() * len(faults))]
            reach = 1 + idle // 20
            low, high = max(0, index - reach), min(count - 1, index + reach)
            other = low + int(self.draw() * (high - low))
            other += other >= index
            # Sideways moves, and rarely a worse one, get out of dead ends.
            allowance = 0.0 if idle < _REPAIR_PATIENCE else _DECISIVE * (1.1 if self.draw() < 0.01 else 0.1)
            if self._try(index, other, _DECISIVE, allowance):
                faults |= {changed: self._faults(changed) for changed in (index, other)}
                faults = {pod: found for pod, found in faults.items() if found}
                if sum(faults.values()) < best:
                    best, best_pods, idle = sum(faults.values()), [list(pod) for pod in self.pods], 0
        self.pods = best_pods
        self.totals = [sum(self.points[entry] for entry in pod) for pod in best_pods]

    def _try(self, one: int, other: int, fault_cost: float, allowance: float) -> bool:
        """Swap a random entry of each pod if that costs less than `allowance`."""
        first, second = self.pods[one], self.pods[other]
        seat, other_seat = int(self.draw() * len(first)), int(self.draw() * len(second))
        leaving, arriving = first[seat], second[other_seat]
        gain = self.points[arriving] - self.points[leaving]
        # The change in both pods' sums of squared distances to their means.
        spread = gain * ((2 * self.totals[other] - gain) / len(second) - (2 * self.totals[one] + gain) / len(first))
        of_leaving, of_arriving = self.avoided[leaving], self.avoided[arriving]
        faults = 0.0
        for entry in first:
            if entry != leaving:
                faults += (entry in of_arriving) - (entry in of_leaving)
        for entry in second:
            if entry != arriving:
                faults += (entry in of_leaving) - (entry in of_arriving)
        if towards_short := self.is_short[one] - self.is_short[other]:
            faults += _SHORT_POD * towards_short * (self.short_pods[arriving] - self.short_pods[leaving])
        if spread + faults * fault_cost >= allowance:
            return False
        first[seat], second[other_seat] = arriving, leaving
        self.totals[one] += gain
        self.totals[other] -= gain
        return True

    def _faults(self, index: int) -> float:
        pod = self.pods[index]
        repeats = sum(other in self.avoided[entry] for seat, entry in enumerate(pod) for other in pod[:seat])
        return repeats + (_SHORT_POD * sum(self.short_pods[entry] for entry in pod) if self.is_short[index] else 0)


def pair_pods(
    entries: Iterable[str],
    played: Iterable[Played],
    scoring: Scoring,
    seed: int,
    *,
    awarded_byes: Collection[str] = (),
    ranking: Sequence[str] | None = None,
    clubs: Mapping[str, str] | None = None,
    adjustments: Mapping[str, int] | None = None,
) -> list[tuple[str, ...]]:
    """Pair a round of pods.

    Pods from the best down, each in seat order, then byes. Clubmates are kept apart until somebody has played.
    """
    matches = list(played)
    history = History.of(matches, scoring, adjustments)
    chance = Random(seed)
    present = set(entries)
    resting = present.intersection(awarded_byes)
    ranks = {entry: rank for rank, entry in enumerate(ranking or ())}
    order = shuffled(sorted(present - resting), chance)
    order.sort(key=lambda entry: (-history.points[entry], ranks.get(entry, len(ranks))))
    sizes = pod_sizes(len(order), scoring)
    lowest_first = order[::-1]
    byes = sorted(lowest_first, key=history.byes.__getitem__)[: len(order) - sum(sizes)]
    order = [entry for entry in order if entry not in byes]
    avoided = {entry: frozenset(history.opponents[entry]) for entry in order}
    if clubs and not any(avoided.values()):
        avoided = _clubmates(order, clubs)
    short = Counter(entry for match in matches if 1 < len(match.entries) < scoring.pod_size for entry in match.entries)
    pods = [order[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]
    arrangement = Arrangement(pods, history.points, avoided, short, scoring, chance)
    pods = arrangement.improve(keep_order=ranking is not None)
    pods.sort(key=lambda pod: sorted((history.points[entry] for entry in pod), reverse=True), reverse=True)
    return balance_seats(pods, matches, chance) + [(entry,) for entry in (*byes, *sorted(resting))]


def pod_sizes(count: int, scoring: Scoring) -> list[int]:
    """Return the pod sizes, largest first. Entries beyond their sum get byes."""
    size = scoring.pod_size
    full, left = divmod(count, size)
    if not full:
        return [count] if count > 1 else []
    if not left:
        return [size] * full
    if scoring.uneven is Uneven.BYES or size == 2:
        return [size] * full + ([left] if left == size - 1 > 1 else [])
    # Five players cannot make pods of three and four, so they share one table.
    pods = full if count // (full + 1) < min(3, size - 1) else full + 1
    return [count // pods + (index < count % pods) for index in range(pods)]


def _clubmates(entries: list[str], clubs: Mapping[str, str]) -> dict[str, frozenset[str]]:
    members = defaultdict(list)
    for entry in entries:
        if club := clubs.get(entry):
            members[club].append(entry)
    shared = {club: frozenset(mates) for club, mates in members.items()}
    return {entry: shared.get(clubs.get(entry, ""), frozenset()) for entry in entries}
