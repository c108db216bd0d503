"""Magic's deck rules, and whether a deck may be presented for a game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from sys import intern
from typing import Any

from engine.cards.card import Card
from engine.cards.catalogue import Catalogue
from engine.decks import checks
from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine, gather
from engine.decks.formats import RulesInForce, Ruling
from engine.decks.listing import OUTSIDE, Grammar, Listing
from engine.decks.problems import Problem, Severity
from engine.decks.rules import DeckRules, Export, Presentation
from engine.games.magic.decks import construction
from engine.games.magic.decks.announcements import BANS_END
from engine.games.magic.decks.arranging import arrange
from engine.games.magic.decks.commanders import check_commanders
from engine.games.magic.decks.companions import check_companions, check_condition, declared_companions
from engine.games.magic.decks.construction import PLAYED, check_card_kinds, check_extra_deck, check_sizes, is_free_land
from engine.games.magic.decks.files import EXPORTS, is_xml, read_xml
from engine.games.magic.decks.formats import (
    COMMANDER,
    FORMATS,
    GROUPS,
    OTHER_GROUPS,
    OUTSIDE_HEADINGS,
    SECTIONS,
    SETTINGS,
    comprehensive,
    has_commander,
    is_limited,
    tournament,
)
from engine.games.magic.decks.legality import check_legality, legality_filter, list_bans
from engine.text import Text

_SIDEBOARDING = tournament("3.16")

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
    bans_end = BANS_END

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

    def card_filter(self, rules: RulesInForce, catalogue: Catalogue) -> Callable[[Card], bool]:
        is_legal = legality_filter(rules, catalogue)
        extra_deck = construction.EXTRA_DECKS.get(rules.key)

        def allows(card: Card) -> bool:
            if construction.is_ordinary(card):
                return is_legal(card)
            line = DeckLine(construction.home_of(card) or MAIN, 1, card.name, card)
            return not check_card_kinds([line], rules) and (line.section == extra_deck or is_legal(card))

        return allows

    def trim(self, card: Card) -> Card:
        """Share what thousands of cards have in common."""
        if not construction.is_ordinary(card):
            return card.brief()
        return Card(
            card.key,
            card.name,
            card.names,
            cost=card.cost,
            sets=tuple(map(intern, card.sets)),
            legalities=_interned(tuple(card.legalities.items())),
            facts=_interned(tuple((key, card.facts[key]) for key in ("as_of", "preview") if key in card.facts)),
        )

    def bans(self, rules: RulesInForce, banned_in: Callable[[str], Iterable[Card]]) -> list[Ruling]:
        return list_bans(rules, banned_in)

    def check_pool(self, deck: Deck, pool: Deck, rules: RulesInForce) -> list[Problem]:
        return construction.check_pool(deck, pool, rules)

    def check_without_pool(self, rules: RulesInForce) -> list[Problem]:
        return [Problem("no_pool", _NO_POOL, Severity.NOTE, *comprehensive("100.2b"))] if is_limited(rules) else []

    def check_team(self, decks: Sequence[Deck], rules: RulesInForce) -> list[Problem]:
        return [] if is_limited(rules) else construction.check_unified(decks)

    def check_sideboarding(self, registered: Deck, presented: Presentation, rules: RulesInForce) -> list[Problem]:
        return _check_between_games(registered, presented, rules)


def _check_between_games(registered: Deck, presented: Presentation, rules: RulesInForce) -> list[Problem]:
    """Swaps need not be even. `presented.uses` names the companion that the player reveals, if any."""
    deck = presented.deck
    if presented.is_first_played:
        problems = checks.check_unchanged(deck.of(COMMANDER, MAIN), registered.of(COMMANDER, MAIN), _SIDEBOARDING)
    else:
        brought = [line for line in deck.of(*PLAYED) if not (is_limited(rules) and is_free_land(line))]
        problems = checks.check_registered(brought, registered.of(*PLAYED), _SIDEBOARDING)
        problems += check_sizes(Deck((*deck.of(COMMANDER, MAIN), *_left_out(registered, deck))), rules)
        problems += check_card_kinds(deck.of(MAIN), rules)
    if has_commander(rules) and presented.game > 1:
        problems += checks.check_unchanged(deck.of(COMMANDER), registered.of(COMMANDER), _SIDEBOARDING)
        problems += check_commanders(deck, rules)
    return list(dict.fromkeys(problems + _check_companion(registered, presented, rules)))


def _left_out(registered: Deck, deck: Deck) -> list[DeckLine]:
    """The sideboard is whatever the player did not present, whether or not the presented list shows it."""
    played = deck.counts(COMMANDER, MAIN)
    spare = (
        replace(line, section=SIDEBOARD, quantity=line.quantity - played[line.name])
        for line in gather(registered.of(COMMANDER, MAIN, SIDEBOARD))
    )
    return [line for line in spare if line.quantity > 0]


def _check_companion(registered: Deck, presented: Presentation, rules: RulesInForce) -> list[Problem]:
    """103.2b: revealing is a choice made each game, so a broken condition only matters to a player who reveals."""
    deck = presented.deck
    outside = gather(
        [*_left_out(registered, deck), *(line for line in declared_companions(registered) if line.section != SIDEBOARD)]
    )
    revealed = [line for line in outside if line.name in presented.uses]
    absent = [DeckLine(SIDEBOARD, 1, name) for name in presented.uses if name not in {line.name for line in revealed}]
    if presented.uses:
        faults = [fault for line in revealed for fault in check_condition(line, deck, rules)]
        return faults + checks.check_registered(absent, (), _SIDEBOARDING)
    declared = {line.name for line in declared_companions(registered)}
    return [
        fault
        for line in outside
        if line.name in declared
        for fault in check_condition(line, deck, rules, Severity.NOTE)
    ]


@lru_cache(maxsize=4096)
def _interned(items: tuple[tuple[str, Any], ...]) -> Mapping[str, Any]:
    """Return the same dictionary for equal items, to save memory."""
    return dict(items)


DECKS = MagicDecks()
