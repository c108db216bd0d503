"""Table numbers, given after pairing so that they never influence it."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count, groupby

from engine.errors import InputError
from engine.text import Text

LAST_TABLE = 30_000

_DASH = re.compile(r"\s*(?:[-‐‑–—]|\.\.|\bto\b|\bà\b)\s*", re.IGNORECASE)
_RANGE = re.compile(r"([0-9]{1,5})(?:-([0-9]{1,5}))?")
_BAD_RANGE = Text(
    "“{part}” is not a table or a range of tables from 1 to {last}. Write for example: 1-40, 101-120.",
    "« {part} » n’est ni une table ni une plage de tables entre 1 et {last}. Écrivez par exemple : 1-40, 101-120.",
)


def parse_ranges(text: str) -> tuple[tuple[int, int], ...]:
    ranges = []
    for part in filter(None, re.split(r"[,; ]+", _DASH.sub("-", " ".join(text.split())))):
        found = _RANGE.fullmatch(part)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not 1 <= first <= last <= LAST_TABLE:
            raise InputError(_BAD_RANGE.format(part=part[:40], last=LAST_TABLE))
        ranges.append((first, last))
    return tuple(ranges)


def tidy_ranges(text: str) -> str:
    """Rewrite typed ranges in the usual spelling, in the order given."""
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in parse_ranges(text))


def list_tables(text: str) -> list[int]:
    """Each table of typed ranges, once, in the order given."""
    return list(dict.fromkeys(table for first, last in parse_ranges(text) for table in range(first, last + 1)))


def describe_tables(tables: Iterable[int]) -> str:
    """Write tables as ranges, such as “1–4, 9”."""
    steps = groupby(enumerate(sorted(set(tables))), lambda pair: pair[1] - pair[0])
    runs = ([table for _index, table in run] for _offset, run in steps)
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def number_tables(
    tables: Sequence[Sequence[str]],
    *,
    ranges: Sequence[tuple[int, int]] = (),
    fixed: Mapping[str, int] | None = None,
    taken: Collection[int] = (),
) -> list[int | None]:
    """A number for each match, and none for a bye. When the ranges run out, numbers go on after the highest.

    Two entries with fixed tables meet at the lower one. `taken` tables hold matches that are not being numbered.
    """
    fixed = fixed or {}
    used = set(taken)
    numbers: list[int | None] = []
    for table in tables:
        wanted = {fixed[entry] for entry in table if entry in fixed} - used if len(table) > 1 else set()
        numbers.append(min(wanted, default=None))
        used.update(sorted(wanted)[:1])
    free = _free_tables(ranges, used)
    return [number or (next(free) if len(table) > 1 else None) for number, table in zip(numbers, tables, strict=True)]


def _free_tables(ranges: Sequence[tuple[int, int]], used: set[int]) -> Iterator[int]:
    beyond = count(max((last for _, last in ranges), default=0) + 1)
    for numbers in (*(range(first, last + 1) for first, last in ranges), beyond):
        for number in numbers:
            if number not in used:
                used.add(number)
                yield number
