"""Finding cards. Every look-up is a batch, so a database answers a whole list with one query."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from rapidfuzz import fuzz, process

from engine.cards.card import Card, name_key

_NEAR_ENOUGH = 72
_SUGGESTIONS = 3
_SHORTEST_PREFIX = 4


class Catalogue(Protocol):
    def find(self, keys: Collection[str]) -> Mapping[str, Sequence[Card]]:
        """For each key, the cards whose `lookup_keys()` hold it. Keys that find nothing may be left out."""

    def suggest(self, spellings: Collection[str]) -> Mapping[str, Sequence[str]]:
        """For each spelling, a few near names, best first. `NearNames` does the work."""

    def is_empty(self) -> bool: ...


class NearNames:
    """Suggestions among a catalogue's names, in every language."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {name_key(name): name for name in names}
        self._keys = sorted(self._names)

    def suggest(self, spellings: Collection[str]) -> dict[str, list[str]]:
        return {spelling: self._nearest(name_key(spelling)) for spelling in spellings}

    def _nearest(self, key: str) -> list[str]:
        near = process.extract(key, self._keys, scorer=fuzz.ratio, limit=_SUGGESTIONS, score_cutoff=_NEAR_ENOUGH)
        # People shorten long names: “Ragavan” is far from the whole name, and clearly means it.
        start, end = bisect_left(self._keys, key), bisect_left(self._keys, key + "\uffff")
        longer = self._keys[start:end] if len(key) >= _SHORTEST_PREFIX else []
        close = [known for known, score, _ in near if score >= 90]
        keys = dict.fromkeys([*close, *sorted(longer, key=len), *(known for known, _, _ in near)])
        return [self._names[known] for known in keys][:_SUGGESTIONS]


class MemoryCatalogue:
    def __init__(self, cards: Iterable[Card] = ()) -> None:
        self.cards = {card.key: card for card in cards}
        self._index: dict[str, list[Card]] = {}
        for card in self.cards.values():
            for key in card.lookup_keys():
                self._index.setdefault(key, []).append(card)

    def find(self, keys: Collection[str]) -> Mapping[str, Sequence[Card]]:
        return {key: self._index[key] for key in keys if key in self._index}

    def suggest(self, spellings: Collection[str]) -> Mapping[str, Sequence[str]]:
        return self._near.suggest(spellings)

    def is_empty(self) -> bool:
        return not self.cards

    @cached_property
    def _near(self) -> NearNames:
        return NearNames(name for card in self.cards.values() for name in (card.name, *card.names.values()))
