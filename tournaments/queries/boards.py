"""Pairings by name, draft seats and standings, laid out for the wall and the projector."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_lowercase

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.folding import fold
from tournaments.models import Event, Result, Round, Stage
from tournaments.queries.standings import latest_standings
from tournaments.scores import ScoreKind
from web.errors import ActionRefusedError

MOST_RANGES = 40

_DASH = re.compile(r"\s*(?:[-‐‑–—]|\.\.)\s*")
_RANGE = re.compile(r"([^\W\d_]{1,3})(?:-([^\W\d_]{1,3}))?")
_SIZES = {16: "few", 64: "some", 120: "many"}


@dataclass(frozen=True)
class NameRow:
    name: str
    folded: str
    points: int
    table: int | None
    seat: int
    """From 1; it matters in a pod, where seat 1 starts."""
    opponents: list[str]
    alone: str = ""
    """Without a table: whether it is a bye, a missed round or a no-show."""


@dataclass(frozen=True)
class NameRange:
    first: str
    last: str

    def __str__(self) -> str:
        return self.first.title() if self.first == self.last else f"{self.first.title()} – {self.last.title()}"

    @property
    def typed(self) -> str:
        """The range as `parse_name_ranges` reads it."""
        return f"{self.first.title()}-{self.last.title()}"

    def holds(self, folded: str) -> bool:
        """Whether a name is in the range. Those that start with a digit go with A, and other alphabets with Z."""
        after_first = self.first == "a" or folded >= self.first
        return after_first and (self.last == "z" or folded[: len(self.last)] <= self.last)


def lone_results(round_: Round) -> dict[int, str]:
    """What each match without a table counts as, by its id."""
    results = Result.objects.filter(match__round=round_, match__table=None, is_current=True)
    return {match: str(ScoreKind(kind).label) for match, kind in results.values_list("match", "kind")}


def by_name(round_: Round) -> list[NameRow]:
    rows, lone = [], lone_results(round_)
    for table in round_.snapshot.tables:
        for position, seat in enumerate(table["seats"], 1):
            name = round_.event.listed(seat["name"])
            opponents = [other["name"] for other in table["seats"] if other is not seat]
            rows.append(
                NameRow(
                    name, fold(name), seat["points"], table["table"], position, opponents, lone.get(table["match"], "")
                )
            )
    return sorted(rows, key=lambda row: (row.folded, row.name))


def even_ranges(folded_names: Sequence[str], count: int) -> list[NameRange]:
    """Cut the alphabet into at most `count` ranges of initials, with about as many of these names in each."""
    names = sorted(folded_names)
    before = [bisect_left(names, letter) for letter in ascii_lowercase]
    starts = {0}
    for part in range(1, count):
        gaps = [abs(passed - len(names) * part / count) for passed in before]
        starts.add(gaps.index(min(gaps)))
    bounds = pairwise([*sorted(starts), len(ascii_lowercase)])
    return [NameRange(ascii_lowercase[start], ascii_lowercase[end - 1]) for start, end in bounds]


def parse_name_ranges(text: str) -> list[NameRange]:
    """Parse ranges of initials, such as "A-F, G-M, N-Z"."""
    ranges = []
    parts = [part for part in re.split(r"[,;\s]+", _DASH.sub("-", text[:300].strip())) if part]
    for part in parts[:MOST_RANGES]:
        found = _RANGE.fullmatch(part)
        first, last = (fold(found[1]), fold(found[2] or found[1])) if found else ("", "")
        if not first or first[: len(last)] > last:
            why = _("“%(part)s” is not a range of letters. Write for example: A-F, G-M, N-Z.")
            raise ActionRefusedError(why % {"part": part[:20]}, "bad_range")
        ranges.append(NameRange(first, last))
    return sorted(ranges, key=lambda each: each.first)


def split_by_range(rows: Sequence[NameRow], ranges: Sequence[NameRange]) -> list[list[NameRow]]:
    """A name that falls between two ranges joins the earlier one: nobody may be missing from the wall."""
    starts = [each.first for each in ranges[1:]]
    groups: list[list[NameRow]] = [[] for _start in ("", *starts)]
    for row in rows:
        groups[bisect_right(starts, row.folded)].append(row)
    return groups


@dataclass(frozen=True)
class Line:
    number: int | None
    name: str
    detail: str


@dataclass(frozen=True)
class Board:
    title: str
    lines: list[Line]
    is_ranked: bool = False
    """Otherwise it is in name order."""
    needs_details: bool = False
    """Otherwise a long list leaves them out."""

    @property
    def size(self) -> str:
        return next((size for most, size in _SIZES.items() if len(self.lines) <= most), "crowd")

    @property
    def shows_details(self) -> bool:
        return self.needs_details or self.size in ("few", "some")


def board_of(stage: Stage, round_: Round | None, ranges: Sequence[NameRange]) -> Board | None:
    """List where everyone sits now: in the draft until the stage's first round, then at that round's tables."""
    seats = _draft_seats(stage) if round_ is None or round_.stage_id != stage.pk else []
    if seats:
        return Board(_("Draft pods"), _within(seats, ranges), needs_details=True)
    if round_ is None:
        return None
    in_pods = round_.stage.scoring.pod_size > 2
    lines = [
        Line(row.table, row.name, _seat(row.seat) if in_pods and row.table else _opponents(row))
        for row in by_name(round_)
    ]
    return Board(_("Pairings"), _within(lines, ranges), needs_details=in_pods)


def standings_board(event: Event) -> Board | None:
    standings = latest_standings(event)
    if not standings.after_round:
        return None
    lines = [Line(row.rank, row.entry.label, _points(int(row.standing.points))) for row in standings.rows]
    return Board(standings.title, lines, is_ranked=True, needs_details=True)


def _opponents(row: NameRow) -> str:
    return " / ".join(row.opponents) or row.alone


def _seat(number: int) -> str:
    return _("Seat %(seat)s") % {"seat": number}


def _draft_seats(stage: Stage) -> list[Line]:
    return [
        Line(seat.pod, stage.event.listed(seat.entry.label), _seat(seat.seat))
        for seat in stage.draft_seats.select_related("entry").order_by("entry")
    ]


def _points(points: int) -> str:
    return ngettext("%(points)s pt", "%(points)s pts", points) % {"points": points}


def _within(lines: list[Line], ranges: Sequence[NameRange]) -> list[Line]:
    return [line for line in lines if not ranges or any(each.holds(fold(line.name)) for each in ranges)]
