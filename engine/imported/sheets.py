"""Standings from rows of cells. A row that may be a player's is read or refused, never skipped."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from statistics import median

from engine.errors import InputError
from engine.files.tables import Row, tidy
from engine.folding import fold
from engine.imported.cells import (
    NUMBERING,
    Role,
    parse_points,
    parse_rank,
    parse_record,
    role_of,
    with_initials_spelt_out,
    with_words_apart,
)
from engine.imported.standings import Placed, refusal
from engine.roster import NAMING, TOTAL, Column, Note, read_columns, read_heading
from engine.text import Text

HEADER_WITHIN = 60
MAX_COLUMNS = 500
_RULE = re.compile(r"[-=_+:|*─═ ]*")
_NUMBER = re.compile(r"[-+#]?[\d .,%/-]*")
_DISQUALIFIED = re.compile(r"ds?q|disqualifi\w+")
_OF_RECORD: tuple[Role, ...] = ("record", "wins", "losses", "draws")
_SAME_AS_ABOVE = ("", "=", '"', "ex aequo", "ex-aequo", "tie", "tied")
_SUMMARY = re.compile(
    r"(average|avg|mean|moyenne|sum|total)( ?:| (points?|pts|score|du|des?|of|par|per)\b.*)?"
    r"|(nb\.? (de )?)?(joueurs|players|participants) ?:?"
)
_STATISTICS: dict[str, Callable[[list[Decimal]], Decimal]] = {
    **dict.fromkeys(("max", "maxi", "maximum"), max),
    **dict.fromkeys(("min", "mini", "minimum"), min),
    **dict.fromkeys(("median", "mediane"), median),
}
_STATISTICS_WITHIN = 6
_DRAWS_SECOND = re.compile(r"\b(w\W*[dt]\W*l|v\W*n\W*d)\b", re.IGNORECASE)
_PLAYED = ("mp", "pl")
"""Matches played, in some tables. In others they are match points and place."""
_OF_EVENT = ("event", "tournament", "tournoi", "evenement")
_OF_PAIRINGS = ("table", "opponent", "adversaire")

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
_PAIRINGS = Text(
    "“{heading}” heads a column and “Rank” does not, so these look like pairings. Give the final standings.",
    "Une colonne s’intitule « {heading} » et aucune « Rang » : ce sont sans doute des appariements. Donnez le "
    "classement final.",
)
_BAD_RANK = Text("“{value}” is not a rank, for {name}.", "« {value} » n’est pas un rang, pour {name}.")
_NO_RANK = Text("{name} has no rank.", "{name} n’a pas de rang.")
_BAD_POINTS = Text(
    "“{value}” is not a number of points, for {name}.", "« {value} » n’est pas un nombre de points, pour {name}."
)
_LACKS_POINTS = Text(
    "{name} has no points. Write 0 for none.", "{name} n’a pas de points. Écrivez 0 s’il n’en a aucun."
)
_BAD_RECORD = Text(
    "“{value}” cannot be read as wins, losses and draws, so {name} keeps only a rank and points.",
    "« {value} » ne se lit pas en victoires, défaites et nuls : {name} ne garde que son rang et ses points.",
)
_NO_NAME = Text("“{words}” has no name in the names’ column.", "« {words} » n’a pas de nom dans la colonne des noms.")
_TOO_WIDE = Text(
    "This row has more cells than the header. Put quotation marks around a name or a number that holds a comma.",
    "Cette ligne a plus de cellules que l’en-tête. Mettez entre guillemets un nom ou un nombre qui a une virgule.",
)
_NOT_A_PLAYER = Text(
    "“{words}” was left out: it is no player’s row.", "« {words} » est ignoré : ce n’est pas la ligne d’un joueur."
)
_MAYBE_STATISTIC = Text(
    "“{name}” is read as a player, but may sum up the points above. If so, remove this row and import again.",
    "« {name} » est lu comme un joueur, mais résume peut-être les points qui précèdent. Dans ce cas, supprimez cette "
    "ligne et réimportez le classement.",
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
    _refuse_second_event(header, [row for row in body if not layout.is_remark(row)])
    placed: list[Placed] = []
    for row in body:
        if layout.is_remark(row):
            notes.append(Note(row.line, _NOT_A_PLAYER.format(words=_words(row))))
            continue
        if is_comma_separated and layout.is_shifted(row, len(header.cells)):
            raise refusal(row.line, _TOO_WIDE)
        try:
            placed += layout.read(row, placed[-1] if placed else None, len(body), notes)
        except InputError as error:
            raise refusal(row.line, error.text) from None
    if _ends_with_total(placed):
        total = placed.pop()
        notes.append(Note(total.line, _NOT_A_PLAYER.format(words=total.player)))
    notes += [Note(row.line, _MAYBE_STATISTIC.format(name=row.player)) for row in _closing_statistics(placed)]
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


def _ends_with_total(placed: Sequence[Placed]) -> bool:
    """Whether the ranks' numbering ran on into a last row that adds the others up."""
    if len(placed) < 3 or not _is_total(placed[-1].player):
        return False
    return placed[-1].points == sum(row.points or 0 for row in placed[:-1])


