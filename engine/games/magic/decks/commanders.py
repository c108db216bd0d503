"""Who may lead a deck, alone or in a pair, and what the deck may then hold."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations

from engine.cards.card import Card
from engine.decks.checks import called, problem
from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine, gather
from engine.decks.formats import RulesInForce
from engine.decks.problems import Choice, Problem, Severity
from engine.games.magic.cards.characteristics import (
    identity_of,
    is_basic_land,
    land_colours,
    subtypes_of,
    text_of,
    types_of,
)
from engine.games.magic.decks.formats import COMMANDER, COMPANION, comprehensive
from engine.text import Text, join

_PARTNER = re.compile(r"^(?:Partner(?: ?— ?(.+))?|(Friends forever))$", re.MULTILINE)
_PARTNER_WITH = re.compile(r"^Partner with (.+)$", re.MULTILINE)
_CHOOSES_COLOUR = "is your commander, choose a color"
_MOST_CHOICES = 8
_MOST_PAIRED = 40
_COLOURS = {
    "W": Text("white", "blanc"),
    "U": Text("blue", "bleu"),
    "B": Text("black", "noir"),
    "R": Text("red", "rouge"),
    "G": Text("green", "vert"),
}

_NONE = Text("The deck has no commander.", "Le deck n’a pas de commandant.")
_WHICH = Text(
    "Which card is the commander? Write it under a “Commander” heading.",
    "Quelle carte est le commandant ? Inscrivez-la sous un titre « Commandant ».",
)
_TOO_MANY = Text(
    "The list has {count} commanders; a deck has one, or two partners.",
    "La liste compte {count} commandants ; un deck en a un, ou deux partenaires.",
)
_CANNOT_LEAD = Text("{card} cannot be a commander.", "La carte {card} ne peut pas être un commandant.")
_NOT_PARTNERS = Text(
    "{card} and {other} cannot be commanders together.", "{card} et {other} ne peuvent pas être commandants ensemble."
)
_OFF_COLOUR = Text(
    "{card} is outside the commander’s colour identity: {colours}.",
    "La carte {card} sort de l’identité couleur du commandant : {colours}.",
)
_OFF_COLOUR_LAND = Text(
    "{card} makes mana outside the commander’s colour identity (see also 903.5c): {colours}.",
    "La carte {card} produit du mana hors de l’identité couleur du commandant (voir aussi 903.5c) : {colours}.",
)
_NO_FACTS = Text(
    "The catalogue does not give the colour identity of {card}: a judge must check it.",
    "Le catalogue ne donne pas l’identité couleur de {card} : un arbitre doit la vérifier.",
)
_BENDS_RULES = Text(
    "{card} changes what its deck may hold: a judge must check the colours.",
    "La carte {card} modifie ce que son deck peut contenir : un arbitre doit vérifier les couleurs.",
)


def can_lead(card: Card, rules: RulesInForce) -> bool:
    if "can be your commander" in text_of(card):  # 903.3a
        return True
    types = types_of(card)
    # Vehicles and Spacecraft that have a power have been allowed since July 2025.
    crewed = subtypes_of(card) & {"Vehicle", "Spacecraft"} and card.facts.get("has_power")
    walks = "Planeswalker" in types and rules.values.get("planeswalker_commanders")  # 903.12c
    return "Legendary" in types and bool("Creature" in types or crewed or walks)


def can_lead_together(first: Card, second: Card, rules: RulesInForce) -> bool:
    return any(
        can_lead(one, rules) and (_takes_background(one, other) or (can_lead(other, rules) and _partners(one, other)))
        for one, other in ((first, second), (second, first))
    )


def is_command(lines: Sequence[DeckLine], rules: RulesInForce) -> bool:
    """Whether these lines, and no other, could be a deck's commanders."""
    cards = _cards(lines)
    if len(cards) != sum(line.quantity for line in lines):
        return False
    if len(cards) == 1:
        return can_lead(cards[0], rules)
    return len(cards) == 2 and can_lead_together(cards[0], cards[1], rules)


def possible_commands(
    lines: Sequence[DeckLine], rules: RulesInForce, deck: Sequence[DeckLine] = ()
) -> list[tuple[DeckLine, ...]]:
    """Return the cards, or else the pairs, of `lines` that could lead `deck`, by default those same lines."""
    legends = [
        line
        for line in lines
        if line.card and line.quantity == 1 and ("Legendary" in line.card.type_line or "commander" in line.card.text)
    ]
    needed = {colour for card in _cards(gather(deck or lines)) for colour in identity_of(card) or ()}

    def leading(commands: Iterable[tuple[DeckLine, ...]]) -> list[tuple[DeckLine, ...]]:
        return [one for one in commands if not _lacking(_cards(one), needed) and is_command(one, rules)]

    return leading(combinations(legends, 1)) or leading(combinations(legends[:_MOST_PAIRED], 2))


def check_commanders(deck: Deck, rules: RulesInForce) -> list[Problem]:
    lines = deck.of(COMMANDER)
    if not lines:
        return [_ask_for_commander(deck, rules)]
    if deck.size(COMMANDER) > 2:
        message = _TOO_MANY.format(count=deck.size(COMMANDER))
        return [problem("too_many_commanders", message, comprehensive("702.124a"), lines[-1])]
    if any(line.card is None for line in lines):
        return []
    return _check_command(lines, rules) + _check_identity(deck, _cards(lines), rules)


