"""Magic's deck rules."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from engine.decks.deck import Deck, DeckLine
from engine.decks.formats import RulesInForce
from engine.decks.grammar import Grammar
from engine.decks.listing import OUTSIDE, Listing
from engine.decks.problems import Problem, Severity
from engine.decks.rules import DeckRules, Export, Presentation
from engine.games.magic.decks import construction
from engine.games.magic.decks.arranging import arrange
from engine.games.magic.decks.commanders import check_commanders
from engine.games.magic.decks.companions import check_companions
from engine.games.magic.decks.exports import EXPORTS
from engine.games.magic.decks.extra_decks import check_card_kinds, check_extra_deck
from engine.games.magic.decks.formats import FORMATS, SETTINGS, has_commander, is_limited
from engine.games.magic.decks.legality import check_legality
from engine.games.magic.decks.markup import is_xml, read_xml
from engine.games.magic.decks.sideboarding import check_sideboarding
from engine.games.magic.decks.vocabulary import GROUPS, OTHER_GROUPS, OUTSIDE_HEADINGS, SECTIONS, comprehensive
from engine.text import Text

_ARENA_DOMINARIA = "DAR:"
_NO_POOL = Text(
    "No pool is recorded for this list, so its cards were not compared with one.",
    "Aucun pool n’est enregistré pour cette liste : ses cartes n’ont pas pu y être comparées.",
)


class MagicDecks(DeckRules):
    sections = SECTIONS
    groups = GROUPS
    formats = FORMATS
    settings = SETTINGS

    @cached_property
    def grammar(self) -> Grammar:
        return super().grammar.extended(dict.fromkeys(OUTSIDE_HEADINGS, OUTSIDE), OTHER_GROUPS)

    @cached_property
    def exports(self) -> tuple[Export, ...]:
        return EXPORTS

    def read(self, text: str) -> Listing:
        listing = read_xml(text, self.grammar) if is_xml(text) else super().read(text)
        for index, card in enumerate(listing.cards):
            if card.references and card.references[0].upper().startswith(_ARENA_DOMINARIA):
                number = card.references[0][len(_ARENA_DOMINARIA) :]
                listing.cards[index] = replace(card, references=(f"DOM:{number}",))
        return listing

    def arrange(self, lines: Sequence[DeckLine], rules: RulesInForce) -> tuple[list[DeckLine], list[Problem]]:
        return arrange(lines, rules)

    def check(self, deck: Deck, rules: RulesInForce) -> list[Problem]:
        misplaced = check_card_kinds(deck.lines, rules)
        refused = {problem.card for problem in misplaced}
        return [
            *construction.check_sizes(deck, rules),
            *construction.check_copies(deck, rules),
            *misplaced,
            *check_legality([line for line in deck.of(*construction.PLAYED) if line.name not in refused], rules),
            *(check_commanders(deck, rules) if has_commander(rules) else ()),
            *check_companions(deck, rules),
            *check_extra_deck(deck, rules),
        ]

    def check_pool(self, deck: Deck, pool: Deck, rules: RulesInForce) -> list[Problem]:
        return construction.check_pool(deck, pool, rules)

    def check_without_pool(self, rules: RulesInForce) -> list[Problem]:
        return [Problem("no_pool", _NO_POOL, Severity.NOTE, *comprehensive("100.2b"))] if is_limited(rules) else []

    def check_team(self, decks: Sequence[Deck], rules: RulesInForce) -> list[Problem]:
        return [] if is_limited(rules) else construction.check_unified(decks)

    def check_sideboarding(self, registered: Deck, presented: Presentation, rules: RulesInForce) -> list[Problem]:
        return check_sideboarding(registered, presented, rules)


DECKS = MagicDecks()
