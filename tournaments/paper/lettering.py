"""Which font draws which character, and how a line is made to fit."""

from collections.abc import Container
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import cast

from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import getFont, registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont

REGULAR, BOLD = "DejaVuSansCondensed", "DejaVuSansCondensed-Bold"
SMALLEST_SHARE = 0.7

# Every PDF reader knows these three and draws them with the computer's own fonts; embedded, they would weigh 20 MB.
# Each comes with an encoding that has the same characters.
_EAST_ASIAN = {"HeiseiKakuGo-W5": "cp932", "STSong-Light": "gbk", "HYGothic-Medium": "cp949"}


@cache
def load_fonts() -> None:
    for name in (REGULAR, BOLD):
        registerFont(TTFont(name, str(Path(__file__).with_name("fonts") / f"{name}.ttf")))
    for name in _EAST_ASIAN:
        registerFont(UnicodeCIDFont(name))


def runs(words: str, font: str) -> list[tuple[str, str]]:
    """The text cut wherever the font changes, each part with its font."""
    if words.isascii():
        return [(words, font)]
    parts = []
    for is_covered, grouped in groupby(words, lambda char: ord(char) in _characters_of(font)):
        part = "".join(grouped)
        if whole := font if is_covered else _east_asian_font(part):
            parts.append((part, whole))
        else:
            parts += [(char, _east_asian_font(char) or font) for char in part]
    return parts


def width_of(words: str, font: str, size: float) -> float:
    return float(sum(stringWidth(part, own_font, size) for part, own_font in runs(words, font)))


def fit(words: str, font: str, size: float, width: float) -> tuple[str, float, float]:
    """Returns the text, its size and its width. The middle goes first, since the end tells namesakes apart."""
    used = width_of(words, font, size)
    if used <= width:
        return words, size, used
    if used * SMALLEST_SHARE <= width:
        return words, size * width / used, width
    size *= SMALLEST_SHARE
    kept = int(len(words) * width / (used * SMALLEST_SHARE))
    while True:
        tail = kept // 3
        short = f"{words[: kept - tail]}…{words[len(words) - tail :]}"
        if (used := width_of(short, font, size)) <= width or not kept:
            return short, size, used
        kept -= 1


def _characters_of(font: str) -> Container[int]:
    characters: Container[int] = cast(TTFont, getFont(font)).face.charToGlyph
    return characters


def _east_asian_font(words: str) -> str | None:
    for font, encoding in _EAST_ASIAN.items():
        if words.encode(encoding, "ignore").decode(encoding) == words:
            return font
    return None
