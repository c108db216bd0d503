"""Tells what kind of file holds the standings, and hands it to its reader."""

import re
from collections.abc import Sequence
from contextlib import suppress

from engine.errors import InputError
from engine.files.decoding import decode
from engine.files.opening import refuse_documents, unpack
from engine.files.public_file import parse_json
from engine.files.tables import SEPARATORS, Row, split_rows, split_whole, table_text, tidy
from engine.files.workbooks import is_workbook, read_sheets
from engine.folding import fold
from engine.imported.cells import RANK, parse_rank
from engine.imported.platforms import read_document
from engine.imported.printed import printed_rows
from engine.imported.sheets import find_header, follows_points, read_sheet
from engine.imported.standings import TOO_MANY, ImportedStandings, Source, checked, refusal
from engine.roster import MAX_BYTES, MAX_PLAYERS, Note
from engine.text import Text

_MAX_ROWS = MAX_PLAYERS + 1000
_MOST_LINES = 2 * _MAX_ROWS
_FILLED_LINE = re.compile(r"\n[^\n]")
_HEAD = 2**16
_JSON = re.compile(r'\s*(```\w*\s*)?(\{\s*["}]|\[\s*[\[{"\]])')
_EVENTLINK_TITLE = re.compile(r"(?:Event|Événement) ?: (.{1,200}?) \(\d+\)")
_FINAL = re.compile("standing|classement|ranking|final")
_LISTED = re.compile(
    rf"(?P<rank>{RANK.pattern}|[🥇🥈🥉]) *[-–—:]? +(?P<name>\S.*?) *(?:[-–—:,(] *| )(?<!\d[,-])"
    r"(?P<points>\d+(?:[.,]\d+)?) *(?:pts?|points?)?\)?",
    re.IGNORECASE,
)
_UNRANKED = re.compile(r"(?:= *|ex[ -][aæ]?e?quo *)?(?P<name>\S.*?)[ –—:,(-]+(?P<points>[\d.,]+) *(?:pts?|points?)\)?")
_PLAIN_HEADER = Row(0, ("Rank", "Name", "Points"))

_EMPTY = Text("The file is empty.", "Le fichier est vide.")
_NO_HEADER = Text(
    "No standings were found. Write one player a row, under the headings “Rank”, “Name” and “Points”.",
    "Aucun classement n’a été trouvé. Écrivez un joueur par ligne, sous les en-têtes « Rang », « Nom » et « Points ».",
)
_ASSUMED = Text(
    "There is no header, so the three columns were read as rank, name and points.",
    "Faute d’en-tête, les trois colonnes ont été lues comme rang, nom et points.",
)
_SEVERAL_SHEETS = Text(
    "Several sheets hold standings: {titles}. Keep only the one to import.",
    "Plusieurs feuilles contiennent un classement : {titles}. Ne gardez que celle à importer.",
)
_ONE_SHEET = Text("Only the sheet “{title}” was read.", "Seule la feuille « {title} » a été lue.")
_ABOVE_HEADER = Text(
    "This row looks like a player’s, but stands above the header. Put the header first.",
    "Cette ligne ressemble à celle d’un joueur, mais précède l’en-tête. Mettez l’en-tête en premier.",
)


def read_standings(source: bytes | str) -> ImportedStandings:
    """Read a file or a paste. Raises `InputError`, which names the cause, rather than guess."""
    data = unpack(source.encode(errors="replace") if isinstance(source, str) else source, MAX_BYTES)
    if is_workbook(data):
        return _read_workbook(data)
    refuse_documents(data)
    if not (text := decode(data)).strip():
        raise InputError(_EMPTY)
    if _JSON.match(text):
        return read_document(parse_json(data))
    return _read_text(table_text(text))


def _read_workbook(data: bytes) -> ImportedStandings:
    sheets = read_sheets(data, _MAX_ROWS, MAX_BYTES)
    if not sheets:
        raise InputError(_EMPTY)
    counts = {title: (find_header(rows) or (0, 0))[0] for title, rows in sheets.items()}
    titles = [title for title, count in counts.items() if count == max(counts.values())]
    if len(finals := [title for title in titles if _FINAL.search(fold(title))]) == 1:
        titles = finals
    if titles[1:] and counts[titles[0]]:
        raise InputError(_SEVERAL_SHEETS.format(titles=", ".join(titles)))
    rows = sheets[titles[0]]
    notes = [Note(0, _ONE_SHEET.format(title=titles[0]))] if len(sheets) > 1 else []
    if counts[titles[0]]:
        return _read_headed(rows, notes)
    # Text that was pasted into a sheet's first column.
    return _read_text("\n".join("\t".join(row.cells).strip("\t") for row in rows), notes)


