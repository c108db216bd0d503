"""Bytes to text, for files saved by any common editor or spreadsheet."""

import re
import unicodedata

from charset_normalizer import from_bytes

from engine.errors import InputError
from engine.text import Text

# Without "ascii" in the list, the library does not settle on clean UTF-8, and may prefer Windows-1252.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "cp1252", "mac_roman"]
_LINE_END = re.compile("\r\r\n|\r\n|[\r\v\u2028\u2029\x85]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")

_NOT_TEXT = Text(
    "This is not a text file, or its encoding is not one that Ronde reads. Save it as UTF-8.",
    "Ce fichier n’est pas un fichier texte, ou son encodage n’est pas reconnu. Enregistrez-le en UTF-8.",
)
_CONTROL_CHARACTER = Text(
    "This is not a text file: line {line} holds a control character.",
    "Ce fichier n’est pas un fichier texte : la ligne {line} contient un caractère de contrôle.",
)


def decode(source: bytes | str) -> str:
    """Return a file or a paste as NFC text whose lines end in a line feed."""
    if isinstance(source, bytes):
        # No language reaches this threshold: names are not prose, and scoring them took Windows files for Mac Roman.
        readings = from_bytes(source, cp_isolation=_ENCODINGS, language_threshold=2)
        # No other encoding is valid UTF-8 by chance, though rare Chinese characters may score worse than Mac Roman.
        if (best := next((each for each in readings if each.encoding == "utf_8"), None) or readings.best()) is None:
            raise InputError(_NOT_TEXT)
        source = str(best)
    # No database stores half a surrogate pair, and old Windows tools end a file with Ctrl-Z.
    text = source.encode(errors="replace").decode().replace("\ufeff", "").rstrip("\x00\x1a")
    text = _LINE_END.sub("\n", text)
    if control := _CONTROL.search(text):
        raise InputError(_CONTROL_CHARACTER.format(line=text.count("\n", 0, control.start()) + 1))
    return unicodedata.normalize("NFC", text)
