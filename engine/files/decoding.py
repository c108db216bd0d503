"""Bytes to text, for files saved by any common editor or spreadsheet."""

import codecs
import re
import unicodedata
from contextlib import suppress

from engine.errors import InputError
from engine.text import Text

_NOT_TEXT = Text("This is not a text file.", "Ce fichier n’est pas un fichier texte.")
_CONTROL_CHARACTER = Text(
    "This is not a text file: line {line} holds a control character.",
    "Ce fichier n’est pas un fichier texte : la ligne {line} contient un caractère de contrôle.",
)

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_END = re.compile("\r\r\n|\r\n|[\r\v\u2028\u2029\x85]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_WINDOWS_PUNCTUATION = re.compile(r"\xa0|(?<![^\W\d])[“”–—…•€]|[“”–—…•€](?![^\W\d])")
_MISREAD = re.compile("[ÂÃÅÄÐÎ][^\x00-\x7f]|â€")


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16, UTF-32, Windows-1252, Mac Roman or DOS 850. Lines come back ending in a bare line feed."""
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        raise InputError(_NOT_TEXT) from None
    # Old Windows tools close a file with Ctrl-Z.
    text = _LINE_END.sub("\n", text.replace("\ufeff", "").rstrip("\x00\x1a"))
    if control := _CONTROL.search(text):
        raise InputError(_CONTROL_CHARACTER.format(line=text.count("\n", 0, control.start()) + 1))
    return unicodedata.normalize("NFC", text)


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
        return _decode_legacy(data)


def _decode_legacy(data: bytes) -> str:
    """Excel's three kinds of CSV accept nearly any byte, so the one that spells usual accents wins."""
    windows, mac, dos = (data.decode(encoding, errors="replace") for encoding in ("cp1252", "mac-roman", "cp850"))
    other = max(mac, dos, key=_western_letters)
    # The other two spell Windows' punctuation as accented letters.
    is_windows = _western_letters(windows) + len(_WINDOWS_PUNCTUATION.findall(windows)) >= _western_letters(other)
    return windows if is_windows else other


def _western_letters(text: str) -> int:
    return sum(text.count(letter) for letter in "éèêëàâäçîïôöùûüáíóúñœ’") - text.count("\ufffd")


def undo_misreading(words: str) -> str:
    """UTF-8 that a program once read as Windows-1252, then saved: “ZoÃ©”."""
    if not words.isascii() and _MISREAD.search(words):
        with suppress(UnicodeError):
            # Windows passes through the five bytes that its code page lacks.
            return b"".join(char.encode("latin-1" if char < "\xa0" else "cp1252") for char in words).decode()
    return words
