"""Sizes and copies, limited pools, team decks, and the extra decks of Planechase, Archenemy and Vanguard."""

import re
from collections.abc import Sequence

from engine.cards.card import Card
from engine.decks import checks
from engine.decks.checks import called, problem
from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine, gather
from engine.decks.formats import RulesInForce
from engine.decks.problems import Problem, Rule, Severity
from engine.games.magic.cards.characteristics import BASIC_TYPES, is_basic_land, types_of
from engine.games.magic.decks.formats import (
    COMMANDER,
    COMPANION,
    PLANES,
    SCHEMES,
    VANGUARD,
    comprehensive,
    has_commander,
    is_limited,
    tournament,
)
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

EXTRA_DECKS = {"planechase": PLANES, "archenemy": SCHEMES, "vanguard": VANGUARD}
"""By format, its extra section."""

_HOMES = {"Plane": PLANES, "Phenomenon": PLANES, "Scheme": SCHEMES, "Vanguard": VANGUARD}
_RULES = {PLANES: comprehensive("901.3"), SCHEMES: comprehensive("904.3"), VANGUARD: comprehensive("902.3")}
_NONTRADITIONAL = re.compile(r"\b(?:Plane|Phenomenon|Scheme|Vanguard)\b")
_ANTE = "before playing if you're not playing for ante"
_SHARED_PLANES = 40

_PLANAR_DECK = Text("The planar deck", "Le deck planaire")
_PHENOMENA = Text("The planar deck’s share of phenomena", "La part de phénomènes du deck planaire")
_SCHEME_DECK = Text("The scheme deck", "Le deck de machinations")
_VANGUARD = Text("The Vanguard section", "La section Vanguard")
_MISPLACED = Text(
    "{card} cannot go in this part of the list.", "La carte {card} ne peut pas figurer dans cette partie de la liste."
)
_MELDED = Text(
    "{card} is the back of two meld cards: list those instead.",
    "{card} est le verso de deux cartes à assimilation : inscrivez plutôt ces cartes.",
)
_FOR_ANTE = Text("{card} is an ante card.", "La carte {card} ne se joue qu’avec une mise.")
_CONSPIRACY = Text(
    "{card} is a conspiracy: it may only stand in a limited sideboard.",
    "La carte {card} est une conspiration : elle ne peut figurer que dans une réserve de format limité.",
)
_NO_SCHEMES = Text(
    "This list has no scheme deck, so its player cannot be the archenemy.",
    "Cette liste n’a pas de deck de machinations : son joueur ne peut pas être l’Archenemy.",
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


def home_of(card: Card) -> str | None:
    """The extra section to which a card belongs."""
    return next((_HOMES[kind] for kind in types_of(card) if kind in _HOMES), None)


def is_ordinary(card: Card) -> bool:
    """Whether `check_card_kinds` lets a card into any main deck."""
    is_special = _NONTRADITIONAL.search(card.type_line) or "Conspiracy" in card.type_line or _ANTE in card.text
    return not (is_special or card.facts.get("melded"))


def check_card_kinds(lines: Sequence[DeckLine], rules: RulesInForce) -> list[Problem]:
    problems = []
    for line in lines:
        if line.card and (fault := _kind_fault(line.card, line.section, rules)):
            code, message, number = fault
            problems.append(problem(code, message.format(card=called(line)), comprehensive(number), line))
    return problems


def _kind_fault(card: Card, section: str, rules: RulesInForce) -> tuple[str, Text, str] | None:
    spare = section == SIDEBOARD and is_limited(rules)
    if section in _RULES:
        suits = section == EXTRA_DECKS.get(rules.key) and home_of(card) == section
        return None if suits else ("wrong_section", _MISPLACED, _RULES[section].number)
    if _NONTRADITIONAL.search(card.type_line) and not spare:
        return "wrong_section", _MISPLACED, "108.2a"
    if "Conspiracy" in card.type_line and not spare:
        return "conspiracy", _CONSPIRACY, "314.3" if section == MAIN and is_limited(rules) else "314.1"
    if _ANTE in card.text:
        return "ante", _FOR_ANTE, "407.3"
    return ("not_a_card", _MELDED, "108.2") if card.facts.get("melded") else None


def check_extra_deck(deck: Deck, rules: RulesInForce) -> list[Problem]:
    section = EXTRA_DECKS.get(rules.key)
    if section is None:
        return []
    lines, rule = deck.of(section), _RULES[section]
    if section == PLANES:
        return _check_planes(lines, rules)
    if section == VANGUARD:
        return checks.check_size(lines, 1, 1, rule, _VANGUARD, VANGUARD)
    if not lines:
        return [problem("no_schemes", _NO_SCHEMES, rule, severity=Severity.NOTE)]
    too_few = checks.check_size(lines, rules.number("schemes_min"), None, rule, _SCHEME_DECK, SCHEMES)
    return too_few + checks.check_copies(lines, rules.number("scheme_copies"), rule)


def _check_planes(lines: Sequence[DeckLine], rules: RulesInForce) -> list[Problem]:
    rule, least, most = _RULES[PLANES], rules.number("planes_min"), rules.number("phenomena_max")
    if players := rules.number("planar_players"):
        if not lines:
            return []
        rule, least = comprehensive("901.15a"), min(_SHARED_PLANES, (least or 0) * players)
        most = None if most is None else most * players
    phenomena = [line for line in gather(lines) if line.card and "Phenomenon" in types_of(line.card)]
    return [
        *checks.check_size(lines, least, None, rule, _PLANAR_DECK, PLANES),
        *checks.check_size(phenomena, None, most, rule, _PHENOMENA, "phenomena"),
        *checks.check_copies(lines, 1, rule),
    ]
