"""What a game must say about its decks, and the exports that every game has."""

import csv
import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from engine.cards.card import Card
from engine.cards.catalogue import Catalogue
from engine.decks import checks
from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine, gather
from engine.decks.documents import is_json, read_json
from engine.decks.formats import FormatRules, RulesInForce, Ruling
from engine.decks.listing import UNPLACED, Grammar, Listing
from engine.decks.problems import Problem, Severity
from engine.decks.reading import place_blocks, read_list
from engine.decks.resolving import resolve
from engine.text import Text


@dataclass(frozen=True, slots=True)
class Section:
    key: str
    label: Text
    headings: tuple[str, ...] = ()
    """What players write above it, besides the labels."""


MAIN_SECTION = Section(MAIN, Text("Deck", "Deck"))
SIDEBOARD_SECTION = Section(SIDEBOARD, Text("Sideboard", "Réserve"))


@dataclass(frozen=True, slots=True)
class Export:
    key: str
    label: Text
    extension: str
    write: Callable[[Deck], str]
    """Raises `InputError` when this form cannot hold the deck."""


@dataclass(frozen=True, slots=True)
class EarlierGame:
    deck: Deck | None = None
    """As presented, when it is known."""
    drawn: bool = False
    used: tuple[str, ...] = ()
    """Names of the cards chosen for that game alone, such as a battlefield."""
    played: bool = True
    """False for a game decided by a penalty before it began."""


@dataclass(frozen=True, slots=True)
class Presentation:
    """A deck that a player wants to present, with all its sections."""

    deck: Deck
    game: int = 2
    earlier: tuple[EarlierGame, ...] = ()
    uses: tuple[str, ...] = ()

    @property
    def is_first_played(self) -> bool:
        """Nobody sideboards before a game has been played, even when a penalty has decided game 1."""
        return self.game <= 1 or (bool(self.earlier) and not any(game.played for game in self.earlier))


class DeckRules(ABC):
    """A game's `decks.DECKS`."""

    sections: tuple[Section, ...] = (MAIN_SECTION, SIDEBOARD_SECTION)
    """In display order."""
    groups: Mapping[str, Text]
    """The labels of `Card.group`, in display order."""
    formats: Mapping[str, FormatRules]
    """By the key of each of the game's formats."""
    settings: Mapping[str, Text] = checks.SETTINGS
    """The labels of `FormatRules.values`."""
    bans_end: date | None = None
    """The last day that the built-in bans cover."""
    checks_lists: bool = True
    """False keeps each list as text, with the status `unchecked`."""

    @cached_property
    def grammar(self) -> Grammar:
        headings = {
            heading: section.key
            for section in self.sections
            for heading in (section.key, section.label.en, section.label.fr, *section.headings)
        }
        return Grammar(headings, [name for label in self.groups.values() for name in (label.en, label.fr)])

    def read(self, text: str) -> Listing:
        """`N Name` lines, a table, JSON. A game tries its own forms first. Raises `InputError` if it is no list."""
        return read_json(text, self.grammar) if is_json(text) else read_list(text, self.grammar)

    def resolve(self, listing: Listing, catalogue: Catalogue) -> tuple[list[DeckLine], list[Problem]]:
        return resolve(listing, catalogue)

    def arrange(self, lines: Sequence[DeckLine], rules: RulesInForce) -> tuple[list[DeckLine], list[Problem]]:
        """Give a section to each line that stands under no heading."""
        return place_blocks(lines, rules)

    @abstractmethod
    def check(self, deck: Deck, rules: RulesInForce) -> list[Problem]:
        """Return every broken rule. A line without a `card` is already reported: count it and assume nothing."""

    def check_pool(self, deck: Deck, pool: Deck, rules: RulesInForce) -> list[Problem]:
        return checks.check_pool(deck.lines, pool)

    def check_without_pool(self, rules: RulesInForce) -> list[Problem]:
        """What to say when no pool is recorded."""
        return []

    def check_team_pool(self, decks: Sequence[Deck], pool: Deck, rules: RulesInForce) -> list[Problem]:
        """Check teammates' decks together against the one pool that they share."""
        in_play = (line for deck in decks for line in deck.lines if line.section != SIDEBOARD)
        return self.check_pool(Deck(tuple(in_play)), pool, rules)

    def check_team(self, decks: Sequence[Deck], rules: RulesInForce) -> list[Problem]:
        """What teammates' decks may not share, beyond each deck's own check."""
        return []

    @abstractmethod
    def check_sideboarding(self, registered: Deck, presented: Presentation, rules: RulesInForce) -> list[Problem]:
        """Why the deck may not be presented; nothing when it may."""

    def check_presented(self, registered: Deck, presented: Presentation, rules: RulesInForce) -> list[Problem]:
        """Check the swaps, and the cards that they bring in: one that is banned or over its limit may not be played."""
        problems = self.check_sideboarding(registered, presented, rules)
        played = [section.key for section in self.sections if section.key != SIDEBOARD]
        brought_in = presented.deck.counts(*played) - registered.counts(*played)
        said = {(problem.code, problem.card) for problem in problems}
        faults = (
            (fault for fault in self.check(presented.deck, rules) if fault.card in brought_in) if brought_in else ()
        )
        return problems + [
            one for one in faults if one.severity is not Severity.NOTE and (one.code, one.card) not in said
        ]

    def card_filter(self, rules: RulesInForce, catalogue: Catalogue) -> Callable[[Card], bool]:
        """Return a test of whether a format allows a card: a deck of that card alone breaks no rule that names it."""

        def allows(card: Card) -> bool:
            lines, _ = self.arrange([DeckLine(UNPLACED, 1, card.name, card, line=1)], rules)
            faults = self.check(Deck(tuple(lines)), rules)
            return not any(fault.severity is Severity.ILLEGAL and fault.card == card.name for fault in faults)

        return allows

    def trim(self, card: Card) -> Card:
        """Drop what `card_filter` does not read, since a search keeps every card of the game in memory."""
        return replace(card.brief(), text="", texts={}, image_url="")

    def bans(self, rules: RulesInForce, banned_in: Callable[[str], Iterable[Card]]) -> list[Ruling]:
        """Return the rulings on cards that hold. `banned_in` gives the cards that the catalogue limits in a format."""
        return [*rules.cards.values(), *rules.pairs]

    @cached_property
    def exports(self) -> tuple[Export, ...]:
        """The first is the game's usual form. Each reads back as the same deck."""
        headings = {section.key: section.label.en for section in self.sections}
        return (
            Export("text", Text("Text", "Texte"), "txt", lambda deck: write_text(deck, headings)),
            Export("csv", Text.same("CSV"), "csv", write_csv),
        )


def write_text(deck: Deck, headings: Mapping[str, str], spell: Callable[[DeckLine], str] | None = None) -> str:
    """`N Name` lines under each section's heading, in the order of `headings`."""
    blocks = []
    for section, heading in headings.items():
        lines = [f"{line.quantity} {spell(line) if spell else line.name}" for line in gather(deck.of(section))]
        if lines:
            blocks.append("\n".join([heading, *lines] if heading else lines))
    return "\n\n".join(blocks) + "\n"


def write_csv(deck: Deck) -> str:
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(["Quantity", "Name", "Section"])
    for section in deck.sections():
        writer.writerows([line.quantity, _as_text(line.name), section] for line in gather(deck.of(section)))
    return output.getvalue()


def _as_text(name: str) -> str:
    """Quote a name such as “+2 Mace”, which a spreadsheet would run as a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
