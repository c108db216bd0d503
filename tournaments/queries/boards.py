"""What a projector lists: pairings, draft seats or standings, each as a large number beside a name."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.folding import fold
from tournaments.models import Event, Round, Stage
from tournaments.queries.by_name import NameRange, NameRow, by_name
from tournaments.queries.standings import latest_standings

_SIZES = {16: "few", 64: "some", 120: "many"}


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
    """Where everyone sits now: in the draft until the stage's first round, then at that round's tables."""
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
    lines = [Line(row.rank, row.entry.label, _points(row.standing.points)) for row in standings.rows]
    return Board(standings.title, lines, is_ranked=True, needs_details=True)


def _opponents(row: NameRow) -> str:
    return " / ".join(row.opponents) or _("No opponent")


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