def _cards(lines: Iterable[DeckLine]) -> list[Card]:
    return [line.card for line in lines if line.card for _ in range(min(line.quantity, 3))]


def _partners(one: Card, other: Card) -> bool:
    """Whether two cards share a kind of partner ability (702.124)."""
    text, other_text = text_of(one), text_of(other)
    if _partner_kinds(text) & _partner_kinds(other_text):
        return True
    if other.name in _PARTNER_WITH.findall(text) and one.name in _PARTNER_WITH.findall(other_text):
        return True
    return "Doctor's companion" in text and subtypes_of(other) == {"Time", "Lord", "Doctor"}


def _partner_kinds(text: str) -> set[str]:
    return {(kind or older).strip().lower() for kind, older in _PARTNER.findall(text)}


def _takes_background(one: Card, other: Card) -> bool:
    return (
        "Choose a Background" in text_of(one) and "Background" in subtypes_of(other) and "Legendary" in types_of(other)
    )


def _ask_for_commander(deck: Deck, rules: RulesInForce) -> Problem:
    commands = possible_commands(deck.of(MAIN, SIDEBOARD), rules, deck.of(MAIN))
    if not commands and all(line.card for line in deck.of(MAIN, SIDEBOARD)):
        return problem("no_commander", _NONE, comprehensive("903.3"))
    alone = [command[0] for command in commands if len(command) == 1][:_MOST_CHOICES]
    choices = tuple(Choice(called(line), line.line, f"Commander: {line.name}") for line in alone if line.line)
    return Problem("ambiguous_commander", _WHICH, Severity.UNVERIFIED, *comprehensive("903.3"), choices=choices)


def _check_command(lines: Sequence[DeckLine], rules: RulesInForce) -> list[Problem]:
    if is_command(lines, rules) or not all(line.card and line.card.type_line for line in lines):
        return []
    rule = comprehensive("903.12c" if rules.key == "brawl" else "903.3")
    paired = len(_cards(lines)) == 2
    problems = [
        problem("invalid_commander", _CANNOT_LEAD.format(card=called(line)), rule, line)
        for line in lines
        if line.card and not can_lead(line.card, rules) and not (paired and "Background" in subtypes_of(line.card))
    ]
    if paired:
        message = _NOT_PARTNERS.format(card=called(lines[0]), other=called(lines[-1]))
        problems.append(problem("not_partners", message, comprehensive("702.124a"), lines[-1]))
    return problems


def _lacking(commanders: Sequence[Card], needed: set[str]) -> set[str]:
    """Return the needed colours that the commanders lack. One that chooses a colour covers one more (903.4b)."""
    lacking = needed.difference(*(identity_of(card) or () for card in commanders))
    return lacking if len(lacking) > sum(_CHOOSES_COLOUR in card.text for card in commanders) else set()


def _check_identity(deck: Deck, commanders: Sequence[Card], rules: RulesInForce) -> list[Problem]:
    lines = gather(deck.of(COMMANDER, MAIN, COMPANION))
    identities = {line.key: identity_of(line.card) for line in lines if line.card}
    doubts = [
        problem(
            "unknown_identity", _NO_FACTS.format(card=called(line)), comprehensive("903.4"), line, Severity.UNVERIFIED
        )
        for line in lines
        if line.card and identities[line.key] is None
    ]
    if any(identities[card.key] is None for card in commanders):
        return doubts
    allowed = set().union(*(identities[card.key] or () for card in commanders))
    if rules.key == "brawl" and not allowed:
        lines = _without_one_basic_type(lines)
    for _ in range(sum(_CHOOSES_COLOUR in card.text for card in commanders)):
        extra = [colour for line in lines for colour in sorted(identities.get(line.key) or ()) if colour not in allowed]
        allowed |= {max(extra, key=extra.count)} if extra else set()
    faults = [
        _off_colour(line, extra) for line in lines if (extra := sorted((identities.get(line.key) or set()) - allowed))
    ]
    bender = next((line for line in deck.of(COMMANDER) if line.card and "Rulebreaker" in line.card.text), None)
    if faults and bender:
        message = _BENDS_RULES.format(card=called(bender))
        return [problem("unknown_identity", message, comprehensive("113.6n"), bender, Severity.UNVERIFIED)]
    return doubts + faults


def _without_one_basic_type(lines: Sequence[DeckLine]) -> list[DeckLine]:
    """Drop the basic lands of one type, which a colourless Brawl deck may hold (903.12e)."""
    colours = {line.key: land_colours(line.card) for line in lines if line.card and is_basic_land(line.card)}
    basics = [line for line in lines if colours.get(line.key)]
    chosen = colours[max(basics, key=lambda line: line.quantity).key] if basics else set()
    return [line for line in lines if colours.get(line.key) != chosen]


def _off_colour(line: DeckLine, colours: Sequence[str]) -> Problem:
    by_land_type = line.card and land_colours(line.card) >= set(colours)
    message, number = (_OFF_COLOUR_LAND, "903.5d") if by_land_type else (_OFF_COLOUR, "903.5c")
    named = join(name for colour, name in _COLOURS.items() if colour in colours)
    return problem("colour_identity", message.format(card=called(line), colours=named), comprehensive(number), line)
