"""A series or league: points totalled over events."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum
from itertools import groupby

from engine.standings.scoring import HUNDREDTH

Points = Decimal | int


@dataclass(frozen=True, slots=True)
class LeagueRules:
    counts_match_points: bool = True
    attendance: int = 0
    """Points for taking part."""
    by_place: Sequence[int] = ()
    """Points for finishing first, second and so on."""
    best: int = 0
    """How many of a player's events count; zero for all."""
    min_events: int = 0
    """Whoever played fewer ranks after all the others, and cannot qualify."""
    qualifying: int = 0
    """How many qualify; zero for no line."""

    def worth(self, place: int, match_points: Points, weight: Points = 1) -> Points:
        """The weight multiplies all that the event gives, to the nearest hundredth."""
        for_place = self.by_place[place - 1] if place <= len(self.by_place) else 0
        points = self.attendance + for_place + (match_points if self.counts_match_points else 0)
        return points if weight == 1 else Decimal(points * weight).quantize(HUNDREDTH, ROUND_HALF_UP)


@dataclass(frozen=True, slots=True)
class Finish:
    player: str
    event: str
    place: int
    match_points: Points


class Qualification(StrEnum):
    IN = "in"
    TIED = "tied"
    """More players share this rank than there are places left, and the organiser must decide."""
    OUT = "out"


@dataclass(frozen=True, slots=True)
class LeagueRow:
    rank: int
    """Shared by equal totals."""
    player: str
    total: Points
    points: dict[str, Points]
    """By event."""
    counted: frozenset[str]
    adjustment: int = 0
    """It is part of the total, whichever events count."""
    events_missing: int = 0
    """To reach the minimum attendance."""
    qualification: Qualification = Qualification.OUT


def total_league(
    finishes: Iterable[Finish],
    rules: LeagueRules,
    *,
    weights: Mapping[str, Points] | None = None,
    adjustments: Mapping[str, int] | None = None,
) -> list[LeagueRow]:
    """Rank those who finished an event. `weights` are by event and `adjustments` by player."""
    weights, adjustments = weights or {}, adjustments or {}
    earned: defaultdict[str, dict[str, Points]] = defaultdict(dict)
    for finish in finishes:
        events, worth = (
            earned[finish.player],
            rules.worth(finish.place, finish.match_points, weights.get(finish.event, 1)),
        )
        events[finish.event] = max(events.get(finish.event, worth), worth)
    counted = {
        player: sorted(events, key=events.__getitem__, reverse=True)[: rules.best or None]
        for player, events in earned.items()
    }
    totals = {
        player: sum(earned[player][event] for event in events) + adjustments.get(player, 0)
        for player, events in counted.items()
    }
    standing = {player: (len(earned[player]) < rules.min_events, -total) for player, total in totals.items()}
    rows: list[LeagueRow] = []
    for (is_short, _), group in groupby(sorted(sorted(totals), key=standing.__getitem__), key=standing.__getitem__):
        tied, rank = list(group), len(rows) + 1
        qualification = Qualification.OUT if is_short else _qualification(len(tied), rules.qualifying - len(rows))
        rows += (
            LeagueRow(
                rank,
                player,
                totals[player],
                earned[player],
                frozenset(counted[player]),
                adjustments.get(player, 0),
                max(0, rules.min_events - len(earned[player])),
                qualification,
            )
            for player in tied
        )
    return rows


def _qualification(tied: int, places_left: int) -> Qualification:
    if places_left <= 0:
        return Qualification.OUT
    return Qualification.IN if tied <= places_left else Qualification.TIED
