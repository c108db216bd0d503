"""Pairings in alphabetical order, for the wall and the projector."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_lowercase

from django.utils.translation import gettext as _

from accounts.errors import RefusedError
from engine.folding import fold
from tournaments.models import Round

MOST_RANGES = 40

_DASH = re.compile(r"\s*(?:[-‐‑–—]|\.\.)\s*")
_RANGE = re.compile(r"([^\W\d_]{1,3})(?:-([^\W\d_]{1,3}))?")


@dataclass(frozen=True)
class NameRow:
    name: str
    folded: str
    points: int
    table: int | None
    seat: int
    """From 1; it matters in a pod, where seat 1 starts."""
    opponents: list[str]


@dataclass(frozen=True)
class NameRange:
    first: str
    last: str

    def __str__(self) -> str:
        return self.first.title() if self.first == self.last else f"{self.first.title()} – {self.last.title()}"

    @property
    def typed(self) -> str:
        """As `parse_name_ranges` reads it."""
        return f"{self.first.title()}-{self.last.title()}"

    def holds(self, folded: str) -> bool:
        """Names that start with a digit go with A, and those of other alphabets with Z."""
        after_first = self.first == "a" or folded >= self.first
        return after_first and (self.last == "z" or folded[: len(self.last)] <= self.last)


def by_name(round_: Round) -> list[NameRow]:
    rows = []
    for table in round_.snapshot.tables:
        for position, seat in enumerate(table["seats"], 1):
            name = round_.event.listed(seat["name"])
            opponents = [other["name"] for other in table["seats"] if other is not seat]
            rows.append(NameRow(name, fold(name), seat["points"], table["table"], position, opponents))
    return sorted(rows, key=lambda row: (row.folded, row.name))


def even_ranges(folded_names: Sequence[str], count: int) -> list[NameRange]:
    """At most `count` ranges of initials that cover the alphabet, with about as many of these names in each."""
    names = sorted(folded_names)
    before = [bisect_left(names, letter) for letter in ascii_lowercase]
    starts = {0}
    for part in range(1, count):
        gaps = [abs(passed - len(names) * part / count) for passed in before]
        starts.add(gaps.index(min(gaps)))
    bounds = pairwise([*sorted(starts), len(ascii_lowercase)])
    return [NameRange(ascii_lowercase[start], ascii_lowercase[end - 1]) for start, end in bounds]


def parse_name_ranges(text: str) -> list[NameRange]:
    """Such as "A-F, G-M, N-Z"."""
    ranges = []
    parts = [part for part in re.split(r"[,;\s]+", _DASH.sub("-", text[:300].strip())) if part]
    for part in parts[:MOST_RANGES]:
        found = _RANGE.fullmatch(part)
        first, last = (fold(found[1]), fold(found[2] or found[1])) if found else ("", "")
        if not first or first[: len(last)] > last:
            why = _("“%(part)s” is not a range of letters. Write for example: A-F, G-M, N-Z.")
            raise RefusedError(why % {"part": part[:20]}, "bad_range")
        ranges.append(NameRange(first, last))
    return sorted(ranges, key=lambda each: each.first)


def split_by_range(rows: Sequence[NameRow], ranges: Sequence[NameRange]) -> list[list[NameRow]]:
    """A name that falls between two ranges joins the earlier one: nobody may be missing from the wall."""
    starts = [each.first for each in ranges[1:]]
    groups: list[list[NameRow]] = [[] for _start in ("", *starts)]
    for row in rows:
        groups[bisect_right(starts, row.folded)].append(row)
    return groups
