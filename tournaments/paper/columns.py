from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tournaments.paper.sheet import MARGIN, Align, Sheet

ROW_HEIGHT = 18
PADDING = 5


@dataclass(frozen=True)
class Column:
    title: str
    share: float
    """Its width, relative to the others'."""
    align: Align = "left"
    bold: bool = False


def print_rows(
    sheet: Sheet,
    columns: Sequence[Column],
    rows: Sequence[Sequence[object]],
    corner: Callable[[int, int], str] = lambda _first, _last: "",
    *,
    together: int = 1,
    label_alone: bool = False,
) -> None:
    """From a new page on. `together` rows share a stripe.

    `corner` labels a page by its first and last rows; a page that holds them all needs that only if `label_alone`.
    """
    room = int((sheet.height - 2 * MARGIN - 70) // ROW_HEIGHT) // together * together
    unit = (sheet.width - 2 * MARGIN) / sum(column.share for column in columns)
    for start in range(0, len(rows), room):
        shown = rows[start : start + room]
        top = sheet.page(corner(start, start + len(shown) - 1) if len(rows) > room or label_alone else "")
        _print_row(sheet, columns, [column.title for column in columns], top, unit, size=9)
        sheet.line(MARGIN, top + ROW_HEIGHT, sheet.width - MARGIN, top + ROW_HEIGHT)
        for index, row in enumerate(shown):
            y = top + ROW_HEIGHT * (index + 1)
            if index // together % 2:
                sheet.shade(y, ROW_HEIGHT)
            _print_row(sheet, columns, row, y, unit, size=11)


def _print_row(
    sheet: Sheet, columns: Sequence[Column], cells: Sequence[object], y: float, unit: float, size: float
) -> None:
    x: float = MARGIN
    for column, cell in zip(columns, cells, strict=True):
        width = column.share * unit
        sheet.text(str(cell), x + PADDING, y + 13, width - 2 * PADDING, size=size, bold=column.bold, align=column.align)
        x += width
