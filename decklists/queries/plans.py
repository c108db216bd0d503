"""Trying swaps on a registered list."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from decklists.models import Decklist
from decklists.queries.formats import rules_in_force
from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine, gather
from engine.decks.problems import Problem, Severity
from engine.decks.rules import Presentation, Section
from tournaments.models import Event
from web.errors import ActionRefusedError


class Move(NamedTuple):
    name: str
    copies: int
    source: str
    target: str


@dataclass(frozen=True)
class Trial:
    deck: Deck
    problems: list[Problem]
    missing: list[str]
    """Cards that the moves name and the list no longer has there."""
    is_settled: bool = True
    """Whether the registered list is legal, without which allowed swaps do not make a legal deck."""

    @property
    def is_allowed(self) -> bool:
        return not self.missing and all(problem.severity is not Severity.ILLEGAL for problem in self.problems)


def has_sideboard(event: Event, format_key: str) -> bool:
    return rules_in_force(event, format_key).number("sideboard_max") != 0


def refuse_without_sideboard(decklist: Decklist) -> None:
    if not has_sideboard(decklist.event, decklist.format_key):
        raise ActionRefusedError(_("This format has no sideboard."), "no_sideboard")


class Sideboarder:
    """Tries swaps for the second game of a match, with the check that judges and the table use."""

    def __init__(self, decklist: Decklist) -> None:
        self.registered = decklist.deck
        self._is_legal = decklist.status == Decklist.Status.LEGAL
        self._decks = decklist.event.game.decks
        self._rules = rules_in_force(decklist.event, decklist.format_key)

    def attempt(self, moves: Iterable[Move]) -> Trial:
        deck, missing = self.registered, []
        for move in moves:
            if deck.counts(move.source)[move.name] < move.copies:
                missing.append(move.name)
            deck = deck.moved(*move)
        return Trial(
            deck, self._decks.check_presented(self.registered, Presentation(deck), self._rules), missing, self._is_legal
        )

    def replacements(self) -> dict[Section, list[DeckLine]]:
        """For each section of one card, such as a chosen champion, the cards that the game lets take its place."""
        found = {}
        for section in self._decks.sections:
            held = self.registered.of(section.key)
            if section.key in (MAIN, SIDEBOARD) or self.registered.size(section.key) != 1 or not held[0].card:
                continue
            others = (line for source in (MAIN, SIDEBOARD) for line in gather(self.registered.of(source)))
            alike = [line for line in others if line.card and line.card.group == held[0].card.group]
            allowed = [line for line in alike if self.attempt(self.exchange(section, line)).is_allowed]
            if allowed := [line for line in allowed if line.name != held[0].name]:
                found[section] = allowed
        return found

    def exchange(self, section: Section, line: DeckLine) -> list[Move]:
        held = self.registered.of(section.key)[0]
        return [Move(held.name, 1, section.key, line.section), Move(line.name, 1, line.section, section.key)]
