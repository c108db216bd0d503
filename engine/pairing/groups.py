"""The field of one Swiss round, in groups of equal points."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from engine.pairing.history import History


class Place(NamedTuple):
    """A given entry, or without one, any member of the group that has these points."""

    points: int
    entry: str | None = None


@dataclass(frozen=True, slots=True)
class Plan:
    """The bye and the matches that matter. Whoever is left plays within their group."""

    bye: Place | None
    matches: list[tuple[Place, Place]]


@dataclass(frozen=True, slots=True)
class Field:
    groups: Mapping[int, list[str]]
    """By falling points. Members are in random order, or by rank for power pairing."""
    history: History
    chance: Random
    ranks: Mapping[str, int] | None
    fewest_byes: Mapping[int, int]
    """By group; empty when the field is even and nobody sits out."""

    @property
    def bye_group(self) -> int | None:
        """The group that takes the bye unless that forces a rematch."""
        return min(self.fewest_byes, key=lambda points: (self.fewest_byes[points], points), default=None)

    def neighbour_plan(self) -> Plan:
        """The best plan if nobody had met: each odd group sends one entry to the next."""
        bye_group = self.bye_group
        matches = []
        waiting: Place | None = None
        for points, members in self.groups.items():
            count = len(members) - (points == bye_group)
            if waiting and count:
                matches.append((waiting, Place(points)))
                waiting, count = None, count - 1
            if count % 2:
                waiting = Place(points)
        return Plan(None if bye_group is None else Place(bye_group), matches)
