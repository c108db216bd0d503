"""Which font has which character: Ronde's own, then one of this machine's. A PDF embeds only the glyphs it uses."""

import logging
import os
import re
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from zlib import crc32

from django.conf import settings
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

logger = logging.getLogger(__name__)

REGULAR, BOLD = "DejaVuSansCondensed", "DejaVuSansCondensed-Bold"

SYSTEM_FOLDERS = [
    Path("/usr/share/fonts"),
    Path("/usr/local/share/fonts"),
    Path("/System/Library/Fonts"),
    Path("/Library/Fonts"),
    Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"),
]
# In order of preference. reportlab embeds TrueType outlines only, which rules out Noto CJK and colour emoji.
_SYSTEM_FILES = (  # noqa: SIM905
    "wqy-microhei.ttc, wqy-zenhei.ttc, droidsansfallbackfull.ttf, nanumgothic.ttf, symbola_hint.ttf, symbola.ttf, "
    "freeserif.ttf, msyh.ttc, msgothic.ttc, malgun.ttf, leelawui.ttf, nirmala.ttf, nirmala.ttc, ebrima.ttf, "
    "seguisym.ttf, arial unicode.ttf"
).split(", ")
# A PDF reader draws these with its computer's fonts, if it has any. Each with an encoding that has the same characters.
_READERS_FONTS = {"HeiseiKakuGo-W5": "cp932", "STSong-Light": "gbk", "HYGothic-Medium": "cp949"}
_BEYOND_16_BITS = re.compile(r"<([0-9A-F]{5,6})>")

lock = threading.RLock()
"""Held to load a font and to embed one, since each is read from one shared buffer."""


class _Font(TTFont):
    def addObjects(self, doc: Any) -> None:  # noqa: N802
        """reportlab writes an emoji's code point where PDF wants UTF-16, so it could not be searched or copied."""
        super().addObjects(doc)
        for name, table in doc.idToObject.items():
            if name.startswith("toUnicodeCMap:"):
                table.content = _BEYOND_16_BITS.sub(
                    lambda code: f"<{chr(int(code[1], 16)).encode('utf-16-be').hex()}>", table.content
                )


@cache
def own_characters(font: str) -> frozenset[str]:
    """Of `REGULAR` or `BOLD`."""
    return _register(font, Path(__file__).with_name("fonts") / f"{font}.ttf")


def load_fonts() -> None:
    with lock:
        for font in (REGULAR, BOLD):
            own_characters(font)


@lru_cache(maxsize=20_000)
def machine_font(characters: str) -> str | None:
    """The first that has them all. Fonts are opened only as far as needed."""
    with lock:
        return next((str(path) for path in _machine_files() if _characters_in(path).issuperset(characters)), None)


def readers_font(characters: str) -> str | None:
    for font, encoding in _READERS_FONTS.items():
        if characters.encode(encoding, "ignore").decode(encoding) == characters:
            with lock:
                return _registered_for_readers(font)
    return None


@cache
def _registered_for_readers(font: str) -> str:
    registerFont(UnicodeCIDFont(font))
    return font


@cache
def _machine_files() -> list[Path]:
    installed = {path.name.lower(): path for folder in SYSTEM_FOLDERS for path in _fonts_in(folder)}
    chosen = sorted(_fonts_in(settings.DATA_DIR / "fonts"))
    return chosen + [installed[name] for name in _SYSTEM_FILES if name in installed]


def _fonts_in(folder: Path) -> list[Path]:
    return list(folder.rglob("*.[tT][tT][fFcC]"))


@cache
def _characters_in(path: Path) -> frozenset[str]:
    try:
        return _register(str(path), path)
    except Exception as error:  # reportlab reports a damaged font with any exception at all.
        logger.warning("The font %s cannot be embedded in PDFs: %s", path, error)
        return frozenset()


def _register(name: str, path: Path) -> frozenset[str]:
    font = _Font(name, str(path))
    if name not in (REGULAR, BOLD):
        # reportlab takes two files whose fonts bear one name for the same.
        font.face.name += b"-%x" % crc32(os.fsencode(path))
    registerFont(font)
    return frozenset(chr(code) for code, glyph in font.face.charToGlyph.items() if glyph)
