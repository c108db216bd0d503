"""From rows to players. Every row that gives none gets a note."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from engine.errors import InputError
from engine.files.opening import too_large, unpack
from engine.files.tables import Row
from engine.folding import fold
from engine.roster import wording
from engine.roster.asides import left_out, without_remarks, without_titles
from engine.roster.cells import (
    as_email,
    could_be_name,
    emails_in,
    looks_garbled,
    people_in,
    says_withdrawn,
    tidy,
    without_phone,
)
from engine.roster.columns import Layout, cell_of, filled, guess_layout, layouts_under, quoted
from engine.roster.headings import Header, find_header
from engine.roster.marks import is_free_place, join_address_lines, without_marks
from engine.roster.roster import Listed, Note, Roster
from engine.roster.splitting import rows_of

MAX_BYTES = 8 * 2**20
MAX_PLAYERS = 20_000
MAX_NAME_LENGTH = 100

_WIDEST = 100
_NOBODYS_NAME = frozenset({"name", "nom", "prénom", "email", "e-mail", "club", "notes", "remarks", "remarques"})


def read_roster(source: bytes | str) -> Roster:
    """CSV, xlsx or pasted text. Raises `InputError` when no player can be read."""
    if len(source) > MAX_BYTES:
        raise too_large(MAX_BYTES)
    notes: list[Note] = []
    raw = rows_of(unpack(source.encode(errors="replace") if isinstance(source, str) else source, MAX_BYTES), notes)
    tidied = (Row(row.line, tuple(map(tidy, row.cells))) for row in raw)
    rows = [row for row in tidied if any(char.isalnum() for cell in row.cells for char in cell)]
    rows = join_address_lines([row for row in rows if not is_free_place(row)])
    if not rows:
        raise InputError(wording.EMPTY)
    rows, layouts = _body(rows, notes)
    _refuse_swallowed_rows(raw, layouts)
    players = _distinct((player for row in rows for player in _players(row, layouts, notes)), notes)
    if len(players) > MAX_PLAYERS:
        raise InputError(wording.TOO_MANY.format(limit=MAX_PLAYERS))
    if not players:
        raise InputError(wording.NO_PLAYERS.format(cause=notes[-1].message if notes else wording.ONLY_HEADER))
    notes += _doubts(players)
    return Roster(tuple(players), tuple(sorted(notes, key=lambda note: note.line)))


def _body(rows: list[Row], notes: list[Note]) -> tuple[list[Row], list[Layout]]:
    """The rows that are players, and how to read them."""
    header = find_header(rows)
    if header:
        headings, above, rows = rows[header.at], rows[: header.at], rows[header.at + 1 :]
        notes.extend(left_out(row) for row in above)
        rows = list(_under_one_header(rows, headings))
    rows = without_remarks(rows, notes)
    if not rows:
        raise InputError(wording.NO_PLAYERS.format(cause=wording.ONLY_HEADER))
    if header and not _is_only_a_title(headings):
        return [_mended(row, headings, header) for row in rows], layouts_under(header, rows, notes)
    rows = without_marks(rows if header else without_titles(rows, notes))
    return rows, [guess_layout(rows, notes)]


def _under_one_header(rows: Sequence[Row], headings: Row) -> Iterator[Row]:
    """Lists pasted one under another repeat the header, maybe in another case or order."""
    wanted = [cell.lower() for cell in headings.cells[:_WIDEST]]
    known, order = set(wanted) - {""}, None
    for row in rows:
        cells = [cell.lower() for cell in row.cells[:_WIDEST]]
        if set(cells) - {""} == known or (len(known.intersection(cells)) > 1 and find_header([row])):
            is_alike = all(cell == heading for cell, heading in zip(cells, wanted, strict=False) if heading)
            order = None if is_alike else [cells.index(one) if one and one in cells else _WIDEST for one in wanted]
        elif order is None:
            yield row
        else:
            moved = tuple(row.cells[at] if at < len(cells) else "" for at in order)
            yield Row(row.line, moved) if any(moved) else row


def _doubts(players: Sequence[Listed]) -> Iterator[Note]:
    if garbled := next((player for player in players if looks_garbled(player.name)), None):
        yield Note(garbled.line, wording.GARBLED.format(name=garbled.name))
    for player in players:
        if player.name.lower() in _NOBODYS_NAME or (player.name[0], player.name[-1]) == ("(", ")"):
            yield Note(player.line, wording.MAYBE_A_TITLE.format(words=player.name))


def _is_only_a_title(headings: Row) -> bool:
    """“Players”, above one column or above several that have no heading."""
    return len(filled(headings)) == 1 and not any(headings.cells[1:])


def _mended(row: Row, headings: Row, header: Header) -> Row:
    """`Martin, Zoé,z@x.fr` under `Name,Email`: the comma was the name's."""
    cells = row.cells
    if len(headings.cells) == header.weight == 2 and len(cells) == 3 and "@" in cells[2] and "@" not in cells[1]:
        return Row(row.line, (", ".join(filter(None, cells[:2])), cells[2]))
    return row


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
        for typed, own_email in people:
            name = without_phone(typed)
            if not any(char.isalnum() for char in name):
                notes.append(Note(row.line, wording.NO_NAME.format(words=quoted(row))))
            elif len(name) > MAX_NAME_LENGTH:
                notes.append(Note(row.line, wording.LONG_NAME.format(words=quoted(row), limit=MAX_NAME_LENGTH)))
            else:
                email = own_email if len(people) > 1 else next(iter(emails_in(address)), own_email)
                if address and not email and address != written:
                    notes.append(Note(row.line, wording.BAD_EMAIL.format(words=address[:60], name=name)))
                if status := next(filter(says_withdrawn, row.cells), None):
                    notes.append(Note(row.line, wording.WITHDRAWN.format(name=name, words=status)))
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
