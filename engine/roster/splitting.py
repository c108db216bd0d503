"""From a file to rows. A header chooses the separator, since a comma may just as well stand inside a name."""

import re
from collections.abc import Sequence

from engine.errors import InputError
from engine.files.decoding import decode
from engine.files.messages import without_envelope
from engine.files.tables import Row, find_separator, split_rows, split_whole
from engine.files.workbooks import is_workbook, read_sheets
from engine.roster import wording
from engine.roster.asides import is_title
from engine.roster.cells import emails_in, people_in
from engine.roster.headings import find_header
from engine.roster.mail import without_mail_around
from engine.roster.roster import Note
from engine.roster.sideways import upright

MAX_ROWS = 25_000
MAX_CELLS = 600_000

_SEPARATORS = "\t;,|"
_HEAD = 20_000
_DECLARED = re.compile(r'"?sep=.', re.IGNORECASE)
_AND = re.compile(" (?:and|et) ")
_ALIGNED = re.compile(" {2,}")
_DOCUMENTS = {
    "PDF": re.compile("%PDF-"),
    "RTF": re.compile(r"\{\\rtf"),
    "JSON": re.compile(r'\{\s*["}]|\[\s*[\[{"\]]'),
    "HTML/XML": re.compile(r"<(\?xml|!doctype|html|table)", re.IGNORECASE),
    "vCard": re.compile("BEGIN:VCARD"),
}


def rows_of(data: bytes, notes: list[Note]) -> list[Row]:
    rows = _sheet_rows(data, notes) if is_workbook(data) else _text_rows(decode(without_envelope(data)))
    return upright(_split_again(without_mail_around(rows, notes)), notes)


def _sheet_rows(data: bytes, notes: list[Note]) -> list[Row]:
    sheets = {
        title: [Row(line, tuple(cells)) for line, cells in enumerate(rows, 1) if any(cells)]
        for title, rows in read_sheets(data, MAX_ROWS).items()
    }
    if not sheets:
        return []
    title = max(sheets, key=lambda title: (min(2, _weight(sheets[title])), len(sheets[title]) > 1))
    if len(sheets) > 1:
        notes.append(Note(0, wording.OTHER_SHEETS.format(title=title)))
    return sheets[title]


def _text_rows(text: str) -> list[Row]:
    for kind, opening in _DOCUMENTS.items():
        if opening.match(text.lstrip()):
            raise InputError(wording.NOT_A_TABLE.format(kind=kind))
    if sum(map(text.count, _SEPARATORS)) > MAX_CELLS or text.count("@") > 4 * MAX_ROWS:
        raise InputError(wording.TOO_MANY_CELLS.format(limit=MAX_CELLS))
    if _DECLARED.match(text):
        return _split(text, None)
    head = text[:_HEAD]
    weights = {separator: _weight(split_rows(head, separator)) for separator in _SEPARATORS}
    likely = find_separator(head)
    best = max(_SEPARATORS, key=lambda separator: (weights[separator], separator == likely))
    if weights[best] > 1 or (weights[best] and _is_cut_by(head, best)):
        return _split(text, best)
    if (
        "\t" not in head
        and _ALIGNED.search(head)
        and _weight(upright(split_rows(_ALIGNED.sub("\t", head), "\t"), [])) > 1
    ):
        return _split(_ALIGNED.sub("\t", text), "\t")
    lines = [line for line in head.splitlines() if line.strip()]
    if "<" in head and all(_is_recipients(line) for line in lines if "@" in line):
        return [Row(at, (line.strip(),)) for at, line in enumerate(text.split("\n"), 1) if line.strip()]
    if likely == "," and not _commas_make_columns(lines, has_header=bool(weights[best])):
        likely = "\t"
    return _one_a_row(_split(text, likely))


def _split(text: str, separator: str | None) -> list[Row]:
    return split_whole(text, separator, max_rows=MAX_ROWS)


def _weight(rows: Sequence[Row]) -> int:
    header = find_header(rows)
    return header.weight if header else 0


def _is_cut_by(head: str, separator: str) -> bool:
    rows = split_rows(head, separator)
    header = find_header(rows)
    return header is not None and len(rows[header.at].cells) > 1


def _is_recipients(line: str) -> bool:
    """`Name <address>`, once or more, with no other column."""
    line = line.strip(" \t,;")
    return line.endswith(">") and "\t" not in line and all("@" in part for part in line.split(";"))


def _commas_make_columns(lines: Sequence[str], *, has_header: bool) -> bool:
    """Not in “Martin, Zoé”: a spreadsheet puts no space after its commas, and fills every row alike."""
    cut = [line for line in lines if "," in line and not is_title(line)]
    if any(emails_in(line) for line in cut) or (cut and all(line.endswith(",") for line in cut)):
        return True
    if has_header or len(cut) * 2 <= len(lines):
        return False
    return len(lines) == 1 or any(line.count(",") > 1 or ", " not in line for line in cut)


def _one_a_row(rows: list[Row]) -> list[Row]:
    """A lone line of names, as typed in a message: `Zoé Martin, Léo Petit, Ana Silva`."""
    if len(rows) != 1 or len(rows[0].cells) > MAX_ROWS:
        return rows
    cells = [cell for cell in rows[0].cells if cell]
    if len(cells) > 1:
        cells[-1:] = _AND.split(cells[-1], maxsplit=1)
    are_names = all(people_in(cell)[0][0] and not cell[0].isdigit() for cell in cells)
    is_list = len(cells) > 2 or all(" " in cell for cell in cells)
    return [Row(rows[0].line, (cell,)) for cell in cells] if are_names and is_list and not _weight(rows) else rows


def _split_again(rows: list[Row]) -> list[Row]:
    """Excel leaves whole lines in column A when it opens a CSV that has another separator than its own."""
    if not rows or any(any(row.cells[1:]) for row in rows):
        return rows
    lines = [Row(row.line, (row.cells[0].replace("\n", " "),)) for row in rows]
    text = "\n".join(row.cells[0] for row in lines)
    for separator in _SEPARATORS:
        if separator in text[:_HEAD] and _weight(split_rows(text[:_HEAD], separator)) > 1:
            return [Row(lines[row.line - 1].line, row.cells) for row in _split(text, separator)]
    return rows
