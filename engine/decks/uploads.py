"""An upload or a paste as text, which is what gets stored, shown back and read."""

import csv
import io

from engine.decks.grammar import Grammar
from engine.decks.reading import MAX_LINES, TOO_MANY_LINES
from engine.errors import InputError
from engine.files.decoding import decode
from engine.files.messages import without_envelope
from engine.files.opening import too_large, unpack
from engine.files.workbooks import is_workbook, read_sheets
from engine.text import Text

MAX_BYTES = 512 * 1024

_NOT_A_LIST = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"{\\rtf")
_WRONG_KIND = Text(
    "A picture, a PDF or a word-processor file cannot be read. Paste the list as text.",
    "Une image, un PDF ou un fichier de traitement de texte ne peut pas être lu. Collez la liste en texte.",
)
_EMPTY = Text("The list is empty.", "La liste est vide.")


def to_text(source: bytes | str, grammar: Grammar) -> str:
    """A workbook becomes tab-separated lines."""
    if isinstance(source, str):
        if len(source) > MAX_BYTES:
            raise too_large(MAX_BYTES)
        return decode(source.encode(errors="replace"))
    if source.startswith(_NOT_A_LIST):
        raise InputError(_WRONG_KIND)
    data = unpack(source, MAX_BYTES)
    return _sheets_as_text(data, grammar) if is_workbook(data) else decode(without_envelope(data))


def check_length(text: str) -> str:
    if len(text) > MAX_BYTES:
        raise too_large(MAX_BYTES)
    if text.count("\n") > MAX_LINES:
        raise InputError(TOO_MANY_LINES)
    if not text.strip():
        raise InputError(_EMPTY)
    return text


def _sheets_as_text(data: bytes, grammar: Grammar) -> str:
    """The sheets that are named after a section, and the first one unless another is named as the deck."""
    sheets = read_sheets(data, MAX_LINES)
    titled = {title: grammar.section(title) for title in sheets}
    output = io.StringIO()
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    for index, (title, rows) in enumerate(sheets.items()):
        if titled[title] and len(sheets) > 1:
            writer.writerow([title])
        if titled[title] or (index == 0 and "main" not in titled.values()):
            writer.writerows([" ".join(cell.split()) for cell in row] if any(row) else [] for row in rows)
    return output.getvalue()
