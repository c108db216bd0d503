"""Magic's cards as the table draws them."""

import re
from dataclasses import replace

from engine.cards.card import Card
from engine.games.magic.cards.characteristics import FACES, TEXT_FACES
from engine.table.faces import Face
from engine.text import Text

_TONES = {"W": "white", "U": "blue", "B": "black", "R": "red", "G": "green"}


def read_face(card: Card) -> Face:
    """A card's second face or half is its back, so that either can be played."""
    return replace(_side(card, 0), back=_side(card, 1) if FACES in card.type_line else None)


def _side(card: Card, index: int) -> Face:
    def part(joined: str, separator: str = FACES) -> str:
        return "".join(joined.split(separator)[index : index + 1])

    type_line, cost, stats = part(card.type_line), part(card.cost_text), part(card.facts.get("stats", ""))
    name = part(card.name) or card.name
    return Face(
        Text(name, part(card.name_in("fr")) or name),
        _kind(type_line),
        Text.same(type_line),
        Text.same(part(card.text, TEXT_FACES)),
        cost,
        stats,
        _tone(cost or str(card.facts.get("identity", ""))),
        values={"loyalty": int(stats)} if "Planeswalker" in type_line and stats.isdecimal() else {},
    )


def _kind(type_line: str) -> str:
    types = type_line.partition("—")[0].split()
    if "Land" in types:
        return "land"
    return "spell" if {"Instant", "Sorcery"} & set(types) else "permanent" if types else ""


def _tone(cost: str) -> str:
    colours = set(re.findall("[WUBRG]", cost))
    return "gold" if len(colours) > 1 else _TONES[colours.pop()] if colours else ""


def _token(en: str, fr: str, stats: str = "", tone: str = "") -> Face:
    type_line = Text("Creature token", "Jeton de créature") if stats else Text("Artifact token", "Jeton d’artefact")
    return Face(Text(en, fr), "permanent", type_line, stats=stats, tone=tone)


TOKENS = (
    _token("Treasure", "Trésor"),
    _token("Clue", "Indice"),
    _token("Food", "Nourriture"),
    _token("Soldier", "Soldat", "1/1", "white"),
    _token("Spirit", "Esprit", "1/1", "white"),
    _token("Zombie", "Zombie", "2/2", "black"),
    _token("Goblin", "Gobelin", "1/1", "red"),
    _token("Beast", "Bête", "3/3", "green"),
)
