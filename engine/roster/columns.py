"""Which cells of a row make a player: from the header, or from what the columns hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from engine.errors import InputError
from engine.files.tables import Row
from engine.folding import fold
from engine.roster import wording
from engine.roster.cells import could_be_name, emails_in, people_in
from engine.roster.headings import NAMING, Header, Role
from engine.roster.roster import Note

_SAMPLE = 200
_WIDEST = 100

Columns = Sequence[int]


@dataclass(frozen=True)
class Layout:
    """Where one player of a row stands. Of several columns, the first that is filled counts."""

    whole: Columns = ()
    first: Columns = ()
    last: Columns = ()
    fallback: Columns = ()
    email: Columns = ()
    club: Columns = ()
    team: Columns = ()

    def name_in(self, row: Row) -> str:
        first, last = cell_of(row, self.first), cell_of(row, self.last)
        return cell_of(row, self.whole) or f"{first} {last}".strip() or cell_of(row, self.fallback)

    def address_in(self, row: Row) -> str:
        """Without a column of addresses, the row's first."""
        cells = [cell_of(row, [at]) for at in self.email] or row.cells
        return next(filter(emails_in, cells), cell_of(row, self.email))


def cell_of(row: Row, columns: Columns) -> str:
    return next((row.cells[at] for at in columns if at < len(row.cells) and row.cells[at]), "")


def filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def quoted(row: Row) -> str:
    words = " · ".join(filled(row))
    return words if len(words) <= 60 else f"{words[:60]}…"


def layouts_under(header: Header, rows: Sequence[Row], notes: list[Note]) -> list[Layout]:
    shared = header.seats.get(0, {})
    seats = [roles for number, roles in sorted(header.seats.items()) if number and NAMING.intersection(roles)]
    club, team = shared.get(Role.CLUB, ()), shared.get(Role.TEAM, ())
    if seats:
        return [replace(_named(roles, rows), club=club, team=team) for roles in seats]
    if header.names_players:
        layout = _named(shared, rows)
    else:
        labelled = {column for columns in shared.values() for column in columns}
        layout = replace(guess_layout(rows, notes, labelled), email=_emails(shared))
    return [replace(layout, email=layout.email or _email_columns(rows), club=club, team=team)]


def guess_layout(rows: Sequence[Row], notes: list[Note], labelled: frozenset[int] | set[int] = frozenset()) -> Layout:
    """The names are in the first column that reads like names, with its neighbour if both hold single words."""
    email = _email_columns(rows)
    worded = [at for at in _columns(rows) if at not in labelled and _mostly(rows, at, could_be_name)]
    filled = [at for at in worded if len(_cells(rows, at)) * 2 > len(rows[:_SAMPLE])] or worded
    varied = [at for at in filled if _is_varied(rows, at)] or filled
    if not varied:
        raise InputError(wording.NO_NAME_COLUMN)
    # A column of references such as A-104 may come before the names.
    plain = [at for at in varied if not _mostly(rows, at, lambda cell: cell[-1].isdigit() and " " not in cell)]
    column = (plain or varied)[0]
    if column + 1 in plain and column not in email and _share(rows, column, _is_one_word) > 0.5:
        first, last = column, column + 1
        if _mostly(rows, first, str.isupper) and not _mostly(rows, last, str.isupper):
            first, last = last, first
        notes.append(Note(0, wording.GUESSED_PAIR.format(first=first + 1, last=last + 1)))
        return Layout(first=[first], last=[last], email=email)
    if len(worded) > 1:
        notes.append(Note(0, wording.GUESSED_COLUMN.format(column=column + 1)))
    return Layout(whole=[column], email=email)


def _named(roles: dict[Role, list[int]], rows: Sequence[Row]) -> Layout:
    first, last, name, whole = (roles.get(role, []) for role in (Role.FIRST, Role.LAST, Role.NAME, Role.FULL_NAME))
    fallback = [*roles.get(Role.PLAYER, ()), *roles.get(Role.NICKNAME, ())]
    # “Nombre” is a name in Spanish and a number in French, and a web shop's “Name” is its order's: #1001.
    worded = [at for at in name if not _mostly(rows, at, lambda cell: cell.removeprefix("#").isdecimal())]
    name = worded if worded or fallback else name
    if first and last:
        fallback = [*name, *fallback]
    elif (first or last) and name and not _holds(rows, name, first or last):
        # “Nom” beside “Prénom” is the last name, “Name” beside “Surname” the first.
        first, last = first or name, last or name
    elif first or last:
        whole = [*whole, *name, *(at for at in roles.get(Role.PLAYER, ()) if _holds(rows, [at], first or last))]
    else:
        whole = [*whole, *name]
    return Layout(whole, first, last, fallback, _emails(roles))


def _emails(roles: dict[Role, list[int]]) -> Columns:
    return roles.get(Role.EMAIL, roles.get(Role.SOME_EMAIL, []))


def _holds(rows: Sequence[Row], whole: Columns, part: Columns) -> bool:
    pairs = [(fold(cell_of(row, whole)), fold(cell_of(row, part))) for row in rows[:_SAMPLE]]
    holding = [name != piece and f" {piece} " in f" {name} " for name, piece in pairs if name and piece]
    return sum(holding) * 2 > len(holding)


def _email_columns(rows: Sequence[Row]) -> list[int]:
    return [at for at in _columns(rows) if _mostly(rows, at, lambda cell: bool(emails_in(cell)), all_rows=True)]


def _columns(rows: Sequence[Row]) -> range:
    return range(min(_WIDEST, max((len(row.cells) for row in rows), default=0)))


def _cells(rows: Sequence[Row], column: int) -> list[str]:
    return [cell for row in rows[:_SAMPLE] if (cell := cell_of(row, [column]))]


def _share(rows: Sequence[Row], column: int, test: Callable[[str], bool]) -> float:
    cells = _cells(rows, column)
    return sum(map(test, cells)) / max(1, len(cells))


def _mostly(rows: Sequence[Row], column: int, test: Callable[[str], bool], *, all_rows: bool = False) -> bool:
    """With `all_rows`, a column that is empty for long still counts."""
    if all_rows:
        return _share([row for row in rows if cell_of(row, [column])], column, test) >= 0.5
    return _share(rows, column, test) > 0.5


def _is_varied(rows: Sequence[Row], column: int) -> bool:
    """Clubs and formats repeat; names hardly do."""
    cells = _cells(rows, column)
    return len(set(cells)) * 2 > len(cells) or len(set(cells)) > 15


def _is_one_word(cell: str) -> bool:
    return " " not in people_in(cell)[0][0]
