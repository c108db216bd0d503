"""Standings from rows of cells. A row that may be a player's is read or refused, never skipped."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from engine.errors import InputError
from engine.files.tables import Row
from engine.folding import fold
from engine.imported.cells import NUMBERING, Role, parse_points, parse_rank, parse_record, role_of, with_words_apart
from engine.imported.standings import Placed, refusal
from engine.roster import NAMING, TOTAL, Column, Note, read_columns, read_heading, tidy
from engine.text import Text

HEADER_WITHIN = 60
MAX_COLUMNS = 500
_RULE = re.compile(r"[-=_+:|*─═ ]*")
_NUMBER = re.compile(r"[-+#]?[\d .,%/-]*")
_DISQUALIFIED = re.compile(r"ds?q|disqualifi\w+")
_OF_RECORD: tuple[Role, ...] = ("record", "wins", "losses", "draws")
_SAME_AS_ABOVE = ("", "=", '"', "ex aequo", "ex-aequo", "tie", "tied")
_SUMMARY = re.compile(r"(average|mean|moyenne|sum) ?:?")

_TWO_COLUMNS = Text(
    "Both “{one}” and “{other}” could hold the same thing, and they differ. Remove or rename one.",
    "« {one} » et « {other} » peuvent désigner la même chose, et diffèrent. Supprimez ou renommez l’une des colonnes.",
)
_NO_NAMES = Text(
    "No column holds the players’ names. Head it “Name”.",
    "Aucune colonne ne contient le nom des joueurs. Intitulez-la « Nom ».",
)
_NO_POINTS = Text(
    "No column holds the points. Head it “Points”.", "Aucune colonne ne contient les points. Intitulez-la « Points »."
)
_NOT_RANKS = Text(
    "“{heading}” does not follow the points, so it may not be the rank. Head the ranks’ column “Rank”.",
    "« {heading} » ne suit pas les points : ce n’est peut-être pas le rang. Intitulez la colonne des rangs « Rang ».",
)
_BY_POINTS = Text(
    "No column is headed “Rank”, so players are ranked by points, and equal points share a rank.",
    "Aucune colonne ne s’intitule « Rang » : les joueurs sont classés aux points, ex æquo à points égaux.",
)
_SECOND_TABLE = Text(
    "Other standings start here. Import one event at a time.",
    "Un autre classement commence ici. Importez un tournoi à la fois.",
)
_BAD_RANK = Text("“{value}” is not a rank, for {name}.", "« {value} » n’est pas un rang, pour {name}.")
_NO_RANK = Text("{name} has no rank.", "{name} n’a pas de rang.")
_BAD_POINTS = Text(
    "“{value}” is not a number of points, for {name}.", "« {value} » n’est pas un nombre de points, pour {name}."
)
_LACKS_POINTS = Text(
    "{name} has no points. Write 0 for none.", "{name} n’a pas de points. Écrivez 0 s’il n’en a aucun."
)
_NO_NAME = Text("“{words}” has no name in the names’ column.", "« {words} » n’a pas de nom dans la colonne des noms.")
_TOO_WIDE = Text(
    "This row has more cells than the header. Put quotation marks around a name or a number that holds a comma.",
    "Cette ligne a plus de cellules que l’en-tête. Mettez entre guillemets un nom ou un nombre qui a une virgule.",
)
_NOT_A_PLAYER = Text(
    "“{words}” was left out: it is no player’s row.", "« {words} » est ignoré : ce n’est pas la ligne d’un joueur."
)
_LEFT_OUT_DQ = Text("{name} was disqualified, and is left out.", "{name} est sous disqualification, et est ignoré.")
_DUPLICATE = Text(
    "This row repeats line {first}, and counts once.", "Cette ligne répète la ligne {first} et compte une fois."
)


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row names at least two of rank, name and points."""
    roles = {role_of(cell)[0] for cell in cells[:MAX_COLUMNS] if cell}
    return len(roles & {"rank", "name", "points"}) > 1


def find_header(rows: Sequence[Row]) -> tuple[int, int] | None:
    """Return how many of rank, name and points the best header names, and its index. A title may name two."""
    found = [
        (len({role_of(cell)[0] for cell in row.cells[:MAX_COLUMNS]} & {"rank", "name", "points"}), -index)
        for index, row in enumerate(rows[:HEADER_WITHIN])
    ]
    count, index = max(found, default=(0, 0))
    return (count, -index) if count > 1 else None


