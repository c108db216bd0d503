"""From rows to players. Every row that gives none gets a note."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from engine.errors import InputError
from engine.files.opening import too_large, unpack
from engine.files.tables import Row
from engine.folding import fold
from engine.roster import wording
from engine.roster.cells import as_email, could_be_name, emails_in, is_title, is_total, people_in, tidy
from engine.roster.columns import Layout, cell_of, guess_layout, layouts_under
from engine.roster.headings import Header, find_header
from engine.roster.roster import Listed, Note, Roster
from engine.roster.splitting import rows_of

MAX_BYTES = 8 * 2**20
MAX_PLAYERS = 20_000
MAX_NAME_LENGTH = 100

_BULLET = re.compile(r"([-*–—] |[•·▪◦] ?)(\[[ xX]\] )?")
_NUMBER = re.compile(r"#?\d{1,5}( ?[.)/:–-] ?| )(?=\D)")
_MOST_TITLES = 6


def read_roster(source: bytes | str) -> Roster:
    """CSV, xlsx or pasted text. Raises `InputError` when no player can be read."""
    if len(source) > MAX_BYTES:
        raise too_large(MAX_BYTES)
    notes: list[Note] = []
    raw = rows_of(unpack(source.encode(errors="replace") if isinstance(source, str) else source, MAX_BYTES), notes)
    tidied = (Row(row.line, tuple(map(tidy, row.cells))) for row in raw)
    rows = [row for row in tidied if any(char.isalnum() for cell in row.cells for char in cell)]
    if not rows:
        raise InputError(wording.EMPTY)
    rows, layouts = _body(rows, notes)
    _refuse_swallowed_rows(raw, layouts)
    players = _distinct((player for row in rows for player in _players(row, layouts, notes)), notes)
    if len(players) > MAX_PLAYERS:
        raise InputError(wording.TOO_MANY.format(limit=MAX_PLAYERS))
    if not players:
        raise InputError(wording.NO_PLAYERS.format(cause=notes[-1].message if notes else wording.ONLY_HEADER))
    return Roster(tuple(players), tuple(sorted(notes, key=lambda note: note.line)))


def _body(rows: list[Row], notes: list[Note]) -> tuple[list[Row], list[Layout]]:
    """The rows that are players, and how to read them."""
    header = find_header(rows)
    if header:
        headings, above, rows = rows[header.at], rows[: header.at], rows[header.at + 1 :]
        notes.extend(_left_out(row) for row in above)
        rows = [row for row in rows if _filled(row) != _filled(headings)]
    rows = _without_totals(rows, notes)
    if not rows:
        raise InputError(wording.NO_PLAYERS.format(cause=wording.ONLY_HEADER))
    if header and not _is_only_a_title(header, headings):
        return [_mended(row, headings, header) for row in rows], layouts_under(header, rows, notes)
    rows = _unnumbered(rows if header else _without_titles(rows, notes))
    return rows, [guess_layout(rows, notes)]


def _is_only_a_title(header: Header, headings: Row) -> bool:
    """“Players”, above one column or above several that have no heading."""
    return header.names_players and len(_filled(headings)) == 1 and not any(headings.cells[1:])


def _mended(row: Row, headings: Row, header: Header) -> Row:
    """`Martin, Zoé,z@x.fr` under `Name,Email`: the comma was the name's."""
    cells = row.cells
    if len(headings.cells) == header.weight == 2 and len(cells) == 3 and "@" in cells[2] and "@" not in cells[1]:
        return Row(row.line, (", ".join(filter(None, cells[:2])), cells[2]))
    return row


def _without_totals(rows: list[Row], notes: list[Note]) -> list[Row]:
    kept = []
    for row in rows:
        cells = _filled(row)
        if is_total(cells[0]) and (cells[0].startswith(("#", "//")) or not any(map(emails_in, cells))):
            notes.append(_left_out(row))
        else:
            kept.append(row)
    return kept


def _without_titles(rows: list[Row], notes: list[Note]) -> list[Row]:
    """Without a header, a title shows by its words, or by standing apart above rows that all have addresses."""
    count = 0
    for at, row in enumerate(rows[: min(_MOST_TITLES, len(rows) - 1)]):
        cells, below = _filled(row), rows[at + 1 :]
        if any(map(emails_in, cells)):
            break
        is_odd = len(cells) == 1 or len(cells) != len(_filled(below[-1]))
        is_apart = below[0].line > row.line + 1 and len(below) > 1 and below[1].line == below[0].line + 1
        stands_out = len(cells) == 1 and is_apart and all(len(_filled(other)) > 1 for other in below)
        if count == at and ((is_odd and is_title(cells[0])) or stands_out or _heads_addresses(row, below)):
            count += 1
    notes.extend(_left_out(row) for row in rows[:count])
    return rows[count:]


