"""A sheet with one player a column, and its headings down the first one, is turned upright."""

from collections.abc import Sequence
from itertools import zip_longest

from engine.errors import InputError
from engine.files.tables import Row
from engine.folding import fold
from engine.roster import wording
from engine.roster.asides import is_title, left_out
from engine.roster.cells import as_email, could_be_name, emails_in, tidy
from engine.roster.columns import filled
from engine.roster.headings import ALSO_NAMES, NAMING, Role, role_of
from engine.roster.roster import Note

_SEARCHED = 40
_MOST_COLUMNS = 20_000
_ADDRESSES = (Role.EMAIL, Role.SOME_EMAIL)


def upright(rows: list[Row], notes: list[Note]) -> list[Row]:
    wide = [row for row in rows[:_SEARCHED] if len(filled(row)) > 1]
    if not wide or any(map(_is_header, wide, wide[1:])):
        return rows
    margin = min(next(at for at, cell in enumerate(row.cells) if cell) for row in wide)
    start = rows.index(wide[0])
    titles, body = rows[:start], [Row(row.line, row.cells[margin:] or ("",)) for row in rows[start:]]
    has_headings = _has_headings_down(body[:_SEARCHED])
    if not (has_headings or _has_addresses_across(body)):
        if _may_be_names(body[0]) and all(" " not in row.cells[0] for row in body) and len(body) < len(body[0].cells):
            notes.append(Note(body[0].line, wording.MAYBE_SIDEWAYS))
        return rows
    if max(len(row.cells) for row in body) > _MOST_COLUMNS:
        raise InputError(wording.TOO_MANY.format(limit=_MOST_COLUMNS))
    notes += [Note(0, wording.SIDEWAYS), *(Note(0, left_out(row).text) for row in titles)]
    return _turned_bands(body, margin) if has_headings else _turned(body, margin)


def _heading(cell: str) -> Role | None:
    return None if fold(cell) in ALSO_NAMES and "é" not in cell else role_of(cell)[0]


def _is_header(row: Row, below: Row) -> bool:
    """An ordinary one: different headings side by side, above something that is none."""
    cells = [cell for cell in filled(row)[:_SEARCHED] if could_be_name(cell) and not role_of(cell)[1]]
    roles = {role for cell in cells if (role := _heading(cell))}
    return len(roles) > 1 and bool(roles & NAMING) and not _heading(filled(below)[0])


def _values(row: Row) -> list[str]:
    return [cell for cell in map(tidy, row.cells[1:_SEARCHED]) if cell]


def _has_headings_down(rows: Sequence[Row]) -> bool:
    roles = [_heading(row.cells[0]) for row in rows]
    at = next((at for at, role in enumerate(roles) if role in NAMING and _holds_names(rows[at])), None)
    if at is None:
        return False
    addresses = [sum(map(bool, map(emails_in, _values(row)))) for row in rows]
    if any(count > 1 and role in _ADDRESSES for role, count in zip(roles, addresses, strict=True)):
        return True
    # One heading far down may only be a footnote, such as the organiser's address.
    beside = {*roles[max(0, at - 1) : at + 2]} - {None, roles[at]}
    if any(count and not role for role, count in zip(roles, addresses, strict=True)):
        return False
    return bool(beside - {Role.OTHER}) or (bool(beside) and sum(map(bool, roles)) * 2 >= len(rows))


def _holds_names(row: Row) -> bool:
    values = _values(row)
    names = [cell for cell in values if could_be_name(cell) and not _heading(cell)]
    return len(names) * 2 > len(values)


def _has_addresses_across(rows: Sequence[Row]) -> bool:
    """Without headings: one row of nothing but addresses, beside a row of names."""
    addressed = [row for row in rows if any("@" in cell for cell in row.cells)]
    if len(addressed) != 1 or not 1 < len(rows) <= 5:
        return False
    cells, others = filled(addressed[0]), [row for row in rows if row is not addressed[0]]
    has_headings = any(_heading(cell) for row in others for cell in filled(row)[:_SEARCHED])
    return len(cells) > 1 and all(map(as_email, cells)) and not has_headings and len(filled(others[0])) >= len(cells)


def _may_be_names(row: Row) -> bool:
    values = _values(row)
    are_names = all(" " in cell and cell.istitle() and not (_heading(cell) or is_title(cell)) for cell in values)
    return _heading(row.cells[0]) in NAMING and len(values) > 1 and are_names


def _turned_bands(rows: Sequence[Row], margin: int) -> list[Row]:
    """The headings may come again further down, with more players."""
    opening = next(row.cells[0] for row in rows if _heading(row.cells[0]))
    starts = [at for at, row in enumerate(rows) if row.cells[0] == opening]
    if len(starts) == 1:
        return _turned(rows, margin)
    headings = list(dict.fromkeys(row.cells[0] for row in rows if _heading(row.cells[0])))[:_SEARCHED]
    turned = [Row(rows[0].line, tuple(headings))]
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        band = {row.cells[0]: row.cells[1:] for row in rows[start:end]}
        players = zip_longest(*(band.get(heading, ()) for heading in headings), fillvalue="")
        turned += [Row(len(turned) + at, cells) for at, cells in enumerate(players, 1)]
    return turned


def _turned(rows: Sequence[Row], margin: int) -> list[Row]:
    # Further down, only rows with a known heading are worth their cells.
    kept = [row for at, row in enumerate(rows) if at < _SEARCHED or _heading(row.cells[0])][: 2 * _SEARCHED]
    columns = zip_longest(*(row.cells for row in kept), fillvalue="")
    return [Row(number, cells) for number, cells in enumerate(columns, margin + 1)]
