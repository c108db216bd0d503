"""A PDF document, and tables of rows that run over its pages."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Literal

from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from reportlab import rl_config
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from tournaments.models import Event
from tournaments.paper.lettering import (
    BOLD,
    REGULAR,
    fit,
    has_right_to_left,
    is_plain,
    is_printable,
    load_fonts,
    lock,
    runs,
)
from web.dates import format_date
from web.text import one_line

Align = Literal["left", "centre", "right"]
PageSize = tuple[float, float]

PAGE_SIZES: dict[str, PageSize] = {"a4": A4, "letter": LETTER}
MARGIN = 36
HEADER_HEIGHT = 52

# ASCII85 makes a file a quarter larger, and reportlab encodes it in Python.
rl_config.useA85 = 0


class Sheet:
    """A document. Distances are in points from the top left corner, and text is never read as markup."""

    def __init__(self, event: Event, title: str, size: PageSize) -> None:
        load_fonts()
        self.event, self.title = event, title
        self.width, self.height = size
        self.printed_at = format_date(timezone.localtime(timezone=event.zone), "j M Y, H:i")
        self.pages = 0
        self._page_with_font_note = 0
        self._file = BytesIO()
        self._canvas = Canvas(self._file, pagesize=size, initialFontName=REGULAR, lang=get_language())
        self._canvas.setTitle(f"{title} · {event}")
        self._canvas.setCreator("Ronde")

    def blank_page(self) -> None:
        if self.pages:
            self._canvas.showPage()
        self.pages += 1

    def page(self, corner: str = "") -> float:
        """Start a page with its heading, and return where its content begins."""
        self.blank_page()
        inner = self.width - 2 * MARGIN
        self.text(self.title, MARGIN, MARGIN + 14, inner * 0.62, size=18, bold=True)
        self.text(str(self.event), MARGIN, MARGIN + 32, inner * 0.62)
        self.text(corner, MARGIN + inner * 0.64, MARGIN + 28, inner * 0.36, size=32, bold=True, align="right")
        self.text(f"{self.printed_at} · {self.pages}", MARGIN, self.height - 22, inner, size=8, align="right")
        return MARGIN + HEADER_HEIGHT

    def text(
        self,
        words: str,
        x: float,
        y: float,
        width: float,
        *,
        size: float = 11,
        bold: bool = False,
        align: Align = "left",
    ) -> None:
        """Draw one line on baseline `y`, shrunk and then shortened to stay within `width`."""
        if not words:
            return
        font = BOLD if bold else REGULAR
        words, size, used = fit(unicodedata.normalize("NFC", one_line(words)), font, size, width)
        x += {"left": 0, "centre": 0.5, "right": 1}[align] * (width - used)
        if is_plain(words, font):
            line = self._canvas.beginText(x, self.height - y)
            line.setFont(font, size)
            line.textLine(words)
            self._canvas.drawText(line)
        else:
            self._mixed_text(words, x, y, font, size)

    def _mixed_text(self, words: str, x: float, y: float, font: str, size: float) -> None:
        canvas, parts = self._canvas, runs(words, font)
        # So that search and copy give what was typed. Readers turn right-to-left text round by themselves.
        is_respelt = "".join(part.glyphs for part in parts) != words and not has_right_to_left(words)
        canvas.saveState()
        canvas.setLineWidth(size / 36)
        canvas.setDash([])
        if is_respelt:
            canvas.addLiteral(f"/Span <</ActualText <feff{words.encode('utf-16-be').hex()}>>> BDC")
        line = canvas.beginText(x, self.height - y)
        for part, own_font, _width in parts:
            line.setFont(own_font, size)
            # The machine's fonts come in one weight: an outline makes them bold.
            line.setTextRenderMode(2 if font == BOLD and own_font != font else 0)
            line.textOut(part)
        canvas.drawText(line)
        if is_respelt:
            canvas.addLiteral("EMC")
        canvas.restoreState()
        if self._page_with_font_note != self.pages and not is_printable(words, font):
            self._page_with_font_note = self.pages
            note = _("Some letters may be blank or shown as □, because Ronde’s computer has no font for them.")
            self.text(note, MARGIN + 110, self.height - 22, self.width - 2 * MARGIN - 210, size=7)

    def line(self, x1: float, y1: float, x2: float, y2: float, *, dashed: bool = False) -> None:
        self._canvas.setLineWidth(0.6)
        self._canvas.setDash([4, 4] if dashed else [])
        self._canvas.line(x1, self.height - y1, x2, self.height - y2)

    def box(self, x: float, y: float, width: float, height: float) -> None:
        self._canvas.setLineWidth(0.8)
        self._canvas.setDash([])
        self._canvas.rect(x, self.height - y - height, width, height)

    def shade(self, y: float, height: float) -> None:
        self._canvas.setFillGray(0.92)
        self._canvas.rect(MARGIN, self.height - y - height, self.width - 2 * MARGIN, height, stroke=0, fill=1)
        self._canvas.setFillGray(0)

    def finish(self) -> bytes:
        if not self.pages:
            self.page()
        with lock:
            self._canvas.save()
        return self._file.getvalue()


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
    """Print rows from a new page on. `together` rows share a stripe.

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
