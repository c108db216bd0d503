"""Sizes and copies, limited pools and team decks."""

import re
from collections.abc import Sequence

from engine.decks import checks
from engine.decks.checks import called, problem
from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine, gather
from engine.decks.formats import RulesInForce
from engine.decks.problems import Problem, Rule, Severity
from engine.games.magic.cards.characteristics import BASIC_TYPES, is_basic_land
from engine.games.magic.decks.formats import has_commander, is_limited
from engine.games.magic.decks.vocabulary import COMMANDER, COMPANION, comprehensive, tournament
from engine.text import Text

PLAYED = (COMMANDER, COMPANION, MAIN, SIDEBOARD)

_OWN_LIMIT = re.compile(r"A deck can have (?:any number of|up to (\w+)|only (one)) cards? named")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_OWN_LIMITS = {word: number for number, word in enumerate(_NUMBERS, 1)}
_FREE_COMMANDERS = ("The Prismatic Piper", "Faceless One")
_SIZE_RULES = {"commander": "903.5a", "duel": "903.5a", "brawl": "903.12d", "commander-draft": "903.13f"}

_SHARED = Text(
    "{card} is in more than one of the team’s decks.",
    "La carte {card} figure dans plusieurs decks de l’équipe.",
)


def size_rule(rules: RulesInForce) -> Rule:
    return comprehensive(_SIZE_RULES.get(rules.key, "100.2b" if is_limited(rules) else "100.2a"))


def sideboard_rule(rules: RulesInForce) -> Rule:
    if rules.key == "two-headed-giant":
        return tournament("9.5")
    return size_rule(rules) if has_commander(rules) else comprehensive("100.4b" if is_limited(rules) else "100.4a")


def check_sizes(deck: Deck, rules: RulesInForce) -> list[Problem]:
    least, most, spare = (rules.number(key) for key in ("main_min", "main_max", "sideboard_max"))
    problems = checks.check_size(deck.of(COMMANDER, MAIN), least, most, size_rule(rules))
    return problems + checks.check_size(
        deck.of(SIDEBOARD), None, spare, sideboard_rule(rules), checks.THE_SIDEBOARD, SIDEBOARD
    )


def check_copies(deck: Deck, rules: RulesInForce) -> list[Problem]:
    usual = rules.number("copies")
    if usual is None:
        return []
    rule = comprehensive("903.5b" if has_commander(rules) else "100.2a")
    return checks.check_copies(deck.of(*PLAYED), lambda line: _copy_limit(line, usual), rule)


def _copy_limit(line: DeckLine, usual: int) -> int | None:
    if line.card is None:
        return usual
    if own := _OWN_LIMIT.search(line.card.text):  # 113.6n
        word = own[1] or own[2]
        return _OWN_LIMITS.get(word, usual) if word else None
    return None if is_basic_land(line.card) else usual


def is_free_land(line: DeckLine) -> bool:
    """A limited deck adds the five basic lands at will, but snow lands and Wastes must be opened."""
    return line.name in BASIC_TYPES


def check_pool(deck: Deck, pool: Deck, rules: RulesInForce) -> list[Problem]:
    def is_free(line: DeckLine) -> bool:
        return is_free_land(line) or (line.section == COMMANDER and line.name in _FREE_COMMANDERS)  # 903.13e

    rule = comprehensive("903.13e" if has_commander(rules) else "100.2b")
    return checks.check_pool([line for line in deck.lines if not is_free(line)], pool, rule)


def check_unified(decks: Sequence[Deck]) -> list[Problem]:
    seen: set[str] = set()
    problems = []
    for deck in decks:
        lines = [line for line in gather(deck.of(*PLAYED)) if not (line.card and is_basic_land(line.card))]
        for line in (line for line in lines if line.key in seen):
            severity = Severity.ILLEGAL if line.card else Severity.UNVERIFIED
            problems.append(
                problem("shared_card", _SHARED.format(card=called(line)), tournament("8.4"), line, severity)
            )
        seen.update(line.key for line in lines)
    return problems
