"""Wakfu's cards as the table draws them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.cards.card import Card
from engine.table.dealing import plain_face, read_numbers
from engine.table.faces import Face

_TONES = {"Terre": "orange", "Feu": "red", "Eau": "blue", "Air": "purple"}
_KINDS = {"elemental": "ally", "dofus": "equipment"}


def read_face(card: Card) -> Face:
    kind, tone = _KINDS.get(card.group, card.group), _TONES.get(card.facts.get("element", ""), "")
    face = replace(plain_face(card), kind=kind, tone=tone, cost="" if card.cost is None else f"{card.cost:g}")
    level_2 = card.facts.get("level_2")
    back = _with_numbers(face, level_2) if isinstance(level_2, Mapping) else None
    return replace(_with_numbers(face, card.facts), back=back)


def _with_numbers(face: Face, facts: Mapping[str, Any]) -> Face:
    values = read_numbers(facts, "pv", "pa", "pm", "size", "resistance", "force")
    return replace(face, values=values, stats=str(values.get("force", "")))
