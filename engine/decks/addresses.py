"""A sender's address, telephone number or date starts with a number, as a card's line does."""

import re
from collections.abc import Callable, Sequence

from engine.decks.matching import Match
from engine.files.postal import ONLY_A_STREET, PHONE_OR_DATE, POSTCODE, STREET, TOWN
from engine.folding import fold

_PLAYSET = 4
_EMAIL_OR_PHONE = re.compile(r"[\w.+-]+@[\w.-]+|(?:tel\W+)?\+?(?:\d[ .-]?){9,13}")


def find_addresses(matches: Sequence[Match], may_be_a_card: Callable[[Match], bool]) -> set[int]:
    """“4 Abandoned Road” may be a new card, so a street needs a second sign. In doubt, the line stays a card."""
    lines = [fold(match.written.text) for match in matches]
    found: set[int] = set()
    for at, (match, line) in enumerate(zip(matches, lines, strict=True)):
        if not match.written.counted:
            found.update([at] if _EMAIL_OR_PHONE.fullmatch(line) else [])
            continue
        follows_words = at - 1 in found or (at > 0 and _is_words(matches[at - 1]))
        if (town := TOWN.match(line)) and not (STREET.match(line) or ONLY_A_STREET.match(line)):
            # Some towns bear a card's name.
            is_sure = at - 1 in found or (not may_be_a_card(match) and (follows_words or len(town[1]) > 4))
        elif may_be_a_card(match):
            is_sure = False
        elif (is_only_a_street := bool(ONLY_A_STREET.match(line))) or STREET.match(line):
            signs = is_only_a_street + follows_words + (int(re.split(r"\D", line)[0]) > _PLAYSET)
            is_sure = signs > 1 or _has_postcode(line, matches[at + 1 : at + 3])
        else:
            # Between a name and a postcode stands a street, whatever it is called.
            is_above_a_town = any(map(TOWN.match, lines[at + 1 : at + 2]))
            is_sure = bool(PHONE_OR_DATE.match(line)) or (follows_words and is_above_a_town)
        if is_sure:
            found.add(at)
    return found


def _is_words(match: Match) -> bool:
    return not (match.written.counted or match.is_known)


def _has_postcode(line: str, below: Sequence[Match]) -> bool:
    """On the line, under it, or past one line such as a building's name."""
    near = [fold(match.written.text) for match in below[: 1 + bool(below and _is_words(below[0]))]]
    return any(map(POSTCODE.search, [line, *near])) or any(map(TOWN.match, near))
