"""One card from its many printings, whichever source they come from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from sys import intern
from typing import Any, NamedTuple

from engine.cards.card import Card, Legality, Rank, Spelling
from engine.cards.source import SHAPE_ERRORS
from engine.folding import fold
from engine.games.magic.cards.characteristics import FACES, SPLIT_LAYOUTS, TEXT_FACES, group_of, mana_value

NOT_CARDS = {"token", "double_faced_token", "emblem", "art_series", "front_card"}
"""Layouts that never go in a list."""

_FORMATS = ("standard", "pioneer", "modern", "legacy", "vintage", "pauper", "premodern", "commander", "duel")
_EXTRA_KEYS = ("brawl", "standardbrawl", "future")
_STATUSES = {status.value: status.value for status in Legality if status is not Legality.NOT_LEGAL}
_BRAWL_RENAMED = "2023-12-12"
"""Since then “brawl” is Arena's 100-card format, and the rulebook's is “standardbrawl”."""


class Face(NamedTuple):
    name: str
    type_line: str
    cost: str
    text: str
    has_power: bool
    stats: str = ""


def stats_of(side: Mapping[str, object]) -> str:
    """Power and toughness, loyalty or defence, as the table shows them."""
    if "power" in side:
        return intern(f"{side['power']}/{side.get('toughness', '')}")
    return str(side.get("loyalty") or side.get("defense") or "")


class Oracle(NamedTuple):
    """What all the printings of a card share."""

    name: str
    layout: str
    faces: Sequence[Face]
    identity: Sequence[str]
    legalities: Mapping[str, str]


_RED_HERRING = Face(
    "Red Herring",
    "Artifact Creature — Clue Fish",
    "{1}{R}",
    "Haste\nThis creature attacks each combat if able.\n{2}, Sacrifice this creature: Draw a card.",
    has_power=True,
    stats="2/2",
)


@dataclass(slots=True)
class Printings:
    oracle: Oracle
    french: dict[int, str] = field(default_factory=dict)
    """By face."""
    aliases: dict[Spelling, None] = field(default_factory=dict)
    sets: dict[str, None] = field(default_factory=dict)
    references: dict[str, None] = field(default_factory=dict)
    image_url: str = ""

    def add_french(self, face: int, name: str) -> None:
        for index, part in enumerate(name.split(FACES)) if FACES in name else [(face, name)]:
            # Translations change between printings.
            if self.french.setdefault(index, part) != part:
                self.add_alias(index, part, "fr")

    def add_alias(self, face: int, name: str | None, language: str = "en") -> None:
        if name:
            self.aliases[Spelling(name, language, Rank.PART if face else Rank.ALIAS)] = None

    def add_printing(self, code: str, number: str = "") -> None:
        self.sets[intern(code.upper())] = None
        if number:
            self.references[f"{code.upper()}:{number}"] = None


class Collector:
    def __init__(self) -> None:
        self._cards: dict[str, Printings] = {}

    def add(self, oracle: Oracle) -> Printings:
        oracle = _corrected(oracle)
        # Only MTGJSON adds the melded name to a meld card's.
        key = fold(oracle.name.split(FACES)[0] if oracle.layout == "meld" else oracle.name)
        printings = self._cards.get(key) or self._cards.setdefault(key, Printings(oracle))
        if oracle.legalities and not printings.oracle.legalities:
            printings.oracle = oracle  # The real card, after a playtest card of the same name.
        return printings

    def cards(self, as_of: str, *, skip_odd: bool = False) -> Iterator[Card]:
        """`as_of` is the day of the file's legalities, or empty."""
        for key in list(self._cards):
            with suppress(*(SHAPE_ERRORS if skip_odd else ())):
                yield _card(key, self._cards.pop(key), as_of)


def without_nulls(row: Mapping[str, Any]) -> Mapping[str, Any]:
    """Both sources usually leave out an empty field, but may write it as null."""
    return {key: value for key, value in row.items() if value is not None} if None in row.values() else row


def playable_in(legalities: Mapping[str, str]) -> dict[str, str]:
    kept = ((key, _STATUSES.get((legalities.get(key) or "").lower())) for key in (*_FORMATS, *_EXTRA_KEYS))
    return {key: status for key, status in kept if status}


def _corrected(oracle: Oracle) -> Oracle:
    # A reversible card has the same card on both sides.
    parts = oracle.name.split(FACES)
    if len(set(parts)) < len(parts):
        faces = list({face.name: face for face in reversed(oracle.faces)}.values())
        faces.sort(key=lambda face: parts.index(face.name) if face.name in parts else 0)
        return oracle._replace(name=FACES.join(dict.fromkeys(parts)), faces=faces, layout="normal")
    # Some files give the real card the face of a playtest card that has its name.
    if oracle.name == _RED_HERRING.name and oracle.legalities and "Artifact" not in oracle.faces[0].type_line:
        return oracle._replace(faces=[_RED_HERRING], identity="R")
    return oracle


def _card(key: str, printings: Printings, as_of: str) -> Card:
    name, layout, faces, identity, legalities = printings.oracle
    names = {"en": name}
    french = [printings.french[index] for index in sorted(printings.french)] if 0 in printings.french else []
    if french:
        names["fr"] = FACES.join(dict.fromkeys(french))
    costed = faces if layout in SPLIT_LAYOUTS else faces[:1]
    complete = all(face.type_line for face in costed)
    facts: dict[str, object] = {"as_of": as_of, "identity": "".join(c for c in "WUBRG" if c in identity)}
    flags = {
        "layout": layout != "normal" and intern(layout),
        "has_power": faces[0].has_power and "Creature" not in faces[0].type_line,
        "stats": any(face.stats for face in faces) and intern(FACES.join(face.stats for face in faces)),
        "melded": layout == "meld" and "meld" not in faces[0].text.lower(),
        "preview": "future" in legalities and "standard" not in legalities,
    }
    spellings = (*_face_names(name, "en", layout), *_face_names(names.get("fr", ""), "fr", layout))
    return Card(
        key=key,
        name=name,
        names=names,
        spellings=(*spellings, *(alias for alias in printings.aliases if alias.text != name)),
        references=tuple(printings.references),
        type_line=intern(FACES.join(face.type_line for face in faces if face.type_line)),
        group=intern(group_of(faces[0].type_line)),
        cost=sum(mana_value(face.cost) for face in costed) if complete else None,
        cost_text=intern(FACES.join(face.cost for face in faces).removesuffix(FACES)),
        text=TEXT_FACES.join(face.text for face in faces).removesuffix(TEXT_FACES),
        image_url=printings.image_url,
        sets=tuple(printings.sets),
        legalities=_legalities(legalities, as_of),
        facts=facts | {flag: value for flag, value in flags.items() if value},
    )


def _face_names(name: str, language: str, layout: str) -> Iterable[Spelling]:
    front, *others = name.split(FACES)
    if others:
        yield Spelling(front, language, Rank.ALIAS)
    # A prepared spell may bear another card's name, and a melded permanent is no card at all.
    if layout not in ("prepare", "meld"):
        yield from (Spelling(other, language, Rank.PART) for other in others)


def _legalities(source: Mapping[str, str], as_of: str) -> dict[str, str]:
    legalities = {key: source[key] for key in _FORMATS if key in source}
    brawl = source.get("standardbrawl") or ("" < as_of < _BRAWL_RENAMED and source.get("brawl"))
    return legalities | {"brawl": brawl} if brawl else legalities
