"""Many lists at once: a sheet with a row for each player, or a file for each, loose or in a zip archive."""

import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from engine.decks.deck import MAIN
from engine.decks.rules import DeckRules
from engine.decks.verdict import MAX_BYTES as MAX_LIST_BYTES
from engine.errors import InputError
from engine.files.opening import too_large
from engine.files.tables import MAX_BYTES, Row, read_table
from engine.files.workbooks import is_workbook
from web.errors import ActionRefusedError

MOST_LISTS = 1000
_ROWS_SAMPLED = 20
_FEWEST_CARDS = 15
"""With fewer, a cell holds a name, a remark or one line of a list."""


@dataclass(frozen=True)
class Sent:
    """One list, and the words that may say whose it is."""

    place: str
    """Its row or its file, for the report."""
    clues: tuple[str, ...]
    source: bytes | str
    is_file: bool = False


def read_batch(decks: DeckRules, files: Iterable[tuple[str, bytes | str]]) -> list[Sent]:
    """Read many lists at once. `files` are names and contents. Pasted cells have no name."""
    batch: list[Sent] = []
    for name, content in files:
        if len(content) > MAX_BYTES:
            raise too_large(MAX_BYTES)
        if isinstance(content, bytes) and (members := list(_unzipped(content))):
            batch += [_file(*member) for member in members]
        elif rows := _sheet(decks, content):
            batch += rows
        elif name:
            batch.append(_file(name, content))
        _refuse_past_limit(len(batch))
    if not batch:
        refusal = _("No list was found. Each row needs a player’s name or email, and their whole list in one cell.")
        raise ActionRefusedError(refusal, "no_lists")
    return batch


def _file(name: str, content: bytes | str) -> Sent:
    return Sent(name, (PurePosixPath(name).stem,), content, is_file=True)


def _refuse_past_limit(count: int) -> None:
    if count > MOST_LISTS:
        raise ActionRefusedError(
            _("Import at most %(limit)s lists at a time.") % {"limit": MOST_LISTS}, "too_many_lists"
        )


def _unzipped(content: bytes) -> Iterator[tuple[str, bytes]]:
    """Return the files of a zip archive, or nothing for any other file, a workbook included."""
    if not content.startswith(b"PK\x03\x04"):
        return
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "[Content_Types].xml" in archive.namelist():
                return
            members = [each for each in archive.infolist() if not each.is_dir() and not _is_hidden(each.filename)]
            _refuse_past_limit(len(members))
            if sum(min(member.file_size, MAX_LIST_BYTES) for member in members) > MAX_BYTES:
                raise too_large(MAX_BYTES)
            for member in members:
                with archive.open(member) as file:
                    yield _name_of(member), file.read(MAX_LIST_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, UnicodeDecodeError):
        raise ActionRefusedError(_("This archive is cut short, damaged or encrypted."), "bad_archive") from None


def _is_hidden(path: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.split("/"))


def _name_of(member: zipfile.ZipInfo) -> str:
    """Decode the name of a zipped file: macOS writes UTF-8 without saying so."""
    name = PurePosixPath(member.filename).name
    try:
        return name.encode("cp437").decode()
    except UnicodeError:
        return name


def _sheet(decks: DeckRules, content: bytes | str) -> list[Sent]:
    """Read a sheet in which a column holds whole lists. Any other file gives nothing."""
    try:
        rows = read_table(content)
    except InputError:
        return []
    found = _find_lists(decks, rows[:_ROWS_SAMPLED])
    if found is None:
        return []
    if isinstance(content, str) or not is_workbook(content):
        # Now that it is known to be a sheet of lists: an open quotation mark would swallow the players under it.
        rows = read_table(content, whole=True)
    first, column = found
    # A title stops short of the lists' column, and a heading there takes one line.
    headings = (len(_cell(row, column).splitlines()) == 1 for row in rows[:first])
    start = next((number + 1 for number, is_heading in enumerate(headings) if is_heading), 0)
    header = rows[start - 1].cells if start else ()
    # A form may ask for the sideboard, the legend or the runes in boxes of their own.
    sections = {index: key for index, title in enumerate(header) if (key := decks.grammar.section(title))}
    sections = {index: key for index, key in sections.items() if key != MAIN and index != column}
    # In text, a row's line also counts the lines of the lists above it.
    is_text = isinstance(content, str) or not is_workbook(content)
    numbers = range(1, len(rows) + 1) if is_text else [row.line for row in rows]
    return [
        Sent(
            _("Row %(number)s") % {"number": number},
            tuple(cell for index, cell in enumerate(row.cells) if cell and index != column and index not in sections),
            _joined(row, column, sections),
        )
        for number, row in list(zip(numbers, rows, strict=True))[start:]
    ]


def _find_lists(decks: DeckRules, rows: list[Row]) -> tuple[int, int] | None:
    """The first row that holds a list, and the column with the most cards. Headings are not needed."""
    totals: Counter[int] = Counter()
    first: dict[int, int] = {}
    for number, row in enumerate(rows):
        for column, cell in enumerate(row.cells if len(row.cells) > 1 else ()):
            if (cards := _count_cards(decks, cell)) >= _FEWEST_CARDS:
                totals[column] += cards
                first.setdefault(column, number)
    if not totals:
        return None
    column = totals.most_common(1)[0][0]
    return first[column], column


def _count_cards(decks: DeckRules, cell: str) -> int:
    """Count a cell's cards. A single line, such as a date or “52 Mountain”, is no list and counts for none."""
    try:
        cards = decks.read(cell[:MAX_LIST_BYTES]).cards if cell else []
    except InputError:
        return 0
    return sum(card.quantity for card in cards) if len(cards) > 1 else 0


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _joined(row: Row, column: int, sections: dict[int, str]) -> str:
    apart = [f"{key}\n{cards}" for index, key in sections.items() if (cards := _cell(row, index))]
    main = _cell(row, column)
    return "\n\n".join([f"{MAIN}\n{main}", *apart]) if main and apart else main