def _read_text(text: str, earlier_notes: Sequence[Note] = ()) -> ImportedStandings:
    if len(_FILLED_LINE.findall(text)) > _MOST_LINES:
        raise InputError(TOO_MANY)
    notes, counts = list(earlier_notes), dict.fromkeys(SEPARATORS, 0)
    # The header tells the separator: decimal commas and titles would mislead a count.
    for separator in SEPARATORS:
        with suppress(InputError):
            counts[separator] = (find_header(split_rows(text[:_HEAD], separator)) or (0, 0))[0]
    separator = max(counts, key=counts.__getitem__)
    if counts[separator] < 3 and (rows := _printed(text, has_other_header=bool(counts[separator]))):
        placed = read_sheet(rows[0], rows[1:], notes)
    elif counts[separator]:
        cut = split_whole(text, separator, max_rows=_MAX_ROWS)
        return _read_headed(cut, notes, is_comma_separated=separator == ",")
    else:
        return _read_unheaded(text, notes)
    if "EventLink" not in text:
        return checked(placed, Source.SHEET, notes)
    title = _EVENTLINK_TITLE.search(text[:_HEAD])
    return checked(placed, Source.EVENTLINK, notes, tidy(title[1]) if title else "")


def _printed(text: str, *, has_other_header: bool) -> list[Row] | None:
    """A separator's header wins, unless spaces part more headings than it does."""
    if has_other_header:
        with suppress(InputError):
            rows = printed_rows(text)
            return rows if rows and (find_header(rows[:1]) or (0, 0))[0] == 3 else None
        return None
    return printed_rows(text)


def _read_headed(rows: list[Row], notes: list[Note], *, is_comma_separated: bool = False) -> ImportedStandings:
    _, index = find_header(rows) or (0, 0)
    header = rows[index]
    for row in rows[:index]:
        filled = list(filter(None, row.cells))
        if len(filled) > 2 and any(map(parse_rank, filled)) and len(filled) >= len(list(filter(None, header.cells))):
            raise refusal(row.line, _ABOVE_HEADER)
    placed = read_sheet(header, rows[index + 1 :], notes, is_comma_separated=is_comma_separated)
    is_melee = any(fold(cell).startswith("teamplayers1") for cell in header.cells)
    return checked(placed, Source.MELEE if is_melee else Source.SHEET, notes)


def _read_unheaded(text: str, notes: list[Note]) -> ImportedStandings:
    """Accept only lines such as “1. Ana – 9 pts”, or three cells, whose ranks start at 1 and follow the points."""
    rows = split_whole(text, max_rows=_MAX_ROWS)
    if sum(len(row.cells) >= 3 for row in rows) * 2 <= len(rows):
        lines = ((at, " ".join(line.split())) for at, line in enumerate(text.split("\n"), 1) if line.strip())
        rows = [Row(at, _listed(line)) for at, line in lines]
    start = next((at for at, row in enumerate(rows) if len(row.cells) >= 3 and parse_rank(row.cells[0])), None)
    if (
        start is None
        or any(any(row.cells[3:]) for row in rows)
        or any(row.cells[0][:1].isdigit() for row in rows[:start])
    ):
        raise InputError(_NO_HEADER)
    placed = read_sheet(_PLAIN_HEADER, list(map(_with_unranked, rows[start:])), notes)
    has_titles = not any(any(row.cells[1:]) for row in rows[:start])
    if not (has_titles and placed and follows_points(placed)) or min(row.rank for row in placed) != 1:
        raise InputError(_NO_HEADER)
    return checked(placed, Source.SHEET, [*notes, Note(0, _ASSUMED)])


def _listed(line: str) -> tuple[str, ...]:
    found = _LISTED.fullmatch(line) if len(line) < 200 else None
    if found is None or re.search(r"\d[-/]\d|\d \d+$", found["name"]):
        return (line,)
    return found["rank"], found["name"], found["points"]


def _with_unranked(row: Row) -> Row:
    """Among ranked lines, “Ana – 6 pts” is a player who tied, and no remark."""
    found = _UNRANKED.fullmatch(row.cells[0]) if len(row.cells) == 1 and len(row.cells[0]) < 200 else None
    return Row(row.line, ("", found["name"], found["points"])) if found and not row.cells[0][0].isdigit() else row
