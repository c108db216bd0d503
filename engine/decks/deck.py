"""A list once its names are resolved. It carries its cards, so a later catalogue never changes it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.cards.card import Card, name_key

MAIN = "main"
SIDEBOARD = "sideboard"


@dataclass(frozen=True, slots=True)
class DeckLine:
    section: str
    quantity: int
    name: str
    """The card's canonical name or, when it is unknown, the player's words."""
    card: Card | None = None
    line: int | None = None
    block: int = 0
    """Goes up at each blank line that no heading follows. Only `DeckRules.arrange` needs it."""
    role: str = ""
    """What the list declares the card to be within its section, such as Magic's companion."""

    @property
    def key(self) -> str:
        """Equal for two lines of the same card."""
        return self.card.key if self.card else name_key(self.name)


@dataclass(frozen=True, slots=True)
class Deck:
    lines: tuple[DeckLine, ...] = ()
    title: str = ""

    def of(self, *sections: str) -> list[DeckLine]:
        """The lines of these sections, or of all when none is named."""
        return [line for line in self.lines if not sections or line.section in sections]

    def size(self, *sections: str) -> int:
        return size(self.of(*sections))

    def counts(self, *sections: str) -> Counter[str]:
        """Copies by name."""
        counts: Counter[str] = Counter()
        for line in self.of(*sections):
            counts[line.name] += line.quantity
        return counts

    def sections(self) -> dict[str, dict[str, int]]:
        keys = dict.fromkeys([MAIN, SIDEBOARD, *(line.section for line in self.lines)])
        return {key: dict(self.counts(key)) for key in keys}

    def moved(self, name: str, quantity: int, source: str, target: str) -> "Deck":
        """The deck with copies of a card in another section: as many as asked, or as the source holds."""
        lines = []
        for line in self.lines:
            taken = min(quantity, line.quantity) if (line.section, line.name) == (source, name) else 0
            quantity -= taken
            if taken < line.quantity:
                lines.append(replace(line, quantity=line.quantity - taken))
            if taken > 0:
                lines.append(replace(line, section=target, quantity=taken, role=""))
        return replace(self, lines=tuple(lines))

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "lines": [
                {
                    "section": line.section,
                    "quantity": line.quantity,
                    "name": line.name,
                    "line": line.line,
                    "role": line.role,
                    "card": line.card.brief().to_json() if line.card else None,
                }
                for line in self.lines
            ],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Deck":
        lines = (
            DeckLine(**{**line, "card": Card.from_json(line["card"]) if line["card"] else None})
            for line in data.get("lines", ())
        )
        return cls(tuple(lines), data.get("title", ""))


def size(lines: Iterable[DeckLine]) -> int:
    return sum(line.quantity for line in lines)


def gather(lines: Iterable[DeckLine]) -> list[DeckLine]:
    """One line a card, with all its copies, where it first stood."""
    gathered: dict[str, DeckLine] = {}
    for line in lines:
        first = gathered.get(line.key)
        gathered[line.key] = replace(first, quantity=first.quantity + line.quantity) if first else line
    return list(gathered.values())


def shared_by(decks: Iterable[Deck], *sections: str) -> list[DeckLine]:
    """The cards that stand in these sections of several decks, each with the number of those decks as its quantity."""
    once_each = (replace(line, quantity=1, line=None) for deck in decks for line in gather(deck.of(*sections)))
    return [line for line in gather(once_each) if line.quantity > 1]
