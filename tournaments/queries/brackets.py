"""A stage's bracket, laid out for drawing."""

from dataclasses import dataclass
from itertools import groupby

from django.utils.translation import gettext as _

from engine.pairing import BracketMatch, Side
from tournaments.models import Entry, Stage
from tournaments.systems import bracket_of


@dataclass(frozen=True)
class DrawnSeat:
    entry: Entry | None
    """None until it is known."""
    seed: int | None
    won: bool
    games: int | None


@dataclass(frozen=True)
class DrawnMatch:
    seats: list[DrawnSeat]
    joint: str
    """Its place among the matches that feed the same one: "first", "middle", "last" or "only"."""


@dataclass(frozen=True)
class Column:
    title: str
    matches: list[DrawnMatch]
    is_final: bool
    """Whether its winner wins the bracket."""


@dataclass(frozen=True)
class Section:
    title: str
    columns: list[Column]


def drawn_bracket(stage: Stage) -> list[Section]:
    """Lay a bracket out for drawing. It is empty unless the stage is an elimination with entries."""
    bracket = bracket_of(stage)
    if bracket is None:
        return []
    entries = {entry.key: entry for entry in stage.event.entries.taking_part()}
    is_double = stage.system == Stage.System.DOUBLE_ELIMINATION
    titles = {
        Side.WINNERS: _("Winners’ bracket") if is_double else "",
        Side.LOSERS: _("Losers’ bracket"),
        Side.GRAND_FINAL: _("Grand final"),
        Side.THIRD_PLACE: _("Third-place match"),
    }
    before = stage.event.rounds.published().exclude(stage=stage).count()
    sections = []
    for side, title in titles.items():
        own = (match for match in bracket.matches if match.side == side)
        rounds = [list(matches) for _number, matches in groupby(own, lambda match: match.round)]
        rounds = [matches for matches in rounds if any(match.entries for match in matches)]
        columns = []
        for index, matches in enumerate(rounds):
            left = len(rounds) - 1 - index
            width = len(matches) // len(rounds[index + 1]) if left else 1
            heading = _("Round %(number)s") % {"number": before + matches[0].round}
            if side == Side.WINNERS and not is_double and left < 3:
                heading = (_("Final"), _("Semifinals"), _("Quarterfinals"))[left]
            elif side == Side.GRAND_FINAL and index:
                heading = _("Deciding match, if needed")
            is_final = not left and side == (Side.GRAND_FINAL if is_double else Side.WINNERS)
            columns.append(Column(heading, [_draw(match, entries, width) for match in matches], is_final))
        if columns:
            sections.append(Section(title, columns))
    return sections


def _draw(match: BracketMatch, entries: dict[str, Entry], width: int) -> DrawnMatch:
    scored = match.played.wins if match.played and len(match.entries) == 2 else ()
    seats = [
        DrawnSeat(entries.get(key or ""), seed, key is not None and key == match.winner, scored[at] if scored else None)
        for at, (key, seed) in enumerate(zip(match.entries, match.seeds, strict=True))
    ]
    joints = {0: "first", width - 1: "last" if width > 1 else "only"}
    return DrawnMatch(seats, joints.get(match.position % width, "middle"))
