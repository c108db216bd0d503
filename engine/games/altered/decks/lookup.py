"""A catalogue files versions. This view of it also answers for any printing of one, and for each Unique."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from engine.cards.card import Card, reference_key
from engine.cards.catalogue import Catalogue
from engine.games.altered.reference import Reference

_ONE_FACTION = 0.8


class Printings:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def find(self, keys: Collection[str]) -> Mapping[str, Sequence[Card]]:
        parsed = {key: Reference.parse(key[1:].replace("-", "_")) for key in keys if key.startswith("#")}
        references = {key: reference for key, reference in parsed.items() if reference}
        stored = self._catalogue.find({*keys, *(reference_key(one.version) for one in references.values())})
        found = {key: stored[key] for key in keys if key in stored}
        for key, reference in references.items():
            if cards := stored.get(key) or stored.get(reference_key(reference.version)):
                found[key] = [_printed(cards[0], reference)]
        return _keep_heros_faction(found)

    def suggest(self, spellings: Collection[str]) -> Mapping[str, Sequence[str]]:
        return self._catalogue.suggest(spellings)

    def is_empty(self) -> bool:
        return self._catalogue.is_empty()


def _printed(card: Card, reference: Reference) -> Card:
    if reference.serial is None or card.key == str(reference):
        return replace(card, references=(str(reference),))
    facts = dict(card.facts)
    serials = facts.pop("serials", {})
    for faction, spans in serials.get(reference.card_set, {}).items():
        if any(first <= reference.serial <= last for first, last in spans):
            facts["faction"] = faction
    names = {language: f"{title} ({reference})" for language, title in facts.get("title", {}).items()}
    name = names.get("en") or next(iter(names.values()), str(reference))
    key = str(replace(reference, product="B"))
    return replace(card, key=key, name=name, names=names, references=(str(reference),), sets=(*serials,), facts=facts)


def _keep_heros_faction(found: dict[str, Sequence[Card]]) -> Mapping[str, Sequence[Card]]:
    """In a list of one faction, a name means the versions in that faction."""
    heroes = {card.facts.get("faction") for cards in found.values() for card in cards if card.group == "hero"}
    own = {key: [card for card in cards if card.facts.get("faction") in heroes] for key, cards in found.items()}
    if len(heroes) != 1 or sum(map(bool, own.values())) < _ONE_FACTION * len(own):
        return found
    return {key: own[key] or cards for key, cards in found.items()}
