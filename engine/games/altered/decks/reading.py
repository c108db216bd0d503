"""Read Altered's own list forms, references and deckfmt, and look up any printing or Unique in the catalogue."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from engine.cards.card import Card, reference_key
from engine.cards.catalogue import Catalogue
from engine.decks.codes import read_code
from engine.decks.deck import MAIN
from engine.decks.documents import is_json
from engine.decks.listing import Listing, Written
from engine.decks.problems import Problem, Severity
from engine.games.altered.decks import deckfmt
from engine.games.altered.decks.versions import HERO
from engine.games.altered.reference import PATTERN, Reference
from engine.text import Text

_CODE = re.compile(r"E[A-Za-z0-9_+-]{7,}")
_TWO_READINGS = Text(
    "This deck code can be read in two ways. Check the cards below, or paste the list as text.",
    "Ce code de deck se lit de deux façons. Vérifiez les cartes ci-dessous, ou collez la liste en texte.",
)

_ONE_FACTION = 0.8


@dataclass(slots=True)
class CodeListing(Listing):
    readings: list[deckfmt.Entries] = field(default_factory=list)


def read_deck_code(text: str) -> Listing | None:
    readings = None if PATTERN.search(text) or is_json(text) else read_code(text, _CODE, deckfmt.readings)
    return CodeListing(_written(readings[0]), readings=readings) if readings else None


def by_reference(written: Written) -> Written:
    """Prefer a line's reference to its name, since only the reference gives the version."""
    for words in (*written.references, written.name, *(reading.name for reading in written.before)):
        if (found := PATTERN.search(words)) and (reference := Reference.parse(found[0])):
            # Words before the quantity, as in “My list: 3 ALT_…”, leave it to a later reading.
            quantity = next((one.quantity for one in written.after if one.name.startswith(found[0])), written.quantity)
            return replace(_only_printed(written, (str(reference),)), quantity=quantity)
    # Printed numbers end with their language.
    numbers = (re.sub(r"-(?:EN|FR|DE|ES|IT)$", "", words) for words in (*written.references, written.name))
    references = tuple(number for number in numbers if re.fullmatch(r"[A-Za-z0-9]+(?:-\w+){2,3}", number))
    if written.name.startswith(references) and any(map(str.isdigit, written.name)):
        return _only_printed(written, references)
    return replace(written, counted=written.counted or written.section == HERO)


def _only_printed(written: Written, references: tuple[str, ...]) -> Written:
    return replace(written, name="", references=references, before=(), after=(), counted=True)


def choose_reading(listing: CodeListing, catalogue: Catalogue) -> Listing:
    """Choose between a code's two readings: the wrong table of widths names printings that do not exist."""
    if len(listing.readings) == 1:
        return listing
    found = catalogue.find({reference_key(one.version) for entries in listing.readings for _, one in entries})

    def misses(entries: deckfmt.Entries) -> int:
        cards = ((one, found.get(reference_key(one.version), ())) for _, one in entries)
        return sum(not any(one.serial or one.card_set in card.sets for card in known) for one, known in cards)

    best, other = sorted(listing.readings, key=misses)
    doubts = [Problem("ambiguous_code", _TWO_READINGS, Severity.UNVERIFIED)] if misses(best) == misses(other) else []
    return Listing(_written(best), doubts)


def _written(entries: Sequence[tuple[int, Reference]]) -> list[Written]:
    return [Written(1, count, section=MAIN, references=(str(reference),)) for count, reference in entries]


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
        return _keep_hero_faction(found)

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


def _keep_hero_faction(found: dict[str, Sequence[Card]]) -> Mapping[str, Sequence[Card]]:
    """In a list of one faction, keep only that faction's versions of each name."""
    heroes = {card.facts.get("faction") for cards in found.values() for card in cards if card.group == "hero"}
    own = {key: [card for card in cards if card.facts.get("faction") in heroes] for key, cards in found.items()}
    if len(heroes) != 1 or sum(map(bool, own.values())) < _ONE_FACTION * len(own):
        return found
    return {key: own[key] or cards for key, cards in found.items()}
