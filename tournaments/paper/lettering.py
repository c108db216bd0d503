"""How a line is cut into runs of one font, and made to fit."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import groupby

from reportlab.pdfbase.pdfmetrics import stringWidth

from tournaments.paper.scripts import from_the_left, has_right_to_left, with_vowels_placed
from tournaments.paper.spelling import spell
from tournaments.paper.typefaces import BOLD, REGULAR, load_fonts, machine_font, own_characters, readers_font

__all__ = ["BOLD", "REGULAR", "fit", "is_plain", "lacks_a_font", "load_fonts", "runs", "shortened", "width_of"]

SMALLEST_SHARE = 0.7

# Variation selectors and skin tones change a colour, which paper does not have.
_UNSEEN = re.compile("[\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0100-\U000e01ef]")


def is_plain(words: str, font: str) -> bool:
    """Drawn as it is typed, in Ronde's own font."""
    return words.isascii() or _plain_characters(font).issuperset(words)


def lacks_a_font(words: str, font: str) -> bool:
    return not all(char in own_characters(font) or machine_font(char) for char in _simplified(words, font))


def runs(words: str, font: str) -> list[tuple[str, str]]:
    """The glyphs from left to right, cut wherever the font changes, each part with its font."""
    if is_plain(words, font):
        return [(words, font)]
    return list(_mixed_runs(words, font))


@lru_cache(maxsize=256)
def _mixed_runs(words: str, font: str) -> list[tuple[str, str]]:
    """Cached, since a line is measured and then drawn."""
    own = own_characters(font)
    parts = []
    for is_own, grouped in groupby(from_the_left(_simplified(words, font), own), own.__contains__):
        part = "".join(grouped)
        parts += [(part, font)] if is_own else _foreign_runs(part, font)
    return parts


def width_of(words: str, font: str, size: float) -> float:
    return float(sum(stringWidth(part, own_font, size) for part, own_font in runs(words, font)))


def fit(words: str, font: str, size: float, width: float) -> tuple[str, float, float]:
    """Returns the text, its size and its width."""
    used = width_of(words, font, size)
    if used <= width:
        return words, size, used
    if used * SMALLEST_SHARE <= width:
        return words, size * width / used, width
    size *= SMALLEST_SHARE
    kept = int(len(words) * width / (used * SMALLEST_SHARE))
    while True:
        short = shortened(words, kept)
        if (used := width_of(short, font, size)) <= width or not kept:
            return short, size, used
        kept -= 1


def shortened(words: str, kept: int) -> str:
    """The middle goes first, since the end tells namesakes apart."""
    tail = kept // 3
    return f"{words[: kept - tail]}…{words[len(words) - tail :]}"


@cache
def _plain_characters(font: str) -> frozenset[str]:
    return frozenset(char for char in own_characters(font) if not (has_right_to_left(char) or _UNSEEN.match(char)))


def _simplified(words: str, font: str) -> str:
    """Ornate and full-width letters that the font lacks become the ordinary ones."""
    own = own_characters(font)
    ordinary = ((char, unicodedata.normalize("NFKC", char)) for char in _UNSEEN.sub("", words) or words)
    return "".join(plain if char not in own and own.issuperset(plain) else char for char, plain in ordinary)


def _foreign_runs(part: str, font: str) -> list[tuple[str, str]]:
    parts = []
    for found, grouped in groupby(part, machine_font):
        piece = "".join(grouped)
        if found:
            parts.append((with_vowels_placed(piece), found))
            continue
        # The reader may have a font, or draw nothing: the spelling is there either way.
        if whole := readers_font(piece):
            parts.append((piece, whole))
        else:
            parts += [(char, its_own) for char in piece if (its_own := readers_font(char))]
        parts.append((f"[{spell(piece)}]", font))
    return parts
