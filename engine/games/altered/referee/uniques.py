"""A Unique's text and numbers: from the card API's answer, from its player, or from a position."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from engine.cards.card import Card
from engine.games.altered.cards.compiling import compiled
from engine.games.altered.referee.board import script
from engine.games.altered.reference import FACTIONS, Reference
from engine.games.altered.text import readable, split_support
from engine.referee.fields import Field
from engine.referee.uniques import Uniques
from engine.table.faces import Face, Json
from engine.text import Text

_API = "https://cards.alteredcore.org/api/cards?reference={}"
_NUMBERS = {
    "cost": ("MAIN_COST", "mainCost"),
    "reserve_cost": ("RECALL_COST", "recallCost"),
    "forest": ("FOREST_POWER", "forestPower"),
    "mountain": ("MOUNTAIN_POWER", "mountainPower"),
    "water": ("OCEAN_POWER", "oceanPower"),
}
"""The keys of each number in the catalogue's `elements`, and in the API."""


class AlteredUniques(Uniques):
    fields = (
        Field("cost", Text("Hand Cost", "Coût de Main")),
        Field("reserve_cost", Text("Reserve Cost", "Coût de Réserve")),
        Field("forest", Text("Forest", "Forêt")),
        Field("mountain", Text("Mountain", "Montagne")),
        Field("water", Text("Water", "Eau")),
        Field("text", Text("Text, in English", "Texte, en anglais"), "text"),
        Field("support", Text("Support ability, in English", "Capacité de soutien, en anglais"), "text"),
    )

    def reference(self, card: Card) -> str | None:
        reference = Reference.parse(card.key)
        return str(reference) if reference and reference.serial is not None and "script" not in card.facts else None

    def stands_for_many(self, card: Card) -> bool:
        return card.key.endswith("_U")

    def url(self, reference: str) -> str:
        return _API.format(quote(reference))

    def read_reply(self, reference: str, reply: object) -> Json | None:
        members = reply.get("member") if isinstance(reply, dict) else None
        for member in members if isinstance(members, list) else ():
            if isinstance(member, dict) and member.get("reference") == reference:
                return _read_member(member)
        return None

    def complete(self, card: Card, details: Json) -> Card:
        """Give a Unique its details. Without `subtypes` or `faction`, it keeps those of its family."""
        numbers = {key: details[key] for key in _NUMBERS if key in details}
        given = {key: details[key] for key in ("subtypes", "faction") if details.get(key)}
        cost = numbers.pop("cost", None)
        texts = {
            language: "\n".join(readable(details[key], language) for key in keys if details.get(key))
            for language, keys in (("en", ("text", "support")), ("fr", ("text_fr", "support_fr")))
        }
        card = replace(
            card,
            cost=cost,
            cost_text=f"{cost}/{numbers.get('reserve_cost')}",
            text=texts["en"],
            texts={language: text for language, text in texts.items() if text},
            facts={**card.facts, **numbers, **given},
        )
        return compiled(card, details.get("text", ""), details.get("support", ""))

    def from_elements(self, entry: Json) -> Card:
        """Build a Unique from an entry of a position's `cards`."""
        elements, reference = entry["elements"], entry["reference"].upper()
        details: Json = {key: int(str(elements.get(name, 0)).strip("#")) for key, (name, _) in _NUMBERS.items()}
        details |= {"text": elements.get("MAIN_EFFECT") or "", "support": elements.get("ECHO_EFFECT") or ""}
        details |= {"subtypes": [word.lower() for word in entry.get("subtypes", ())], "faction": entry.get("faction")}
        card = Card(reference, str(entry.get("name") or reference), references=(reference,), group="character")
        return self.complete(card, details)


def write_elements(face: Face) -> Json:
    """Write a Unique of a game as a position's `cards` list it."""
    definition, (main, support) = script(face).definition, split_support(face.text.en)
    numbers = zip(_NUMBERS.values(), (*definition.costs, *definition.statistics), strict=True)
    elements = {name: str(number) for (name, _), number in numbers} | {"MAIN_EFFECT": main, "ECHO_EFFECT": support}
    return {"reference": face.ref, "name": face.name.en, "subtypes": list(definition.subtypes), "elements": elements}


def _read_member(member: Json) -> Json | None:
    details: Json = {key: member.get(name) for key, (_, name) in _NUMBERS.items()}
    if not all(type(number) is int and 0 <= number < 100 for number in details.values()):
        return None
    for key, name in (("text", "mainEffect"), ("support", "echoEffect")):
        texts = member.get(name) or {}
        # A text without its English is not an empty text.
        if not isinstance(texts, dict) or (any(texts.values()) and not isinstance(texts.get("en"), str)):
            return None
        details |= {key: texts.get("en") or "", f"{key}_fr": texts["fr"] if isinstance(texts.get("fr"), str) else ""}
    subtypes = member.get("cardSubTypes")
    words = [_word(subtype, "reference").lower() for subtype in (subtypes if isinstance(subtypes, list) else ())]
    faction = _word(member.get("faction"), "code")
    return details | {"subtypes": [word for word in words if word], "faction": faction if faction in FACTIONS else ""}


def _word(holder: Any, key: str) -> str:
    word = holder.get(key) if isinstance(holder, dict) else None
    return word if isinstance(word, str) and re.fullmatch("[A-Za-z]{1,30}", word) else ""


UNIQUES = AlteredUniques()
_ELEMENTS = {key: name for key, (name, _) in _NUMBERS.items()} | {"text": "MAIN_EFFECT", "support": "ECHO_EFFECT"}
ENTRY_FIELDS = (
    Field("reference", Text("Reference", "Référence"), "text", control="line", required=True),
    Field("name", Text("Name", "Nom"), "text", control="line"),
    Field("faction", Text.same("Faction"), "choice", {code: Text.same(name) for code, name in FACTIONS.items()}),
    Field("subtypes", Text("Subtypes, in English", "Sous-types, en anglais"), "json", control="words"),
    Field(
        "elements",
        Text("Numbers and text", "Valeurs et texte"),
        "json",
        control="group",
        parts=tuple(field._replace(key=_ELEMENTS[field.key]) for field in UNIQUES.fields),
    ),
)
"""The keys of an entry in a position's `cards`."""
