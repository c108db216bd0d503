"""Magic's cards and tokens as the table draws them."""

import re
from dataclasses import replace

from engine.cards.card import Card
from engine.games.magic.cards.characteristics import FACES, TEXT_FACES
from engine.games.magic.table.oracle import NamedToken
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
_SACRIFICED_FOR_MANA = Text(
    "{T}, Sacrifice this token: Add one mana of any color.",
    "{T}, sacrifiez ce jeton : ajoutez un mana de la couleur de votre choix.",
)
_ABILITIES = {  # 111.10
    "Treasure": _SACRIFICED_FOR_MANA,
    "Clue": Text("{2}, Sacrifice this token: Draw a card.", "{2}, sacrifiez ce jeton : piochez une carte."),
    "Food": Text(
        "{2}, {T}, Sacrifice this token: Gain 3 life.", "{2}, {T}, sacrifiez ce jeton : gagnez 3 points de vie."
    ),
}
TOKENS_WITH_TEXT = tuple(replace(face, text=_ABILITIES.get(face.name.en, face.text)) for face in TOKENS)


def make_token(named: NamedToken) -> Face:
    """The token that a card's text describes. Only the usual ones have a French name."""
    usual = next((face for face in TOKENS_WITH_TEXT if face.name.en == named.name), None)
    if usual and not named.stats and not usual.stats:
        return usual
    face = _token(named.name, usual.name.fr if usual else named.name, named.stats, _tone(named.colours))
    if named.name.endswith(" Role"):  # Every Role is an Aura.
        return replace(face, type_line=Text("Aura token", "Jeton d’aura"))
    type_line = Text(f"{named.types} token", face.type_line.fr) if named.types else face.type_line
    return replace(face, type_line=type_line, text=Text.same(named.text))