def _closing_statistics(placed: Sequence[Placed]) -> Iterator[Placed]:
    """Find the last rows that name a statistic of the points above, and equal it. “Max” may still be a player."""
    for at in range(max(len(placed) - _STATISTICS_WITHIN, 2), len(placed)):
        statistic = _STATISTICS.get(fold(placed[at].player).rstrip(" .:"))
        if statistic and placed[at].points == statistic([row.points or Decimal(0) for row in placed[:at]]):
            yield placed[at]


def _is_total(words: str) -> bool:
    return bool(TOTAL.match(fold(words)) or _SUMMARY.fullmatch(fold(words)))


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
            # Only ranks tell a second page from a second event.
            if list(map(fold, filled)) != headings or _first_column(header, "rank") is None:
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
    has_draws_second: bool
    """The record reads wins, draws, losses."""
    outcomes: list[int | None]
    """Wins, losses and draws, where each has its column."""
    names: dict[int, list[tuple[int, Column]]]
    """For each member of a team, or for the one player, the columns that name them."""
    status: int | None
    narrowest: int
    """The fewest cells in a player's row."""

    @classmethod
    def of(cls, header: Row, rows: Sequence[Row]) -> "_Layout":
        widest = max(len(list(filter(None, row.cells))) for row in rows)
        full = [row for row in rows[:200] if len(list(filter(None, row.cells))) >= min(widest, 2)] or rows[:200]
        header = Row(header.line, with_initials_spelt_out(header.cells))
        record, *outcomes = (_first_column(header, role) for role in _OF_RECORD)
        header = _without_matches_played(header, full, outcomes)
        names = _name_columns(header, full)
        if (points := _column(header, full, "points")) is None:
            raise InputError(_NO_POINTS)
        rank = _column(header, full, "rank")
        is_numbering = rank is None or role_of(header.cells[rank])[1] == NUMBERING
        if is_numbering and (heading := next((cell for cell in header.cells if fold(cell) in _OF_PAIRINGS), "")):
            raise InputError(_PAIRINGS.format(heading=heading))
        if rank is None:
            rank = _unheaded_ranks(header, full)
        status = next((at for at, cell in enumerate(header.cells) if read_heading(cell).role == "status"), None)
        has_draws_second = _has_draws_second(header, full, record, points)
        narrowest = min(len(row.cells) for row in full)
        return cls(rank, is_numbering, points, record, has_draws_second, outcomes, names, status, narrowest)

    def is_remark(self, row: Row) -> bool:
        """Whether a row is a title, a total, a footer or the opponent that stands for a bye."""
        first, *others = filter(None, row.cells)
        if [fold(name) for name in self._players(row)] == ["bye"]:
            return True
        is_total = _is_total(first)
        if parse_rank(_cell(row, self.rank)):
            # A row of sums may add the ranks up too.
            return is_total and not any(self._players(row))
        if is_total:
            return True
        if others:
            is_sum = not _cell(row, self.rank) and all(map(_NUMBER.fullmatch, (first, *others)))
            has_number = any(char.isdigit() for char in _cell(row, self.points))
            return not any(self._players(row)) and (is_sum or not has_number)
        if re.match(r"\d+[.)]?[ ,;\t]", first):
            return False
        return not any(self._players(row)) or len(first.split()) > 4 or ":" in first

    def is_shifted(self, row: Row, width: int) -> bool:
        """Whether a comma cut a cell in two. The extra cell may be empty, if the points' decimals pushed it out."""
        has_decimals = self.points + 1 < width and _cell(row, self.points + 1) in ("5", "25", "50", "75")
        return any(row.cells[width:]) or (len(row.cells) > max(width, self.narrowest) and has_decimals)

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
        record = self._record(row)
        if record is None and (typed_record := self._typed_record(row)):
            notes.append(Note(row.line, _BAD_RECORD.format(value=typed_record[:40], name=name)))
        return [Placed(rank, player, points, record, row.line) for player in players]

    def _typed_record(self, row: Row) -> str:
        """Return the cells of wins, losses and draws, or nothing if they are all blank."""
        # A column of wins with no column of losses was never meant as a record.
        outcomes = [] if None in self.outcomes[:2] else self.outcomes
        cells = [_cell(row, at) for at in (self.record, *outcomes) if at is not None]
        return "" if all(map(_RULE.fullmatch, cells)) else " / ".join(cell or "?" for cell in cells)

    def _record(self, row: Row) -> tuple[int, int, int] | None:
        wins, losses, draws = (_count(row, at) for at in self.outcomes)
        in_columns = parse_record(f"{wins}-{losses}-{draws or 0}")
        return in_columns or parse_record(_cell(row, self.record), has_draws_second=self.has_draws_second)

    def _players(self, row: Row) -> Iterator[str]:
        for columns in self.names.values():
            cells = {column.role: cell for at, column in reversed(columns) if (cell := _cell(row, at))}
            first, last = cells.get("first", ""), cells.get("last", "")
            whole = cells.get("name") or f"{first} {last}".strip()
            yield whole or cells.get("nickname") or cells.get("team") or ""


