"""Finding cards by their words, type and cost, in every language that the catalogue has."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from engine.cards.card import Card
from engine.folding import fold
from engine.text import Text

MOST_TERMS = 8
_TERM = re.compile(r'"([^"]*)"|([^\s"]+)')
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Query:
    words: str = ""
    """Each must be in a name, the type or the rules text. Words in quotes must follow each other."""
    type: str = ""
    """A group's key or label, or words of the type line."""
    cost_min: float | None = None
    cost_max: float | None = None
    language: str = "en"
    """That of the names by which the results are sorted."""


class _Entry(NamedTuple):
    card: Card
    name: str
    french_name: str
    type: str
    words: str


class CardIndex:
    """Every card's folded words. It keeps and returns trimmed cards, to save memory."""

    def __init__(self, cards: Iterable[Card], groups: Mapping[str, Text], trim: Callable[[Card], Card]) -> None:
        """`groups` and `trim` are those of the game's `DeckRules`."""
        self._labels = {key: _spaced(f"{label.en} {label.fr}") for key, label in groups.items()}
        types: dict[tuple[str, str], str] = {}
        entries = {}
        for card in cards:
            kind = card.group, card.type_line
            if kind not in types:
                types[kind] = _spaced(" ".join(kind)) + self._labels.get(card.group, "")
            folded = {part: fold(part) for part in {card.name, *card.names.values(), card.text, *card.texts.values()}}
            names = folded[card.name_in("en")], folded[card.name_in("fr")]
            entries[card.key] = _Entry(trim(card), *names, types[kind], "\n".join([*folded.values(), types[kind]]))
        self._entries = sorted(entries.values(), key=lambda entry: (entry.name, entry.card.key))

    def search(self, query: Query) -> list[Card]:
        """Return the cards that match: first those found by their name, and otherwise in alphabetical order."""
        terms = [(quoted or bare).strip(" ,") for quoted, bare in _TERM.findall(fold(query.words))][:MOST_TERMS]
        found = self._entries
        for term in terms:
            found = [entry for entry in found if term in entry.words]
        for word in _WORD.findall(fold(query.type))[:MOST_TERMS]:
            # An artifact creature is filed under creatures, and “artefact” must still find it.
            keys = [key for key, label in self._labels.items() if f" {word}" in label]
            is_of_type = re.compile("|".join(f" {each}" for each in (word, *keys))).search
            found = [entry for entry in found if is_of_type(entry.type)]
        if query.cost_min is not None or query.cost_max is not None:
            found = [entry for entry in found if _costs_within(entry.card, query)]
        if query.language.startswith("fr"):
            found = sorted(found, key=lambda entry: entry.french_name)
        if terms:
            found = sorted(found, key=lambda entry: _rank(entry, terms))
        return [entry.card for entry in found]


def _spaced(words: str) -> str:
    """Put a space before each folded word, so that a word's start can be looked for."""
    return "".join(f" {word}" for word in _WORD.findall(fold(words)))


def _costs_within(card: Card, query: Query) -> bool:
    low, high = query.cost_min, query.cost_max
    return card.cost is not None and (low is None or card.cost >= low) and (high is None or card.cost <= high)


def _rank(entry: _Entry, terms: list[str]) -> int:
    names = [name for name in (entry.name, entry.french_name) if all(term in name for term in terms)]
    if not names:
        return 3
    typed = " ".join(terms)
    return 0 if typed in names else 1 if any(name.startswith(typed) for name in names) else 2
