"""A list pasted from a message: its bullets, numbers and labels."""

import re

from engine.files.tables import Row
from engine.roster.cells import as_email, emails_in
from engine.roster.columns import filled
from engine.roster.headings import NAMING, Role, role_of

_BULLET = re.compile(r"([-*–—] |(?:> ?)+|[•·▪◦✅✔☑✓]\ufe0f? ?)(\[[ xX]\] )?")
_NUMBER = re.compile(r"#?\d{1,5}( ?[.)/:–-] ?| )(?=\D)")
_FREE_PLACE = re.compile(r"\d{1,3} ?[.)/:–-]")


def is_marked(row: Row) -> bool:
    return bool(_BULLET.match(row.cells[0]) or _NUMBER.match(row.cells[0]))


def is_free_place(row: Row) -> bool:
    """A sign-up sheet numbers its places before anyone takes them."""
    return len(filled(row)) == 1 and _FREE_PLACE.fullmatch(row.cells[0]) is not None


def without_marks(rows: list[Row]) -> list[Row]:
    """One “50 Cent” among names keeps his number."""
    for mark in (_BULLET, _NUMBER):
        if sum(bool(mark.match(row.cells[0])) for row in rows) * 2 > max(len(rows), mark is _NUMBER):
            rows = [Row(row.line, (_without(mark, row.cells[0]), *row.cells[1:])) for row in rows]
    return rows


def _without(mark: re.Pattern[str], cell: str) -> str:
    found = mark.match(cell)
    return cell[found.end() :].strip() if found else cell


def join_address_lines(rows: list[Row]) -> list[Row]:
    """Each address on a line of its own under its name, with or without “Name:” and “Email:”."""
    if any(len(row.cells) > 1 for row in rows) or sum("@" in row.cells[0] for row in rows) < 2:
        return rows
    joined: list[Row] = []
    for row in rows:
        cell = _without_label(row.cells[0])
        if joined and as_email(cell) and not any(map(emails_in, joined[-1].cells)):
            joined[-1] = Row(joined[-1].line, (*joined[-1].cells, cell))
        else:
            joined.append(Row(row.line, (cell,)))
    return joined if len(rows) - len(joined) > 1 else rows


def _without_label(cell: str) -> str:
    label, _, rest = cell.partition(":")
    return rest.strip() if rest.strip() and role_of(label)[0] in (*NAMING, Role.EMAIL) else cell
