"""A card's characteristics in a deck: those of its front face, or of both halves of a split card (709.4)."""

import re

from engine.cards.card import Card

FACES = " // "
TEXT_FACES = "\n//\n"
BASIC_TYPES = {"Plains": "W", "Island": "U", "Swamp": "B", "Mountain": "R", "Forest": "G"}
SPLIT_LAYOUTS = ("split", "aftermath")

_GROUPS = ("Land", "Creature", "Planeswalker", "Battle", "Instant", "Sorcery", "Artifact", "Enchantment")
_SYMBOL = re.compile(r"\{([^{}]+)\}")
_REMINDER = re.compile(r" ?\([^()]*\)")
_DASH = re.compile(r"\s[—–-]\s")
_ALSO_CREATURE = re.compile(r"isn't on the battlefield, it's a \S+ (\w+) creature")


def symbols(cost: str) -> list[str]:
    return _SYMBOL.findall(cost)


def mana_value(cost: str) -> float:
    """202.3: X is 0, and a hybrid symbol counts as its larger half."""
    halves = (symbol.split("/")[0] for symbol in symbols(cost))
    return float(sum(int(half) if half.isdecimal() else half not in ("X", "Y", "Z") for half in halves))


def group_of(type_line: str) -> str:
    words = _DASH.split(type_line.split(FACES)[0])[0].title().split()
    return next((kind.lower() for kind in _GROUPS if kind in words), "other")


def cost_of(card: Card) -> str:
    return "".join(_in_deck(card, card.cost_text.split(FACES)))


def text_of(card: Card) -> str:
    """Without reminder text."""
    return _REMINDER.sub("", full_text_of(card))


def full_text_of(card: Card) -> str:
    return "\n".join(_in_deck(card, card.text.split(TEXT_FACES)))


def types_of(card: Card) -> set[str]:
    """Supertypes and card types."""
    types = {word for face in _type_lines(card) for word in face[0].title().split()}
    return types | {"Creature"} if _ALSO_CREATURE.search(card.text) else types


def subtypes_of(card: Card) -> set[str]:
    subtypes = {word for face in _type_lines(card) for part in face[1:] for word in part.split()}
    return subtypes | set(_ALSO_CREATURE.findall(card.text))


def is_basic_land(card: Card) -> bool:
    """205.4c: snow basics and Wastes too."""
    return "Basic" in card.type_line and {"Basic", "Land"} <= types_of(card)


def land_colours(card: Card) -> set[str]:
    return {BASIC_TYPES[subtype] for subtype in subtypes_of(card) if subtype in BASIC_TYPES}


def identity_of(card: Card) -> set[str] | None:
    """None when the catalogue does not say."""
    return set(card.facts["identity"]) | land_colours(card) if "identity" in card.facts else None


def identity_from_text(card: Card) -> str:
    """903.4, for a card whose source gives no identity."""
    written = "".join(symbols(card.cost_text + _REMINDER.sub("", card.text))).upper()
    return "".join(colour for colour in "WUBRG" if colour in written)


def _type_lines(card: Card) -> list[list[str]]:
    return [_DASH.split(face) for face in _in_deck(card, card.type_line.split(FACES))]


def _in_deck(card: Card, faces: list[str]) -> list[str]:
    return faces if card.facts.get("layout") in SPLIT_LAYOUTS else faces[:1]
