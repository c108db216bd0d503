"""Rows of cells, from CSV, TSV, xlsx or cells pasted from a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from engine.errors import InputError
from engine.files.decoding import decode
from engine.files.opening import refuse_documents, too_large, unpack
from engine.files.workbooks import Row as Row
from engine.files.workbooks import is_workbook, read_sheets
from engine.text import Text

MAX_BYTES = 16 * 2**20
MAX_ROWS = 100_000

SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[;,\t]*\n', re.IGNORECASE)
_FENCE = re.compile(r"```\w*")
_MARKUP = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]]|<(\?xml|!doctype|html|table)|BEGIN:VCARD)', re.IGNORECASE)
_AS_TEXT = re.compile(r"""'([=+@-].*)|="(.*)"|['“]([^'”]+)['”]|[nN]/[aA]|#N/A|NULL|[-?]""")
_SAMPLE_ROWS = 200
_LAST_LINE = "end of the file"
OPEN_QUOTE = Text(
    "Line {line}: a quotation mark is not closed, so the lines after it cannot be read.",
    "Ligne {line} : un guillemet n’est pas fermé, les lignes suivantes sont donc illisibles.",
)
_NOT_A_TABLE = Text(
    "This is a JSON, HTML, XML or vCard document, not a table. Save it as CSV or xlsx, or paste its cells.",
    "C’est un document JSON, HTML, XML ou vCard, pas un tableau. Enregistrez-le en CSV ou en xlsx, ou collez ses "
    "cellules.",
)
_TOO_MANY_ROWS = Text("The table has more than {limit} rows.", "Le tableau a plus de {limit} lignes.")
_BAD_QUOTES = Text(
    "The table cannot be read from line {line}: a quotation mark is not closed, or a cell is too long.",
    "Le tableau est illisible à partir de la ligne {line} : un guillemet n’est pas fermé, ou une cellule est trop "
    "longue.",
)


def read_table(
    data: bytes | str, *, max_bytes: int = MAX_BYTES, max_rows: int = MAX_ROWS, whole: bool = False
) -> list[Row]:
    """Return the rows that are not empty, titles and header included. Of a workbook, the first sheet that has any.

    With `whole`, the data is not just the start of a file, so a quotation mark that is left open is refused.
    """
    if len(data) > max_bytes:
        raise too_large(max_bytes)
    if isinstance(data, bytes) and is_workbook(data := unpack(data, max_bytes)):
        return _kept(next(iter(read_sheets(data, max_rows, max_bytes).values()), []), max_rows)
    return (split_whole if whole else split_rows)(table_text(data), max_rows=max_rows)


def table_text(source: bytes | str) -> str:
    """Decode what should be a table, and refuse other kinds of document by name."""
    refuse_documents(source)
    if _MARKUP.match(text := decode(source)):
        raise InputError(_NOT_A_TABLE)
    return text


def split_whole(text: str, separator: str | None = None, *, max_rows: int = MAX_ROWS) -> list[Row]:
    """Split a whole file, and refuse an open quotation mark: it would swallow the last line that is added here."""
    *rows, last = split_rows(f"{text}\n{_LAST_LINE}", separator, max_rows=max_rows)
    if last.cells != (_LAST_LINE,):
        raise InputError(OPEN_QUOTE.format(line=last.line))
    return rows


def split_rows(text: str, separator: str | None = None, *, max_rows: int = MAX_ROWS) -> list[Row]:
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() - 1 :], declared[1]
    return _kept(_parse(text, separator or find_separator(text)), max_rows)


def find_separator(text: str) -> str:
    """Return the separator that cuts the most rows to one width. A tab, which names never hold, wins a tie."""
    return max(SEPARATORS, key=lambda separator: _regularity(text, separator))


def tidy(cell: str) -> str:
    """Put a cell on one line, without invisible characters or the quotes that keep a formula as text."""
    cell = " ".join(unicodedata.normalize("NFC", cell).split())
    if not cell.isprintable():
        cell = "".join(char for char in cell if char.isprintable() or char in "\u200c\u200d")
    wrapped = _AS_TEXT.fullmatch(cell)
    return ("".join(wrapped.groups("")) if wrapped else cell).strip(" ,")


def _regularity(text: str, separator: str) -> int:
    try:
        widths = Counter(len(cells) for _, cells in islice(_parse(text, separator), _SAMPLE_ROWS) if len(cells) > 1)
    except InputError:
        return 0
    # Ragged rows still count for something: some programs drop empty cells at the end of a row.
    return max(widths.values(), default=0) + widths.total()


def _parse(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator in '"\n ':
        separator = "\t"
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(_BAD_QUOTES.format(line=line)) from None


def _kept(rows: Iterable[tuple[int, Sequence[str]]], max_rows: int) -> list[Row]:
    trimmed = (Row(line, tuple(cell.replace("\xa0", " ").strip() for cell in cells)) for line, cells in rows)
    kept = list(islice((row for row in trimmed if any(row.cells) and not _FENCE.fullmatch(row.cells[0])), max_rows + 1))
    if len(kept) > max_rows:
        raise InputError(_TOO_MANY_ROWS.format(limit=max_rows))
    return kept
