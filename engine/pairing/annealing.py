"""Improve pods by swapping entries between nearby ones. The work grows in step with the field."""

from collections.abc import Mapping
from math import log
from random import Random

from engine.standings import Scoring

_STEPS_PER_ENTRY = 120
_FEWEST_STEPS = 12_000
_STAGES = 12
_NEAR = 6
_REPAIR_PATIENCE = 400
_SHORT_POD = 0.25
"""Sitting in a short pod again, as a share of a repeated opponent."""
_DECISIVE = 1e12
_ROUNDING = 1e-6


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
        """With `keep_order`, entries move only as far as repeats demand."""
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