def _without_matches_played(header: Row, rows: Sequence[Row], outcomes: Sequence[int | None]) -> Row:
    """Blank the heading “MP” or “Pl” where its column is the sum of wins, losses and draws."""
    played = [str(sum(int(cell) for at in outcomes if (cell := _count(row, at)[:3]).isdecimal())) for row in rows]
    cells = (
        "" if fold(heading) in _PLAYED and [_count(row, at) for row in rows] == played else heading
        for at, heading in enumerate(header.cells)
    )
    return Row(header.line, tuple(cells))


def _has_draws_second(header: Row, rows: Sequence[Row], record: int | None, points: int) -> bool:
    """Whether records read wins, draws, losses. French has both orders, so under “Bilan” the points tell which."""
    if fold(_cell(header, record)) != "bilan":
        return bool(_DRAWS_SECOND.search(_cell(header, record)))
    read = ((parse_record(_cell(row, record), has_draws_second=True), _count(row, points)) for row in rows)
    return all(str(3 * found[0] + found[2]) == earned for found, earned in read if found)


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


def _refuse_second_event(header: Row, rows: Sequence[Row]) -> None:
    for at in (at for at, heading in enumerate(header.cells) if fold(heading) in _OF_EVENT):
        named = [row for row in rows if _cell(row, at)]
        if other := next((row for row in named if _cell(row, at) != _cell(named[0], at)), None):
            raise refusal(other.line, _SECOND_TABLE)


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


def _count(row: Row, at: int | None) -> str:
    """Return a cell, as plain digits if it is a whole number in another spelling, such as 3.0."""
    with suppress(InputError):
        if (number := parse_points(_cell(row, at))) is not None and number == int(number):
            return str(int(number))
    return _cell(row, at)


def _words(row: Row) -> str:
    return " · ".join(filter(None, row.cells))[:60]
