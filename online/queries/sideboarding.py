"""What the sideboarding screen offers. The game's own rule, in the engine, decides what is accepted."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine, gather
from engine.decks.rules import DeckRules, Section
from online.models import Room


@dataclass(frozen=True, slots=True)
class Swappable:
    line: DeckLine
    """With every copy in the deck and the sideboard."""
    in_deck: int

    @property
    def aside(self) -> int:
        return self.line.quantity - self.in_deck


@dataclass(frozen=True, slots=True)
class Leader:
    """A section of one card, such as a Chosen Champion, and the cards of its kind that could take its place."""

    section: Section
    names: tuple[str, ...]


def may_sideboard(room: Room) -> bool:
    return bool(room.penalties.get("may_sideboard", True))


def swappable_cards(deck: Deck) -> list[Swappable]:
    in_deck = deck.counts(MAIN)
    return [Swappable(line, in_deck[line.name]) for line in gather([*deck.of(MAIN), *deck.of(SIDEBOARD)])]


def leaders_of(deck: Deck, rules: DeckRules) -> list[Leader]:
    leaders = []
    for section in rules.sections:
        if section.key not in (MAIN, SIDEBOARD) and deck.size(section.key) == 1:
            (line,) = deck.of(section.key)
            alike = (other.name for other in deck.of(MAIN, SIDEBOARD) if _group(other) == _group(line))
            leaders.append(Leader(section, tuple(dict.fromkeys([line.name, *alike]))))
    return [leader for leader in leaders if len(leader.names) > 1]


def rearrange(deck: Deck, in_deck: Mapping[str, int], leaders: Mapping[str, str]) -> Deck:
    """Put that many copies in the deck and the rest aside. A new leader changes places with the old one."""
    counts = deck.counts(MAIN)
    for name, wanted in in_deck.items():
        change = wanted - counts[name]
        deck = deck.moved(name, abs(change), *((SIDEBOARD, MAIN) if change > 0 else (MAIN, SIDEBOARD)))
    for section, name in leaders.items():
        old = deck.of(section)[0].name
        if old != name:
            source = SIDEBOARD if deck.counts(SIDEBOARD)[name] else MAIN
            deck = deck.moved(old, 1, section, source).moved(name, 1, source, section)
    return deck


def _group(line: DeckLine) -> str | None:
    return line.card.group if line.card else None
