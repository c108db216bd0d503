"""The ten companions. Their conditions test the starting deck, commander included (702.139b)."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from engine.cards.card import Card, name_key
from engine.decks.checks import called, problem
from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine, gather, size
from engine.decks.formats import RulesInForce
from engine.decks.problems import Problem, Severity
from engine.games.magic.cards.characteristics import (
    cost_of,
    full_text_of,
    land_colours,
    subtypes_of,
    symbols,
    text_of,
    types_of,
)
from engine.games.magic.decks.formats import COMMANDER, COMPANION, comprehensive
from engine.text import Text, join

_PERMANENTS = {"Artifact", "Battle", "Creature", "Enchantment", "Land", "Planeswalker"}
_CARD_TYPES = sorted(_PERMANENTS | {"Instant", "Sorcery", "Kindred", "Tribal"})
_KAHEERA_TYPES = {"Cat", "Elemental", "Nightmare", "Dinosaur", "Beast"}
_YORION, _YORION_EXTRA = "Yorion, Sky Nomad", 20
_GRANTED = re.compile(r'"[^"]*"|“[^”]*”')
_ACTIVATED_KEYWORD = re.compile(
    r"(?:^|, |— )(?:equip|crew|saddle|station|fortify|reconfigure|level up|outlast|unearth|embalm|eternalize|encore"
    r"|scavenge|transmute|transfigure|reinforce|craft with|aura swap|(?:commander )?ninjutsu|[\w ]*cycling)"
    r"\b(?! abilit| cost)",
    re.IGNORECASE | re.MULTILINE,
)
_MOST_NAMED = 5
_CONDITION = comprehensive("702.139a")

_NOT_A_COMPANION = Text("{card} is not a companion.", "La carte {card} n’est pas un compagnon.")
_SEVERAL = Text("A deck has one companion at most.", "Un deck ne peut avoir qu’un compagnon.")
_BANNED = Text("{card} is banned as a companion.", "La carte {card} est bannie en tant que compagnon.")
_UNMET = Text(
    "{card} cannot be this deck’s companion because of {cards}.",
    "La carte {card} ne peut pas être le compagnon de ce deck à cause de : {cards}.",
)
_TOO_SMALL = Text(
    "{card} needs a deck of at least {limit} cards to be its companion; this one has {count}.",
    "La carte {card} exige un deck d’au moins {limit} cartes pour en être le compagnon ; celui-ci en compte {count}.",
)
_UNSETTLED = Text(
    "The catalogue cannot settle the companion condition of {card}: a judge must check it.",
    "Le catalogue ne permet pas de vérifier la condition de compagnon de {card} : un arbitre doit le faire.",
)

_Breakers = Callable[[Sequence[DeckLine]], list[DeckLine]]


def _is_land(card: Card) -> bool:
    return "Land" in types_of(card)


def _is_permanent(card: Card) -> bool:
    return bool(types_of(card) & _PERMANENTS)


def _has_activated_ability(card: Card) -> bool:
    """Basic land types bring a mana ability (305.6); an ability in quotes belongs to something else."""
    own = _GRANTED.sub("", text_of(card))
    reminded = re.search(r"^\([^()]*:", _GRANTED.sub("", full_text_of(card)), re.MULTILINE)
    return bool(":" in own or reminded or _ACTIVATED_KEYWORD.search(own) or land_colours(card))


def _suits_kaheera(card: Card) -> bool:
    every_type = re.search(r"^Changeling|is every creature type", text_of(card), re.MULTILINE)
    return "Creature" not in types_of(card) or bool(subtypes_of(card) & _KAHEERA_TYPES or every_type)


def _each(suits: Callable[[Card], bool]) -> _Breakers:
    return lambda lines: [line for line in lines if line.card and not suits(line.card)]


def _repeated_nonlands(lines: Sequence[DeckLine]) -> list[DeckLine]:
    return [line for line in lines if line.card and line.quantity > 1 and not _is_land(line.card)]


def _outside_shared_type(lines: Sequence[DeckLine]) -> list[DeckLine]:
    spells = [(line, types_of(line.card)) for line in lines if line.card and not _is_land(line.card)]
    counts = Counter(kind for _, types in spells for kind in types)
    shared = max(_CARD_TYPES, key=lambda kind: counts[kind])
    return [line for line, types in spells if shared not in types]


_BREAKERS: dict[str, _Breakers] = {
    "Gyruda, Doom of Depths": _each(lambda card: (card.cost or 0) % 2 == 0),
    "Jegantha, the Wellspring": _each(lambda card: len(set(symbols(cost_of(card)))) == len(symbols(cost_of(card)))),
    "Kaheera, the Orphanguard": _each(_suits_kaheera),
    "Keruga, the Macrosage": _each(lambda card: _is_land(card) or (card.cost or 0) >= 3),
    "Lurrus of the Dream-Den": _each(lambda card: not _is_permanent(card) or (card.cost or 0) <= 2),
    "Lutri, the Spellchaser": _repeated_nonlands,
    "Obosh, the Preypiercer": _each(lambda card: _is_land(card) or (card.cost or 0) % 2 == 1),
    "Umori, the Collector": _outside_shared_type,
    "Zirda, the Dawnwaker": _each(lambda card: not _is_permanent(card) or _has_activated_ability(card)),
}


def is_companion(line: DeckLine) -> bool:
    return line.card is not None and line.card.text.startswith("Companion")


def declared_companions(deck: Deck) -> list[DeckLine]:
    return [line for line in deck.lines if COMPANION in (line.section, line.role)]


def check_companions(deck: Deck, rules: RulesInForce) -> list[Problem]:
    """Check the declared companion. One that only stands in the sideboard may be a plain card, so it gets a note."""
    declared = declared_companions(deck)
    if size(declared) > 1:
        return [problem("too_many_companions", _SEVERAL, comprehensive("103.2b"), declared[-1])]
    if declared:
        return check_condition(declared[0], deck, rules)
    waiting = (line for line in gather(deck.of(SIDEBOARD)) if is_companion(line))
    return [fault for line in waiting for fault in check_condition(line, deck, rules, Severity.NOTE)]


def check_condition(
    companion: DeckLine, deck: Deck, rules: RulesInForce, severity: Severity = Severity.ILLEGAL
) -> list[Problem]:
    if companion.card is None:
        return []
    name, starting = called(companion), gather(deck.of(COMMANDER, MAIN))

    def fault(code: str, message: Text, severity: Severity = severity) -> list[Problem]:
        return [problem(code, message, _CONDITION, companion, severity)]

    if not is_companion(companion):
        return fault("not_a_companion", _NOT_A_COMPANION.format(card=name))
    if name_key(companion.name) == name_key(str(rules.values.get("banned_companion"))):
        return fault("banned_as_companion", _BANNED.format(card=name))
    if companion.name == _YORION:
        count, limit = size(starting), (rules.number("main_min") or 0) + _YORION_EXTRA
        message = _TOO_SMALL.format(card=name, limit=limit, count=count)
        return fault("companion_condition", message) if count < limit else []
    vague = [line for line in starting if line.card and not _is_described(line.card)]
    find_breakers = _BREAKERS.get(companion.name)
    if find_breakers and (breakers := find_breakers([line for line in starting if line not in vague])):
        more = ["…"] if len(breakers) > _MOST_NAMED else []
        named = join([*map(called, breakers[:_MOST_NAMED]), *more], Text("; ", " ; "))
        return fault("companion_condition", _UNMET.format(card=name, cards=named))
    if severity is Severity.ILLEGAL and (vague or not find_breakers):
        return fault("companion_unsettled", _UNSETTLED.format(card=name), Severity.UNVERIFIED)
    return []


def _is_described(card: Card) -> bool:
    return bool(card.type_line) and (card.cost is not None or _is_land(card))
