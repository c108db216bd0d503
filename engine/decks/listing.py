"""A list as it was written, before any name is looked up, and the headings that organise it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from rapidfuzz import fuzz

from engine.cards.card import name_key
from engine.decks.deck import MAIN, SIDEBOARD
from engine.decks.problems import Problem
from engine.folding import fold

UNPLACED = ""
"""The section of a line that stands under no heading."""
OUTSIDE = "outside"
"""The section of a maybeboard: reported, and left out of the deck."""
TOKENS = "tokens"
"""Left out too, unless its cards are all real: players also file the cards that make tokens under that word."""

GROUP = "group"
"""A heading that sorts cards within a section."""
TOTAL = "total"

_WORDS = {
    MAIN: "deck, main, main deck, starting deck, mainboard, md, mb, decklist, deck principal, principal, "
    "liste principale, mazo, mazzo, baralho, hauptdeck, デッキ",
    SIDEBOARD: "sideboard, side, side deck, sb, outside the game, reserve, la reserve, banquillo, reserva, "
    "サイドボード",
    OUTSIDE: "maybeboard, maybe, maybes, considering, wishlist, acquireboard, scratchpad, peut-etre, a considerer",
    TOKENS: "tokens, token, jetons, jeton, tokens & extras, emblems",
    GROUP: "spells, spell, sorts, other spells, other, others, autres, autres sorts, divers, misc, unknown",
    TOTAL: "total, cards, card, cartes, carte, total cards, cards total, total cartes, cartes au total, "
    "name, card name",
}
_COUNT = re.compile(r"^\W*\d{1,3}\b\s*(?:x\b)?|\b(?:x\s*)?\d{1,3}\b(?:\s*(?:cards?|cartes?|distinct|uniques?)\b)?")
_AND = re.compile(r"\s*(?:[/&+,(]|\band\b|\bet\b)\s*")
_CARDS = re.compile("cards$|cartes$|^cartes(?:de)?")
_LETTER = re.compile(r"[^\W\d]")
_PRICE = re.compile(r"[$€£] ?\d[\d.,]*|\d[\d.,]* ?(?:[$€£]|tix)")
_LONGEST = 60


@dataclass(frozen=True, slots=True)
class Reading:
    """One way to understand a line."""

    name: str
    quantity: int


@dataclass(frozen=True, slots=True)
class Written:
    line: int
    quantity: int
    name: str = ""
    """Without decorations: what is shown and matched for suggestions when the card is unknown."""
    section: str = UNPLACED
    references: tuple[str, ...] = ()
    """Tried when no name is found."""
    before: tuple[Reading, ...] = ()
    """Tried before `name`, because real names hold brackets, signs and numbers."""
    after: tuple[Reading, ...] = ()
    """Tried when `name` is not found."""
    block: int = 0
    counted: bool = True
    """False when no quantity was given, so that the line may be a title or a remark."""
    apart: bool = False
    """It opens a paragraph, or stands in one that has no quantities: where titles and remarks are."""
    language: str = ""
    """Set when the line states the language of its name."""

    def readings(self) -> tuple[Reading, ...]:
        return (*self.before, Reading(self.name, self.quantity), *self.after)


@dataclass(slots=True)
class Listing:
    cards: list[Written] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    title: str = ""
    lines: list[str] = field(default_factory=list)
    """The text, when each card has a line of its own that a `Choice` can rewrite."""


class Grammar:
    def __init__(self, headings: Mapping[str, str], groups: Iterable[str] = ()) -> None:
        """`headings` gives the section that each heading opens; `groups` are headings within a section."""
        self._kinds = {name_key(word): kind for kind, words in _WORDS.items() for word in words.split(", ")}
        for group in map(name_key, groups):
            self._kinds |= dict.fromkeys({group, group.removesuffix("s"), f"{group}s"} - self._kinds.keys(), GROUP)
        self._kinds |= {name_key(heading): section for heading, section in headings.items()}

    def extended(self, headings: Mapping[str, str], groups: Iterable[str]) -> "Grammar":
        return Grammar({**self._kinds, **headings}, groups)

    def section(self, word: str) -> str | None:
        """The section that this very word names."""
        kind = self._kinds.get(name_key(word))
        return None if kind in (GROUP, TOTAL) else kind

    def heading(self, line: str) -> str | None:
        """A section, `GROUP` or `TOTAL`, whatever the dressing: “// SIDEBOARD”, “Lands (24)”, “15 Sideboard”."""
        if len(line) > _LONGEST:
            return None
        folded = _PRICE.sub("", fold(line)).strip("_ ")
        words = _COUNT.sub("", folded)
        key = name_key(words)
        for candidate in (key, _CARDS.sub("", key)):
            if candidate in self._kinds:
                return self._kinds[candidate]
        parts = [name_key(part) for part in _AND.split(words) if _LETTER.search(part)]
        if len(parts) > 1 and len(kinds := {self._kinds.get(part) for part in parts}) == 1:
            return kinds.pop()
        # A misspelt heading, but not “Sideboard” before a short name.
        is_labelled_card = key.startswith(SIDEBOARD) and len(key) > len(SIDEBOARD) + 1
        if not (folded[:1].isdigit() or is_labelled_card) and fuzz.ratio(key, SIDEBOARD) >= 85:
            return SIDEBOARD
        return None
