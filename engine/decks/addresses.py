"""A sender's address, telephone number or date starts with a number, as a card's line does."""

import re
from collections.abc import Callable, Sequence

from engine.decks.matching import Match
from engine.folding import fold

_PLAYSET = 4
_NUMBER = r"\d{1,5}(?:[-/]\d{1,4})? ?(?:bis|ter|[a-d])?,? "
_ONLY_A_STREET = re.compile(rf"{_NUMBER}(?:rue|avenue|av|boulevard|bd|bld|impasse|allee|quai|faubourg|lotissement)\b")
_STREET = re.compile(
    rf"{_NUMBER}(?:(?:place|chemin|route|cours|square|passage|residence|villa|cite|voie|chaussee|promenade|via|calle)\b"
    r"|(?:\S+ ){1,4}(?:street|st|road|rd|rue|avenue|ave|lane|drive|way|boulevard|blvd|court|place|square|close)\b)"
)
_TOWN = re.compile(r"(?:[a-z]{1,2}-)?(\d{4,5}|\d\d \d{3}),? [^\W\d]")
_POSTCODE = re.compile(
    r"\b(?:\d{5}|\d\d \d{3}|[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d)\b|[,-] \d{4} \w"
)
_PHONE_OR_DATE = re.compile(
    r"(?:\d[ .-]?){9}|\d{1,2}(?:er|st|nd|rd|th)? (?:jan|fe[bv]|mar|a[pv]r|ma[iy]|jui?[nl]|aug|aou|sep|oct|nov|dec)"
    r"[a-z]{0,6}\.?,? 20\d\d\b"
)


def find_addresses(matches: Sequence[Match], may_be_a_card: Callable[[Match], bool]) -> set[int]:
    """“4 Abandoned Road” may be a new card, so a street needs a second sign. In doubt, the line stays a card."""
    lines = [fold(match.written.text) for match in matches]
    found: set[int] = set()
    for at, (match, line) in enumerate(zip(matches, lines, strict=True)):
        if not match.written.counted:
            continue
        follows_words = at - 1 in found or (at > 0 and _is_words(matches[at - 1]))
        if (town := _TOWN.match(line)) and not (_STREET.match(line) or _ONLY_A_STREET.match(line)):
            # Some towns bear a card's name.
            is_sure = at - 1 in found or (not may_be_a_card(match) and (follows_words or len(town[1]) > 4))
        elif may_be_a_card(match):
            is_sure = False
        elif (is_only_a_street := bool(_ONLY_A_STREET.match(line))) or _STREET.match(line):
            signs = is_only_a_street + follows_words + (int(re.split(r"\D", line)[0]) > _PLAYSET)
            is_sure = signs > 1 or _has_postcode(line, matches[at + 1 : at + 3])
        else:
            is_sure = bool(_PHONE_OR_DATE.match(line))
        if is_sure:
            found.add(at)
    return found


def _is_words(match: Match) -> bool:
    return not (match.written.counted or match.is_known)


def _has_postcode(line: str, below: Sequence[Match]) -> bool:
    """On the line, under it, or past one line such as a building's name."""
    near = [fold(match.written.text) for match in below[: 1 + bool(below and _is_words(below[0]))]]
    return any(map(_POSTCODE.search, [line, *near])) or any(map(_TOWN.match, near))
