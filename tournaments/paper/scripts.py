"""A PDF draws glyphs one by one from the left, so some scripts must be joined and reordered first."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from itertools import pairwise

_RIGHT_TO_LEFT = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
# Atomic, not possessive: before Python 3.11.5, a possessive group can end in the wrong place.
_BETWEEN = rf"(?>(?:(?![{_RIGHT_TO_LEFT}])(?:[^\w()/]|\d))*)"
_BRACKETED = rf"\((?:{_BETWEEN}[{_RIGHT_TO_LEFT}])+{_BETWEEN}\)"
_PHRASE = re.compile(rf"[{_RIGHT_TO_LEFT}](?:{_BETWEEN}(?:[{_RIGHT_TO_LEFT}]|{_BRACKETED}))*")
_NUMBER_OR_CHARACTER = re.compile(r"\d+|.")
_MIRRORED = str.maketrans("()[]<>«»", ")(][><»«")
_LAM_ALEF = re.compile("\u0644[\u0622\u0623\u0625\u0627]|.")
_TATWEEL = "\u0640"

# Devanagari, Bengali, Gurmukhi, Gujarati, Oriya, Tamil, Malayalam: vowels typed after their consonants, drawn before.
_EARLY_VOWEL = re.compile(
    "((?:[\u0915-\u0d39][\u093c\u09bc\u0a3c\u0abc]?[\u094d\u09cd\u0a4d\u0acd\u0b4d])*"
    "[\u0915-\u0d39][\u093c\u09bc\u0a3c\u0abc]?)"
    "([\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0b47\u0bc6-\u0bc8\u0d46-\u0d48])"
)
_TWO_PART_VOWEL = re.compile("[\u09cb\u09cc\u0b48\u0b4b\u0b4c\u0bca-\u0bcc\u0d4a-\u0d4c]")

has_right_to_left = re.compile(f"[{_RIGHT_TO_LEFT}]").search


def with_vowels_placed(words: str) -> str:
    words = _TWO_PART_VOWEL.sub(lambda vowel: unicodedata.normalize("NFD", vowel[0]), words)
    return _EARLY_VOWEL.sub(r"\2\1", words)


def from_the_left(words: str, drawable: frozenset[str]) -> str:
    """Hebrew and Arabic phrases turned round, within a line that reads from the left."""

    def turned(phrase: re.Match[str]) -> str:
        pieces = _NUMBER_OR_CHARACTER.findall(_joined(phrase[0], drawable))
        return "".join(reversed(pieces)).translate(_MIRRORED)

    return _PHRASE.sub(turned, words)


def _joined(phrase: str, drawable: frozenset[str]) -> str:
    """Each Arabic letter in the form that its neighbours call for. Vowel marks do not come between them."""
    forms, letters = _arabic_forms(), _LAM_ALEF.findall(phrase)
    places = [at for at, letter in enumerate(letters) if unicodedata.category(letter[0]) != "Mn"]
    own = [forms.get(letters[at], {}) for at in places]
    ties = [False, *("initial" in one and "final" in other for one, other in pairwise(own)), False]
    for index, at in enumerate(places):
        position = (("isolated", "initial"), ("final", "medial"))[ties[index]][ties[index + 1]]
        if (form := own[index].get(position, "")) in drawable:
            letters[at] = form
    return "".join(letters)


@cache
def _arabic_forms() -> dict[str, dict[str, str]]:
    forms: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for form in map(chr, (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEFD))):
        if decomposition := unicodedata.decomposition(form):
            position, *codes = decomposition.split()
            forms["".join(chr(int(code, 16)) for code in codes)][position.strip("<>")] = form
    return {**forms, _TATWEEL: dict.fromkeys(("initial", "medial", "final"), _TATWEEL)}
