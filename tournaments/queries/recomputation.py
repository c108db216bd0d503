"""Pair a published round again from its seed, on the results as they stood, and compare."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.core.cache import cache
from django.db.models import Q

from engine.pairing.draw import Draw
from engine.results import Outcome, Played
from tournaments.models import Result, Round, RoundDraw, Seat
from tournaments.systems import Table

_KEPT_SECONDS = 3600


@dataclass(frozen=True)
class AddedMatch:
    table: int | None
    names: list[str]
    is_manual: bool


@dataclass(frozen=True)
class Recomputation:
    as_drawn: int
    """How many matches are as the seed gave them."""
    added: list[AddedMatch]
    """Played, but not given by the seed."""
    removed: list[list[str]]
    """Given by the seed, but not played."""


def recompute(round_: Round) -> Recomputation | None:
    """Pair a published round again from its seed. None if it has no stored draw."""
    draw = _draw_of(round_)
    if draw is None:
        return None
    key = f"drawn:{round_.event.slug}:{round_.pk}:{round_.seed}"
    drawn: list[Table] = cache.get(key) or draw.tables(_played_before(round_, draw), round_.seed)
    cache.add(key, drawn, _KEPT_SECONDS)
    seated = _seated(Q(round=round_))
    labels = {entry.key: entry.label for entry in round_.event.entries.all()}

    def names(table: Table) -> list[str]:
        return [labels.get(entry, f"#{entry}") for entry in table]

    expected, actual = set(map(frozenset, drawn)), set(map(frozenset, seated.values()))
    added = [
        AddedMatch(table, names(seated[match]), manual)
        for match, table, manual in round_.matches.values_list("id", "table", "is_manual")
        if frozenset(seated[match]) not in expected
    ]
    removed = [names(table) for table in drawn if frozenset(table) not in actual]
    return Recomputation(len(seated) - len(added), added, removed)


def public_draw(round_: Round) -> dict[str, Any] | None:
    """Return all that somebody needs to recompute the round on their own machine."""
    draw = _draw_of(round_)
    if draw is None:
        return None
    return {
        "round": round_.number,
        "seed": round_.seed,
        "draw": draw.to_json(),
        "played": [[match.round, match.entries, match.outcomes] for match in _played_before(round_, draw)],
        "tables": list(_seated(Q(round=round_)).values()),
        "names": {entry.key: entry.label for entry in round_.event.entries.taking_part()},
    }


def set_aside(round_: Round) -> list[Round]:
    """The other pairings made for the same round: discarded drafts, and rounds taken back."""
    statuses = [Round.Status.DISCARDED, Round.Status.TAKEN_BACK]
    return list(round_.event.rounds.filter(number=round_.number, status__in=statuses))


def _draw_of(round_: Round) -> Draw | None:
    stored = RoundDraw.objects.filter(round=round_).first()
    return Draw.from_json(stored.settings) if stored else None


def _seated(where: Q) -> dict[int, Table]:
    seated: defaultdict[int, Table] = defaultdict(tuple)
    for match, number in Seat.objects.filter(where).values_list("match", "entry__number"):
        seated[match] += (str(number),)
    return seated


def _played_before(round_: Round, draw: Draw) -> list[Played]:
    """Every match had a result when the round was paired, so one without it was added later, for a late entry."""
    earlier = round_.event.rounds.published().filter(number__in=draw.rounds)
    seated = _seated(Q(round__in=earlier))
    standing = Q(is_current=True) | Q(replaced_at__gt=round_.paired_at)
    results = Result.objects.filter(standing, match__round__in=earlier, entered_at__lte=round_.paired_at)
    return [
        Played(number, seated[match], tuple(map(Outcome, outcomes)))
        for number, match, outcomes in results.order_by("match__round__number", "match_id").values_list(
            "match__round__number", "match", "outcomes"
        )
    ]
