"""Rows as CSV or xlsx. Text stays text: a name that starts like a formula is never run."""

import csv
import io
from collections.abc import Sequence

from accounts.wording import one_line

Cell = str | int | float | None
Rows = Sequence[Sequence[Cell]]

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_WIDEST_COLUMN = 45
_ROWS_MEASURED = 200


def write_csv(rows: Rows, *, decimal_comma: bool = False) -> bytes:
    """With a byte-order mark, without which Excel misreads accents. Where decimals take a comma, it wants `;`."""

    def spell(cell: Cell) -> Cell:
        if isinstance(cell, str):
            words = one_line(cell)
            return f"'{words}" if words.startswith(_FORMULA_STARTS) else words
        return str(cell).replace(".", ",") if decimal_comma and isinstance(cell, float) else cell

    text = io.StringIO()
    # All text is quoted, so that a program which splits on the other separator cannot cut a name in two.
    writer = csv.writer(text, delimiter=";" if decimal_comma else ",", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([spell(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def write_xlsx(rows: Rows, title: str) -> bytes:
    # Slow to import, and most processes never export.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(title)
    sheet.freeze_panes = "A2"
    for index, column in enumerate(zip(*rows[:_ROWS_MEASURED], strict=True), 1):
        width = max(len(str(cell)) for cell in column) + 2
        sheet.column_dimensions[get_column_letter(index)].width = min(width, _WIDEST_COLUMN)

    def text(words: str, *, bold: bool) -> object:
        cell = WriteOnlyCell(sheet, one_line(words))
        cell.data_type = "s"
        if str(cell.value).startswith(_FORMULA_STARTS):
            cell.quotePrefix = True
        if bold:
            cell.font = Font(bold=True)
        return cell

    for index, row in enumerate(rows):
        sheet.append([text(cell, bold=index == 0) if isinstance(cell, str) else cell for cell in row])
    saved = io.BytesIO()
    workbook.save(saved)
    return saved.getvalue()
