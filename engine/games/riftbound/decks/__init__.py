"""Riftbound's decks. The chosen champion has its own section, so `main` holds the other 39 cards."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from engine.cards.catalogue import Catalogue
from engine.decks import checks
from engine.decks.checks import called, problem
from engine.decks.deck import Deck, DeckLine, shared_by
from engine.decks.formats import RulesInForce
from engine.decks.listing import Listing
from engine.decks.problems import Problem
from engine.decks.rules import DeckRules, Export, Presentation
from engine.games.riftbound.decks import between_games, construction, parts, placing, reading, writing
from engine.games.riftbound.decks.formats import FORMATS, SETTINGS
from engine.text import Text

_SHARED = Text("Teammates may not both use {card}.", "Deux coéquipiers ne peuvent pas utiliser tous deux {card}.")
_NOT_SHARED = {parts.LEGEND: ("shared_legend", "484.8.g"), parts.BATTLEFIELDS: ("shared_battlefield", "484.8.h")}


class RiftboundDecks(DeckRules):
    sections = parts.SECTIONS
    groups = parts.GROUPS
    formats = FORMATS
    settings = SETTINGS

    def read(self, text: str) -> Listing:
        listing = reading.read_own_forms(text, self.grammar) or super().read(text)
        return replace(listing, cards=[reading.spell_out(written) for written in listing.cards])

    def resolve(self, listing: Listing, catalogue: Catalogue) -> tuple[list[DeckLine], list[Problem]]:
        lines, problems = super().resolve(listing, catalogue)
        return reading.take_champion_out(lines) if isinstance(listing, reading.WholeListing) else lines, problems

    def arrange(self, lines: Sequence[DeckLine], rules: RulesInForce) -> tuple[list[DeckLine], list[Problem]]:
        return placing.place(lines, rules)

    def check(self, deck: Deck, rules: RulesInForce) -> list[Problem]:
        return construction.check(deck, rules)

    def check_pool(self, deck: Deck, pool: Deck, rules: RulesInForce) -> list[Problem]:
        """Basic runes are free."""
        opened = (line for line in deck.lines if parts.home(line) != parts.RUNES)
        return checks.check_pool(opened, pool, parts.tournament("602.4", rules))

    def check_team(self, decks: Sequence[Deck], rules: RulesInForce) -> list[Problem]:
        """The rule is the 2v2 mode's: teammates who each play their own duel may share anything."""
        if rules.key != "2v2":
            return []
        return [
            problem(code, _SHARED.format(card=called(line)), parts.core(number), line)
            for section, (code, number) in _NOT_SHARED.items()
            for line in shared_by(decks, section)
        ]

    def check_sideboarding(self, registered: Deck, presented: Presentation, rules: RulesInForce) -> list[Problem]:
        return between_games.check_sideboarding(registered, presented, rules)

    @cached_property
    def exports(self) -> tuple[Export, ...]:
        return writing.EXPORTS


DECKS = RiftboundDecks()
