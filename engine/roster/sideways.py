"""A sheet with one player a column, and its headings down the first one, is turned upright."""

from collections.abc import Sequence
from itertools import zip_longest

from engine.errors import InputError
from engine.files.tables import Row
from engine.folding import fold
from engine.roster import wording
from engine.roster.asides import is_title, left_out
from engine.roster.cells import as_email, could_be_name, emails_in, tidy
from engine.roster.columns import cell_of, filled
from engine.roster.headings import ALSO_NAMES, NAMING, Role, role_of
from engine.roster.roster import Note

_SEARCHED = 40
_MOST_CELLS = 600_000
_MOST_COLUMNS = 20_000
_ADDRESSES = (Role.EMAIL, Role.SOME_EMAIL)


def upright(rows: list[Row], notes: list[Note]) -> list[Row]:
    return _upright(_with_labels_apart(rows), notes) or rows


def _with_labels_apart(rows: list[Row]) -> list[Row]:
    """A form's answers, as in `Nom : Martin` above `Prénom : Zoé`."""
    parts = [row.cells[0].partition(":") for row in rows[:_SEARCHED]]
    if sum(bool(rest.strip() and _heading(label)) for label, _, rest in parts) * 2 <= len(parts):
        return rows
    return [Row(row.line, (*map(str.strip, row.cells[0].split(":", 1)), *row.cells[1:])) for row in rows]


def _margin(rows: Sequence[Row]) -> int:
    """The column of headings may come after empty ones, or after one that groups them."""
    first = min(next(at for at, cell in enumerate(row.cells) if cell) for row in rows)
    return max(range(first, first + 3), key=lambda at: len({_heading(cell_of(row, [at])) for row in rows} - {None}))


def _upright(rows: list[Row], notes: list[Note]) -> list[Row] | None:
    wide = [row for row in rows[:_SEARCHED] if len(filled(row)) > 1]
    if not wide or any(map(_is_header, wide, wide[1:])):
        return None
    margin = _margin(wide)
    start = rows.index(wide[0])
    titles, body = rows[:start], [Row(row.line, row.cells[margin:] or ("",)) for row in rows[start:]]
    has_headings = _has_headings_down(body[:_SEARCHED])
    if not (has_headings or _has_addresses_across(body)):
        has_labels = all(" " not in row.cells[0] for row in body) and len(body) < len(body[0].cells)
        if _may_be_names(body[0]) and (has_labels or _row_of_addresses(body[:_SEARCHED], body[0])):
            notes.append(Note(body[0].line, wording.MAYBE_SIDEWAYS))
        return None
    notes += [Note(0, wording.SIDEWAYS), *(Note(0, left_out(row).text) for row in titles)]
    return _turned_bands(body, margin, notes) if has_headings else _turned(body, margin)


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
    addresses = list(map(_count_addresses, rows))
    if any(count > 1 and role in _ADDRESSES for role, count in zip(roles, addresses, strict=True)):
        return True
    # Under a heading that we do not know. One that looks like somebody's name only earns a doubt.
    if (across := _row_of_addresses(rows, rows[at])) and not _is_a_full_name(across.cells[0]):
        return True
    # One heading far down may only be a footnote, such as the organiser's address.
    beside = {*roles[max(0, at - 1) : at + 2]} - {None, roles[at]}
    if any(count and not role for role, count in zip(roles, addresses, strict=True)):
        return False
    return bool(beside - {Role.OTHER}) or (
        bool(beside) and sum(map(bool, roles)) * 2 + (len(_values(rows[at])) > 2) > len(rows)
    )


def _row_of_addresses(rows: Sequence[Row], names: Row) -> Row | None:
    """The only row that has any, if it has one for most of `names`."""
    addressed = [(row, count) for row in rows if (count := _count_addresses(row))]
    if len(addressed) != 1:
        return None
    row, count = addressed[0]
    return row if row is not names and count * 2 > max(2, len(_values(names))) else None


def _count_addresses(row: Row) -> int:
    return sum(map(bool, map(emails_in, _values(row))))


def _is_a_full_name(cell: str) -> bool:
    return " " in cell and cell.istitle()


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
    are_names = all(_is_a_full_name(cell) and not (_heading(cell) or is_title(cell)) for cell in values)
    return _heading(row.cells[0]) in NAMING and len(values) > 1 and are_names


def _turned_bands(rows: Sequence[Row], margin: int, notes: list[Note]) -> list[Row]:
    """The headings may come again further down, with more players."""
    is_known = {label: bool(_heading(label)) for label in {row.cells[0] for row in rows}}
    known = [row for row in rows if is_known[row.cells[0]]]
    strays = (row for row in rows[1:] if not is_known[row.cells[0]] and not (row.cells[0] and any(row.cells[1:])))
    notes.extend(Note(0, left_out(row).text) for row in strays if any(row.cells))
    headings = list(dict.fromkeys(fold(row.cells[0]) for row in known))
    if len(headings) == len(known):
        return _turned(rows, margin)
    bands: list[dict[str, tuple[str, ...]]] = [{}]
    for row in known:
        if (heading := fold(row.cells[0])) in bands[-1]:
            bands.append({})
        bands[-1][heading] = row.cells[1:]
    _check_size(sum(max(map(len, band.values())) for band in bands), len(headings))
    players = (cells for band in bands for cells in zip_longest(*(band.get(one, ()) for one in headings), fillvalue=""))
    return [Row(number, cells) for number, cells in enumerate([tuple(headings), *players], 1)]


def _check_size(players: int, fields: int) -> None:
    if players > _MOST_COLUMNS:
        raise InputError(wording.TOO_MANY.format(limit=_MOST_COLUMNS))
    if players * fields > _MOST_CELLS:
        raise InputError(wording.TOO_MANY_CELLS.format(limit=_MOST_CELLS))


def _turned(rows: Sequence[Row], margin: int) -> list[Row]:
    # Further down, only rows with a known heading are worth their cells.
    kept = [row for at, row in enumerate(rows) if at < _SEARCHED or _heading(row.cells[0])]
    _check_size(max(len(row.cells) for row in kept) - 1, len(kept))
    columns = zip_longest(*(row.cells for row in kept), fillvalue="")
    return [Row(number, cells) for number, cells in enumerate(columns, margin + 1)]
