"""Lists that deck builders save as JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from engine.cards.card import name_key
from engine.decks.card_line import LONGEST_LINE, read_quantity
from engine.decks.listing import Listing, Written
from engine.decks.reading import MAX_LINES, TOO_MANY_LINES
from engine.errors import InputError
from engine.text import Text

_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_NAMES = ("name", "reference", "card", "id")
_QUANTITIES = ("quantity", "count", "qty")

_BAD_JSON = Text("This JSON is cut short or damaged.", "Ce JSON est tronqué ou abîmé.")
_NO_DECK = Text("This JSON is not a deck of this game.", "Ce JSON n’est pas un deck de ce jeu.")
_SEVERAL = Text(
    "This file holds {count} decks. Keep only the one that you play.",
    "Ce fichier contient {count} decks. Ne gardez que celui que vous jouez.",
)


def read_object(text: str, sections: Mapping[str, str]) -> Listing | None:
    """`sections` gives the section of each field, by `name_key`. None when the text is not JSON."""
    text = _FENCE.sub("", text)
    if not "".join(text[:200].split()).startswith(('{"', "[{")):
        return None
    try:
        deck = _only_deck(json.loads(text))
    except (ValueError, RecursionError):
        raise InputError(_BAD_JSON) from None
    cards = []
    for field, value in deck.items():
        if section := sections.get(name_key(field)):
            position = max(text.find(f'"{field}"'), 0)
            for name, quantity in _entries(value):
                position = max(text.find(name, position), position)
                line = text.count("\n", 0, position) + 1
                words = name.strip()[:LONGEST_LINE].encode(errors="replace").decode()
                cards.append(Written(line, read_quantity(str(quantity), line), words, section))
                if len(cards) > MAX_LINES:
                    raise InputError(TOO_MANY_LINES)
    if not cards:
        raise InputError(_NO_DECK)
    title = deck.get("name")
    return Listing(cards, title=title[:120].encode(errors="replace").decode() if isinstance(title, str) else "")


def _only_deck(document: Any) -> dict[str, Any]:
    """A file may wrap its decks in an array, or in `lists` beside the fields that they share."""
    shared = {}
    if isinstance(document, dict) and isinstance(document.get("lists"), list):
        shared, document = document, document["lists"]
    decks = document if isinstance(document, list) else [document]
    if not decks or not all(isinstance(deck, dict) for deck in decks):
        raise InputError(_NO_DECK)
    if len(decks) > 1:
        are_cards = any(key in decks[0] for key in _QUANTITIES)
        if are_cards:
            return {"main": decks}
        raise InputError(_SEVERAL.format(count=len(decks)))
    return {**shared, **decks[0]}


def _entries(value: Any) -> Iterator[tuple[str, Any]]:
    """A name, a card with its quantity, quantities by name, or an array of those."""
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, str):
            yield from [(item, 1)] if item.strip() else []
        elif isinstance(item, dict) and (key := next((key for key in _NAMES if key in item), None)):
            name = item[key].get("name") if isinstance(item[key], dict) else item[key]
            if not isinstance(name, str):
                raise InputError(_NO_DECK)
            yield name, next((item[key] for key in _QUANTITIES if key in item), 1)
        elif isinstance(item, dict):
            yield from item.items()
        elif item is not None:
            raise InputError(_NO_DECK)
