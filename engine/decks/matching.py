"""Which card a written line names."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.cards.card import Card, Rank, Spelling, name_key, reference_key
from engine.cards.catalogue import Catalogue
from engine.decks.listing import Reading, Written
from engine.folding import fold

_CLEAR_MAJORITY = 0.75
_LOOKS_LIKE_REFERENCE = re.compile(r"\d")

_Found = Mapping[str, Sequence[Card]]


class Candidate(NamedTuple):
    card: Card
    spelling: Spelling


@dataclass(frozen=True, slots=True)
class Match:
    written: Written
    reading: Reading
    candidates: tuple[Candidate, ...] = ()
    """By name. Several cards remain only when the list cannot decide between them."""
    printed: Card | None = None
    """The card that the line's printing or reference gives."""

    @property
    def is_known(self) -> bool:
        return bool(self.candidates or self.printed)

    @property
    def typed(self) -> str:
        """What to call the line in a message."""
        return self.written.name or next(iter(self.written.references), "?")

    @property
    def cards(self) -> list[Card]:
        return list({candidate.card.key: candidate.card for candidate in self.candidates}.values())


def match_all(lines: Sequence[Written], catalogue: Catalogue) -> list[Match]:
    found = catalogue.find({key for written in lines for key in _keys(written)})
    matches = [_match(written, found) for written in lines]
    language = _language_of(matches)
    return [_narrow(match, language) if len(match.candidates) > 1 else match for match in matches]


def _keys(written: Written) -> Iterator[str]:
    yield from (name_key(reading.name) for reading in written.readings() if reading.name)
    yield from map(reference_key, _references(written))


def _references(written: Written) -> tuple[str, ...]:
    return (*written.references, written.name) if _LOOKS_LIKE_REFERENCE.search(written.name) else written.references


def _match(written: Written, found: _Found) -> Match:
    printed = next((cards[0] for one in _references(written) if (cards := found.get(reference_key(one)))), None)
    for reading in written.readings():
        key = name_key(reading.name)
        candidates = tuple(
            Candidate(card, spelling)
            for card in found.get(key, ())
            for spelling in card.all_spellings()
            if name_key(spelling.text) == key
        )
        if candidates:
            return Match(written, reading, candidates, printed)
    return Match(written, Reading(written.name, written.quantity), (), printed)


def _language_of(matches: Sequence[Match]) -> str:
    """The language of most names that belong to one language only."""
    # A French list names in English the cards that have no translation, which says nothing of its language.
    translated = [match for match in matches if len(match.cards) == 1 and len(match.cards[0].names) > 1]
    languages = ({candidate.spelling.language for candidate in match.candidates} for match in translated or matches)
    votes = Counter(next(iter(found)) for found in languages if len(found) == 1 and "" not in found)
    return next((language for language, count in votes.items() if count >= _CLEAR_MAJORITY * votes.total()), "")


def _narrow(match: Match, list_language: str) -> Match:
    typed, language = match.reading.name, match.written.language or list_language
    left = list(match.candidates)

    def prefer(kept: Iterable[Candidate]) -> None:
        left[:] = list(kept) or left

    prefer(one for one in left if one.spelling.language == match.written.language != "")
    prefer(one for one in left if one.spelling.rank < Rank.PART)
    prefer(one for one in left if match.printed and one.card.key == match.printed.key)
    prefer(one for one in left if fold(one.spelling.text) == fold(typed))
    prefer(one for one in left if not typed.isascii() and one.spelling.text.lower() == typed.lower())
    prefer(one for one in left if language and one.spelling.language in (language, ""))
    # “Contemplation” is also the French for the card of that name; a French list means the one that it translates.
    prefer(one for one in left if one.spelling.language == language != "en" and fold(one.card.name) != fold(typed))
    if len({one.spelling.language for one in left} - {""}) < 2:
        best = min(one.spelling.rank for one in left)
        prefer(one for one in left if one.spelling.rank == best)
    return replace(match, candidates=tuple(left))
