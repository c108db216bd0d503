"""Cross-references in a rule's text."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass

from engine.rulebooks.rulebook import number_key

_NUMBER = re.compile(
    r"(?P<cue>\b(?:r[èe]gles?|rules?|sections?|chapitres?|chapters?|voir|étape)\s)?"
    r"(?<![\w.+/{-])(?P<number>\d{3},\d{1,2}\b|\d{1,4}(?:\.\d{1,3}|\.?[a-z]{1,2}\b){0,6})(?![\w/])"
    r"(?P<titled>, [«“])?",
    re.IGNORECASE,
)
_UNMISTAKABLE = re.compile(r"\d{3}\.\d|\d+\.\d+\.")


@dataclass(frozen=True, slots=True)
class Span:
    words: str
    target: str = ""
    """The `number_key` of the rule that the words cite; empty for ordinary text."""


def split_references(text: str, keys: Container[str], errata: Mapping[str, str]) -> list[Span]:
    """Cut the text around its references to the rules in `keys`. The spans' words add up to the text."""
    spans = []
    position = 0
    for match in find_citations(text):
        key = number_key(errata.get(match["number"], match["number"]))
        if key in keys:
            spans += [Span(text[position : match.start("number")]), Span(match["number"], key)]
            position = match.end("number")
    return [span for span in (*spans, Span(text[position:])) if span.words]


def find_citations(text: str) -> Iterator[re.Match[str]]:
    """A plain number is a reference only after a word such as “rule”, or before its section's title."""
    for match in _NUMBER.finditer(text):
        number, cue = match["number"], (match["cue"] or "").lower()
        announced = bool(cue) and ("." in number or not cue.startswith("étape"))
        if announced or _UNMISTAKABLE.match(number) or (match["titled"] and len(number) == 3):
            yield match
