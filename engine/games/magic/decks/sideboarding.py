"""Whether a deck may be presented for a game."""

from dataclasses import replace

from engine.decks import checks
from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine, gather
from engine.decks.formats import RulesInForce
from engine.decks.problems import Problem, Severity
from engine.decks.rules import Presentation
from engine.games.magic.decks.commanders import check_commanders
from engine.games.magic.decks.companions import check_condition, declared_companions
from engine.games.magic.decks.construction import PLAYED, check_sizes, is_free_land
from engine.games.magic.decks.extra_decks import check_card_kinds
from engine.games.magic.decks.formats import has_commander, is_limited
from engine.games.magic.decks.vocabulary import COMMANDER, tournament

_RULE = tournament("3.16")


def check_sideboarding(registered: Deck, presented: Presentation, rules: RulesInForce) -> list[Problem]:
    """Swaps need not be even. `presented.uses` names the companion that the player reveals, if any."""
    deck = presented.deck
    if presented.is_first_played:
        problems = checks.check_unchanged(deck.of(COMMANDER, MAIN), registered.of(COMMANDER, MAIN), _RULE)
    else:
        brought = [line for line in deck.of(*PLAYED) if not (is_limited(rules) and is_free_land(line))]
        problems = checks.check_registered(brought, registered.of(*PLAYED), _RULE)
        problems += check_sizes(Deck((*deck.of(COMMANDER, MAIN), *_left_out(registered, deck))), rules)
        problems += check_card_kinds(deck.of(MAIN), rules)
    if has_commander(rules) and presented.game > 1:
        problems += checks.check_unchanged(deck.of(COMMANDER), registered.of(COMMANDER), _RULE)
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
        return faults + checks.check_registered(absent, (), _RULE)
    declared = {line.name for line in declared_companions(registered)}
    return [
        fault
        for line in outside
        if line.name in declared
        for fault in check_condition(line, deck, rules, Severity.NOTE)
    ]