def _heads_addresses(row: Row, below: Sequence[Row]) -> bool:
    """A header in unknown words still has one above the column of addresses."""
    return any(
        cell and "@" not in cell and all(emails_in(cell_of(other, [at])) for other in below[:2])
        for at, cell in enumerate(row.cells[1:], 1)
    ) or (len(_filled(row)) > 1 and "@" not in row.cells[0] and all(as_email(other.cells[0]) for other in below[:2]))


def _unnumbered(rows: list[Row]) -> list[Row]:
    """A list pasted from a message has bullets or numbers. One “50 Cent” among names keeps his."""
    for mark in (_BULLET, _NUMBER):
        if sum(bool(mark.match(row.cells[0])) for row in rows) * 2 > max(len(rows), mark is _NUMBER):
            rows = [Row(row.line, (_without(mark, row.cells[0]), *row.cells[1:])) for row in rows]
    return rows


def _without(mark: re.Pattern[str], cell: str) -> str:
    found = mark.match(cell)
    return cell[found.end() :].strip() if found else cell


def _refuse_swallowed_rows(rows: Sequence[Row], layouts: Sequence[Layout]) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    for row in rows:
        for layout in layouts:
            name = layout.name_in(row)
            if "\n" in name and ("@" in name or name.count("\n") > 2 or any(mark in name for mark in ";\t")):
                raise InputError(wording.OPEN_QUOTE.format(line=row.line))


def _players(row: Row, layouts: Sequence[Layout], notes: list[Note]) -> Iterator[Listed]:
    for layout in layouts:
        written = layout.name_in(row)
        address = layout.address_in(row) if layout.email or len(layouts) == 1 else ""
        if as_email(written) and could_be_name(address) and "@" not in address:
            written, address = address, written
        if not written and not address and len(layouts) > 1:
            continue
        people = people_in(written or (address if "@" in address else ""))
        for name, own_email in people:
            if not any(char.isalnum() for char in name):
                notes.append(Note(row.line, wording.NO_NAME.format(words=_quoted(row))))
            elif len(name) > MAX_NAME_LENGTH:
                notes.append(Note(row.line, wording.LONG_NAME.format(words=_quoted(row), limit=MAX_NAME_LENGTH)))
            else:
                email = own_email if len(people) > 1 else next(iter(emails_in(address)), own_email)
                if address and not email and address != written:
                    notes.append(Note(row.line, wording.BAD_EMAIL.format(words=address[:60], name=name)))
                yield Listed(row.line, name, email, cell_of(row, layout.club), cell_of(row, layout.team))


def _distinct(players: Iterable[Listed], notes: list[Note]) -> list[Listed]:
    """The same name and address is one person. The same name alone may be two, so both stay."""
    kept: dict[object, Listed] = {}
    by_name: dict[str, Listed] = {}
    by_email: dict[str, Listed] = {}
    for player in players:
        name = fold(player.name)
        if twin := kept.get((name, player.email)):
            notes.append(Note(player.line, wording.DUPLICATE.format(name=player.name, first=twin.line)))
            kept[name, player.email] = replace(twin, club=twin.club or player.club, team=twin.team or player.team)
            continue
        if namesake := by_name.get(name):
            notes.append(Note(player.line, wording.NAMESAKE.format(name=player.name, first=namesake.line)))
        elif player.email and (relative := by_email.get(player.email)):
            notes.append(Note(player.line, wording.SHARED_EMAIL.format(name=player.name, first=relative.line)))
        kept[(name, player.email) if player.email else len(kept)] = player
        by_name.setdefault(name, player)
        by_email.setdefault(player.email, player)
    return list(kept.values())


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _quoted(row: Row) -> str:
    words = " · ".join(_filled(row))
    return words if len(words) <= 60 else f"{words[:60]}…"


def _left_out(row: Row) -> Note:
    return Note(row.line, wording.NOT_A_PLAYER.format(words=_quoted(row)))
