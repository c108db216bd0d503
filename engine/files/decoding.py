"""Bytes to text, for files saved by any common editor or spreadsheet."""

import codecs
import re
import unicodedata

from engine.errors import InputError
from engine.text import Text

NOT_TEXT = Text("This is not a text file.", "Ce fichier n’est pas un fichier texte.")

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_END = re.compile("\r\r\n|\r\n|[\r\u2028\u2029\x85]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16, UTF-32, Windows-1252 or Mac Roman. Lines come back ending in a bare line feed."""
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        raise InputError(NOT_TEXT) from None
    # Old Windows tools close a file with Ctrl-Z.
    text = text.replace("\ufeff", "").rstrip("\x00\x1a")
    if _CONTROL.search(text):
        raise InputError(NOT_TEXT)
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", text))


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    head = data[:4096].rstrip(b"\x00")
    if head.count(0) * 4 > len(head):
        return data.decode("utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        readings = (data.decode(encoding, errors="replace") for encoding in ("cp1252", "mac-roman"))
        return max(readings, key=_western_letters)


def _western_letters(text: str) -> int:
    """Both legacy encodings accept nearly any byte, so the one that spells usual accents wins."""
    return sum(text.count(letter) for letter in "éèêëàâäçîïôöùûüáíóúñœ’") - text.count("\ufffd")
