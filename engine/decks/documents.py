"""Decks saved as JSON. Sites differ, but all keep objects with a name and a quantity under a section's name."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from engine.decks.card_line import named_card, read_quantity
from engine.decks.deck import MAIN
from engine.decks.grammar import GROUP, Grammar
from engine.decks.listing import Listing, Written
from engine.decks.reading import MAX_LINES, TOO_MANY_LINES
from engine.errors import InputError
from engine.text import Text

_START = re.compile(r'\s*(?:\{\s*"|\[\s*\{)')
_QUANTITIES = ("quantity", "count", "qty", "amount")
_NAMES = ("name", "cardname", "card_name", "card")
_DEEPEST = 8

_BROKEN = Text(
    "This JSON file is cut short or damaged. Export it again.",
    "Ce fichier JSON est tronqué ou endommagé. Exportez-le à nouveau.",
)


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def read_json(text: str, grammar: Grammar) -> Listing:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(_BROKEN) from None
    cards = list(islice(_cards(document, "", "", grammar, 0), MAX_LINES + 1))
    if len(cards) > MAX_LINES:
        raise InputError(TOO_MANY_LINES)
    return Listing(cards)


def _cards(value: Any, key: str, section: str, grammar: Grammar, depth: int) -> Iterator[Written]:
    if depth > _DEEPEST:
        return
    if isinstance(value, list):
        for item in value:
            yield from _cards(item, "", section, grammar, depth + 1)
    elif isinstance(value, dict):
        fields = {name.lower(): inner for name, inner in value.items()}
        count = next((fields[name] for name in _QUANTITIES if name in fields), None)
        if count is not None and (name := _name(fields) or (section and key)):
            placed = grammar.section(str(fields.get("section") or fields.get("board") or ""))
            yield _card(name, count, placed or section or MAIN, grammar)
            return
        only_counts = section and all(type(inner) is int for inner in value.values())
        for name, inner in value.items():
            kind = grammar.section(name) or (MAIN if not section and grammar.heading(name) == GROUP else None)
            if only_counts and not kind:
                yield _card(name, inner, section, grammar)
            else:
                yield from _cards(inner, name, kind or section, grammar, depth + 1)


def _name(fields: dict[str, Any]) -> str:
    found = next((fields[name] for name in (*_NAMES, "card_digest") if fields.get(name)), "")
    found = found.get("name", "") if isinstance(found, dict) else found
    return found if isinstance(found, str) else ""


def _card(name: str, count: object, section: str, grammar: Grammar) -> Written:
    # JSON may escape a NUL or half a character, which no database stores.
    printable = "".join(char for char in name if char.isprintable() or char.isspace())
    return replace(named_card(1, read_quantity(str(count), 1), printable, grammar), section=section)
