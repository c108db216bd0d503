"""What staff should know before they publish a round, whoever made it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from engine.results import Outcome, Played


@dataclass(frozen=True, slots=True)
class Flaw:
    kind: Literal["rematch", "second_bye"]
    entries: tuple[str, ...]
    round: int
    """When it last happened."""


def find_flaws(tables: Iterable[Sequence[str]], played: Iterable[Played]) -> list[Flaw]:
    """`played` holds the earlier rounds only."""
    seated = [tuple(table) for table in tables]
    table_of = {entry: index for index, table in enumerate(seated) for entry in table}
    last: dict[tuple[str, ...], int] = {}
    for match in played:
        groups: Iterable[tuple[str, ...]] = combinations(match.entries, 2)
        for group in [match.entries] if match.outcomes == (Outcome.BYE,) else groups:
            if table_of.get(group[0], -1) == table_of.get(group[-1]):
                key = tuple(sorted(group))
                last[key] = max(match.round, last.get(key, 0))
    return [
        Flaw("second_bye" if len(group) == 1 else "rematch", group, last[key])
        for table in seated
        for group in combinations(table, min(2, len(table)))
        if (key := tuple(sorted(group))) in last
    ]
