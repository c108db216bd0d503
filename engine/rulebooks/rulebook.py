"""One edition of a game's rules."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

UNDATED = "undated"


class Kind(StrEnum):
    CHAPTER = "chapter"
    SECTION = "section"
    RULE = "rule"


@dataclass(frozen=True, slots=True)
class Rule:
    """Anything that bears a number. Its wording is plain text, one paragraph a line."""

    number: str
    kind: Kind
    section: str
    """The number of the section or chapter under which it is read; a heading's is its own."""
    title: str
    body: str

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.title, self.body)))


@dataclass(frozen=True, slots=True)
class Passage:
    """Text without a number: a glossary entry, an introduction, the credits."""

    title: str
    body: str


@dataclass(frozen=True)
class Rulebook:
    edition: str
    """The date that the book gives for itself, as YYYY-MM-DD, or `UNDATED`."""
    language: str
    rules: tuple[Rule, ...]
    glossary: tuple[Passage, ...] = ()
    passages: tuple[Passage, ...] = ()
    repeated: tuple[str, ...] = ()
    """Numbers that open more than one rule. The later text stays where it was found, number included."""

    def find(self, number: str) -> Rule | None:
        return self._by_key.get(number_key(number))

    @cached_property
    def _by_key(self) -> dict[str, Rule]:
        return {number_key(rule.number): rule for rule in self.rules}


def number_parts(number: str) -> list[str]:
    return re.findall(r"[0-9]+|[a-z]+", number.lower())


def number_key(number: str) -> str:
    """One spelling for `100.2a`, `100.2.A.` and `100,2 a`, and for `002` and `2`."""
    return ".".join(part.lstrip("0") or "0" for part in number_parts(number))
