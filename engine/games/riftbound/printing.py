"""A printing's number, however a tool spells it: `OGN-007a`, `ogn-007a-298`, `OGN-007/298` or TTS's `OGN-007-1`."""

import re
from typing import NamedTuple

FRENCH_DOMAINS = {
    "Fury": "Fureur",
    "Calm": "Calme",
    "Mind": "Esprit",
    "Body": "Corps",
    "Chaos": "Chaos",
    "Order": "Ordre",
}
DOMAINS = tuple(FRENCH_DOMAINS)
SETS = ("OGN", "OGS", "ARC", "SFD", "UNL", "VEN", "RAD")
"""In the order in which deck codes number them."""

_PATTERN = re.compile(
    r"([A-Z]{2,3}|SET[0-9]{1,3})-(R|SP|T|)([0-9]{1,7})(-STAR|[A-Z*]|)(?:[-/]([0-9]{1,3}))?", re.IGNORECASE | re.ASCII
)
_WIDTHS = {"": 3, "R": 2, "T": 2, "SP": 1}
_ORIGINS_RUNES = (7, 42, 89, 126, 166, 214)


class Printing(NamedTuple):
    card_set: str
    prefix: str
    number: int
    variant: str
    set_size: str
    """Promos keep their first set's number, so only the size tells two of them apart."""

    @classmethod
    def parse(cls, words: str) -> "Printing | None":
        match = _PATTERN.fullmatch(words.strip())
        if not match:
            return None
        card_set, prefix, number, variant, tail = match.groups("")
        variant = "s" if variant.lower() in ("*", "-star") else variant.lower()
        return cls(card_set.upper(), prefix.upper(), int(number), variant, tail if len(tail) == 3 else "")

    @property
    def base(self) -> str:
        """The same for every art of the card in this set."""
        return f"{self.card_set}-{self.prefix}{self.number:0{_WIDTHS[self.prefix]}}"

    @property
    def references(self) -> tuple[str, ...]:
        """The most telling first."""
        return (f"{self.base}/{self.set_size}", self.base) if self.set_size else (self.base,)

    @property
    def rune(self) -> str:
        """Every set numbers the basic runes alike, and catalogues leave most of those printings out."""
        if self.prefix == "R" and 1 <= self.number <= len(DOMAINS):
            return f"{DOMAINS[self.number - 1]} Rune"
        if (self.card_set, self.prefix) == ("OGN", "") and self.number in _ORIGINS_RUNES:
            return f"{DOMAINS[_ORIGINS_RUNES.index(self.number)]} Rune"
        return ""
