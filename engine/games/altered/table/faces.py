"""Altered's cards as the table draws them."""

import re
from dataclasses import replace

from engine.cards.card import Card
from engine.folding import fold
from engine.games.altered.table.adventure import TERRAINS
from engine.table.dealing import plain_face, read_numbers
from engine.table.faces import Face
from engine.text import Text

_TONES = {"AX": "orange", "BR": "red", "LY": "pink", "MU": "green", "OR": "blue", "YZ": "purple"}
_MARKUP = re.compile(r"[][#]")
_LIMITS = {"reserve_limit": "reserve", "landmark_limit": "landmarks"}


def read_face(card: Card) -> Face:
    values = read_numbers(card.facts, *TERRAINS, "reserve_cost", *_LIMITS)
    values = {_LIMITS.get(key, key): value for key, value in values.items()}
    if card.cost is not None:
        values["hand_cost"] = int(card.cost)
    kind = card.group
    if kind == "permanent":
        kind = "gear" if "expedition" in fold(card.type_line) else "landmark"
    face, titles = plain_face(card), card.facts.get("title") or {}
    has_stats = kind == "character" and all(terrain in values for terrain in TERRAINS)
    return replace(
        face,
        name=Text(titles.get("en", face.name.en), titles.get("fr") or titles.get("en", face.name.fr)),
        kind=kind,
        text=Text.same(_MARKUP.sub("", card.text).replace("  ", "\n").replace("{R}", "{Res}")),
        cost="/".join(str(values[key]) for key in ("hand_cost", "reserve_cost") if key in values and kind != "hero"),
        stats="/".join(str(values[terrain]) for terrain in TERRAINS) if has_stats else "",
        tone=_TONES.get(card.facts.get("faction", ""), ""),
        values=values,
    )


def _token(name: Text, size: int, tone: str) -> Face:
    stats = f"{size}/{size}/{size}"
    return Face(name, "character", Text("Token", "Jeton"), stats=stats, tone=tone, values=dict.fromkeys(TERRAINS, size))


TOKENS = (
    _token(Text("Ordis Recruit", "Recrue Ordis"), 1, "blue"),
    _token(Text("Brassbug", "Scarabot"), 2, "orange"),
    _token(Text.same("Booda"), 2, "red"),
)
