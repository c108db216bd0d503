"""Riftbound's cards as the table draws them."""

from dataclasses import replace

from engine.cards.card import Card
from engine.table.dealing import plain_face, read_numbers
from engine.table.faces import Face
from engine.text import Text

_TONES = {"Fury": "red", "Calm": "green", "Mind": "blue", "Body": "orange", "Chaos": "purple", "Order": "yellow"}
_UNIT = Text("Unit token", "Jeton d’unité")
TOKENS = (
    Face(Text("Recruit", "Recrue"), "unit", _UNIT, stats="1"),
    Face(Text("Sand Soldier", "Soldat des sables"), "unit", _UNIT, stats="2"),
    Face(Text("Sprite", "Esprit"), "unit", _UNIT, stats="3"),
    Face(Text("Mech", "Méca"), "unit", _UNIT, stats="3"),
    Face(Text("Gold", "Or"), "gear", Text("Gear token", "Jeton d’équipement")),
)


def read_face(card: Card) -> Face:
    numbers, domains = read_numbers(card.facts, "energy", "power", "might"), card.facts.get("domains", [])
    return replace(
        plain_face(card),
        kind=card.group,
        cost=f"{numbers.get('energy', '')}{'◆' * min(9, numbers.get('power', 0))}",
        stats=str(numbers.get("might", "")),
        tone="gold" if len(domains) > 1 else _TONES.get("".join(domains), ""),
    )
