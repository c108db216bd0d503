"""The text of a rulebook's PDF, without what its typesetting added."""

import logging
import re
from io import BytesIO

from engine.errors import InputError
from engine.rulebooks.prose import split_ligatures
from engine.text import Text

MOST_PAGES = 1000

_PAGE_NUMBER = re.compile(r"^[ \t]*\d{1,4}\s*\Z", re.MULTILINE)
# An icon font's glyphs come out as control characters.
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_BROKEN_WORD = re.compile(r"\b([^\W\d_]+)-\n+([a-zà-ÿœ]+)")
# A cited number that wrapped to the start of a line, mid-sentence, would pass for the start of that rule.
_WRAPPED_CITATION = re.compile(r"(?<=[\w,]) *\n+(?=\d+\.\d[\w.]*(?<!\.) [a-zà-ÿ]{2})")

_DAMAGED = Text(
    "This PDF is cut short, damaged or protected by a password.",
    "Ce PDF est tronqué, abîmé ou protégé par un mot de passe.",
)
_TOO_LONG = Text("A rulebook may not exceed 1,000 pages.", "Un livret de règles ne peut pas dépasser 1 000 pages.")
_SCANNED = Text(
    "This PDF holds only pictures of its pages. Use one whose text can be selected.",
    "Ce PDF ne contient que des images de ses pages. Prenez-en un dont le texte peut être sélectionné.",
)

# It warns of each font that it only partly knows.
logging.getLogger("pypdf").setLevel(logging.ERROR)


def text_of_pdf(data: bytes) -> str:
    text = "\n".join(_PAGE_NUMBER.sub("", page) for page in _pages(data))
    text = split_ligatures(_CONTROL.sub("", text))
    if not text.strip():
        raise InputError(_SCANNED)
    return _WRAPPED_CITATION.sub(" ", _join_broken_words(text))


def _pages(data: bytes) -> list[str]:
    from pypdf import PdfReader  # It is slow to import, and seldom needed.

    try:
        pages = PdfReader(BytesIO(data)).pages
        if len(pages) <= MOST_PAGES:
            return [page.extract_text() for page in pages]
    except Exception as error:  # On a damaged file, pypdf raises many built-in errors besides its own.
        raise InputError(_DAMAGED) from error
    raise InputError(_TOO_LONG)


def _join_broken_words(text: str) -> str:
    """Join the words that a line's end cut. The hyphen stays in a compound, whose halves are both words of the book."""
    words = set(re.findall(r"\w+", _BROKEN_WORD.sub(" ", text).lower()))

    def join(broken: re.Match[str]) -> str:
        start, end = broken.groups()
        is_compound = {start.lower(), end} <= words and start.lower() + end not in words
        return f"{start}-{end}" if is_compound else start + end

    return _BROKEN_WORD.sub(join, text)