def read_sheet(
    header: Row, rows: Sequence[Row], notes: list[Note], *, is_comma_separated: bool = False
) -> list[Placed]:
    """Read the `rows` under a header. A comma inside a cell would shift the others, so a wider row is then refused."""
    header = Row(header.line, tuple(map(_plain, header.cells[:MAX_COLUMNS])))
    body = list(_body(header, rows, notes))
    if not body:
        return []
    layout = _Layout.of(header, body)
    placed: list[Placed] = []
    for row in body:
        if layout.is_remark(row):
            notes.append(Note(row.line, _NOT_A_PLAYER.format(words=_words(row))))
            continue
        if is_comma_separated and any(row.cells[len(header.cells) :]):
            raise refusal(row.line, _TOO_WIDE)
        try:
            placed += layout.read(row, placed[-1] if placed else None, len(body), notes)
        except InputError as error:
            raise refusal(row.line, error.text) from None
    if layout.rank is None:
        notes.append(Note(0, _BY_POINTS))
        return _ranked_by_points(placed)
    _refuse_second_table(placed)
    if layout.is_numbering and not follows_points(placed):
        raise InputError(_NOT_RANKS.format(heading=_cell(header, layout.rank) or "1, 2, 3"))
    return placed


def follows_points(placed: Sequence[Placed]) -> bool:
    ordered = sorted(placed, key=lambda row: row.rank)
    return all((above.points or 0) >= (below.points or 0) for above, below in pairwise(ordered))


def _body(header: Row, rows: Sequence[Row], notes: list[Note]) -> Iterator[Row]:
    """Drop ruled lines, the header where each page repeats it, and rows that are given twice."""
    headings = [fold(cell) for cell in header.cells if cell]
    first_lines: dict[tuple[str, ...], int] = {}
    for row in rows:
        cells = tuple(map(_plain, row.cells[:MAX_COLUMNS]))
        filled = [cell for cell in cells if cell]
        if all(map(_RULE.fullmatch, filled)):
            continue
        if len(filled) > 1 and not any(map(_NUMBER.fullmatch, filled)) and is_header(filled):
            if list(map(fold, filled)) != headings:
                raise refusal(row.line, _SECOND_TABLE)
        elif len(filled) > 1 and (first := first_lines.get(cells)) is not None:
            notes.append(Note(row.line, _DUPLICATE.format(first=first)))
        else:
            first_lines[cells] = row.line
            yield Row(row.line, cells)


@dataclass(frozen=True)
class _Layout:
    """Which column holds what, by index."""

    rank: int | None
    is_numbering: bool
    """The ranks' heading is doubtful or missing, so they must follow the points."""
    points: int
    record: int | None
    outcomes: list[int | None]
    """Wins, losses and draws, where each has its column."""
    names: dict[int, list[tuple[int, Column]]]
    """For each member of a team, or for the one player, the columns that name them."""
    status: int | None

    @classmethod
    def of(cls, header: Row, rows: Sequence[Row]) -> "_Layout":
        widest = max(len(list(filter(None, row.cells))) for row in rows)
        full = [row for row in rows[:200] if len(list(filter(None, row.cells))) >= min(widest, 2)] or rows[:200]
        names = _name_columns(header, full)
        if (points := _column(header, full, "points")) is None:
            raise InputError(_NO_POINTS)
        rank = _column(header, full, "rank")
        is_numbering = rank is None or role_of(header.cells[rank])[1] == NUMBERING
        if rank is None:
            rank = _unheaded_ranks(header, full)
        record, *outcomes = (_first_column(header, role) for role in _OF_RECORD)
        status = next((at for at, cell in enumerate(header.cells) if read_heading(cell).role == "status"), None)
        return cls(rank, is_numbering, points, record, outcomes, names, status)

    def is_remark(self, row: Row) -> bool:
        """Whether a row is a title, a total or a footer."""
        first, *others = filter(None, row.cells)
        is_total = bool(TOTAL.match(fold(first)) or _SUMMARY.fullmatch(fold(first)))
        if parse_rank(_cell(row, self.rank)):
            # A row of sums may add the ranks up too.
            return is_total and not any(self._players(row))
        if is_total:
            return True
        if others:
            is_sum = not _cell(row, self.rank) and all(map(_NUMBER.fullmatch, (first, *others)))
            has_number = any(char.isdigit() for char in _cell(row, self.points))
            return not any(self._players(row)) and (is_sum or not has_number)
        if re.match(r"\d+[ ,;\t]", first):
            return False
        return not any(self._players(row)) or len(first.split()) > 4 or ":" in first

    def read(self, row: Row, above: Placed | None, rows: int, notes: list[Note]) -> list[Placed]:
        """Each member of a team takes the team's rank and points."""
        players = [name for name in self._players(row) if name]
        if not players:
            raise InputError(_NO_NAME.format(words=_words(row)))
        name, typed_rank, typed_points = players[0][:60], _cell(row, self.rank), _cell(row, self.points)
        if any(_DISQUALIFIED.fullmatch(fold(cell)) for cell in (typed_rank, _cell(row, self.status))):
            notes.append(Note(row.line, _LEFT_OUT_DQ.format(name=name)))
            return []
        if (points := parse_points(typed_points)) is None:
            raise InputError(
                (_BAD_POINTS if typed_points else _LACKS_POINTS).format(value=typed_points[:40], name=name)
            )
        rank = 0 if self.rank is None else parse_rank(typed_rank, rows=rows)
        if rank is None and above and above.points == points and fold(typed_rank) in _SAME_AS_ABOVE:
            rank = above.rank
        if rank is None:
            raise InputError((_BAD_RANK if typed_rank else _NO_RANK).format(value=typed_rank[:40], name=name))
        wins, losses, draws = (_cell(row, at) for at in self.outcomes)
        record = parse_record(f"{wins}-{losses}-{draws or 0}") or parse_record(_cell(row, self.record))
        return [Placed(rank, player, points, record, row.line) for player in players]

    def _players(self, row: Row) -> Iterator[str]:
        for columns in self.names.values():
            cells = {column.role: cell for at, column in reversed(columns) if (cell := _cell(row, at))}
            first, last = cells.get("first", ""), cells.get("last", "")
            whole = cells.get("name") or f"{first} {last}".strip()
            yield whole or cells.get("nickname") or cells.get("team") or ""


