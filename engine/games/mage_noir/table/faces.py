"""Mage Noir's cards as the table draws them."""

from dataclasses import replace

from engine.cards.card import Card
from engine.games.mage_noir.table.mana import ELEMENTS, TONES
from engine.table.dealing import plain_face, read_numbers
from engine.table.faces import Face

_KINDS = {"permanent": "lasting", "equipment": "lasting", "ritual": "lasting"}
_TONES = {name.fr: TONES[key] for key, name in ELEMENTS.items()}


def read_face(card: Card) -> Face:
    return replace(
        plain_face(card),
        kind=_KINDS.get(card.group, card.group),
        tone=_TONES.get(card.facts.get("element", ""), ""),
        stats=str(read_numbers(card.facts, "life").get("life", "")),
    )