def _name_columns(header: Row, rows: Sequence[Row]) -> dict[int, list[tuple[int, Column]]]:
    """Find the names as a roster's are found, but by their heading alone."""
    named, header = [], Row(header.line, tuple(map(with_words_apart, header.cells)))
    for at, column in enumerate(read_columns(header, rows)):
        heading = _cell(header, at)
        is_numbers = all(_NUMBER.fullmatch(_cell(row, at)) for row in rows)
        if role_of(heading)[0] == "name" and not is_numbers:
            # A displayed name gives way to the real one.
            is_alias = re.search("display|affich", fold(heading))
            own = column if column.role in NAMING and read_heading(heading).role != "team" else read_heading(heading)
            named.append((at, own._replace(role="nickname") if is_alias else own))
    if not named:
        raise InputError(_NO_NAMES)
    seats = sorted({column.seat for _, column in named if column.role in NAMING})
    if len(seats) < 2 or not seats[0] or len({column.label for _, column in named}) < len(named):
        _refuse_if_different(header, rows, [at for at, column in named if column.role == "name"])
        return {0: named}
    return {seat: [(at, column) for at, column in named if column.seat == seat] for seat in seats}


def _column(header: Row, rows: Sequence[Row], role: Role) -> int | None:
    """Return the column with the surest heading for `role`. An empty one gives way."""
    headed = {at: doubt for at, (own, doubt) in enumerate(map(role_of, header.cells)) if own == role}
    filled = {at: doubt for at, doubt in headed.items() if any(_cell(row, at) for row in rows)} or headed
    surest = [at for at, doubt in filled.items() if doubt == min(filled.values())]
    _refuse_if_different(header, rows, surest)
    return surest[0] if surest else None


def _first_column(header: Row, role: Role) -> int | None:
    headed = [(doubt, at) for at, (own, doubt) in enumerate(map(role_of, header.cells)) if own == role]
    return min(headed)[1] if headed else None


def _refuse_if_different(header: Row, rows: Sequence[Row], columns: Sequence[int]) -> None:
    for one, other in pairwise(columns):
        if any(_cell(row, one) != _cell(row, other) for row in rows):
            raise InputError(_TWO_COLUMNS.format(one=header.cells[one][:40], other=header.cells[other][:40]))


def _unheaded_ranks(header: Row, rows: Sequence[Row]) -> int | None:
    """The first filled column, if no known heading claims it and it counts from 1."""
    at = min(next(at for at, cell in enumerate(row.cells) if cell) for row in rows)
    ranks = [parse_rank(_cell(row, at)) for row in rows]
    is_ranks = 1 in ranks and 2 * ranks.count(None) < len(ranks)
    return at if is_ranks and not role_of(_cell(header, at))[0] else None


def _ranked_by_points(placed: Sequence[Placed]) -> list[Placed]:
    ranks: dict[Decimal | None, int] = {}
    ordered = sorted(placed, key=lambda row: -(row.points or 0))
    return [replace(row, rank=ranks.setdefault(row.points, at)) for at, row in enumerate(ordered, 1)]


def _refuse_second_table(placed: Sequence[Placed]) -> None:
    """Ranks that run 1, 2 twice are two pods, rounds or events. So is a first place shared by unequal points."""
    starts = [row for row, below in pairwise(placed) if (row.rank, below.rank) == (1, 2)]
    firsts = [row for row in placed if row.rank == 1]
    unequal = [row for row in firsts if row.points != firsts[0].points and any(each.rank == 2 for each in placed)]
    if second := starts[1:] or unequal:
        raise refusal(second[0].line, _SECOND_TABLE)


def _plain(cell: str) -> str:
    return tidy(cell[2:-2] if len(cell) > 4 and cell.startswith("**") and cell.endswith("**") else cell)


def _cell(row: Row, at: int | None) -> str:
    return row.cells[at] if at is not None and at < len(row.cells) else ""


def _words(row: Row) -> str:
    return " · ".join(filter(None, row.cells))[:60]
