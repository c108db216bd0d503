"""Mage Noir's detailed rules: numbered headings over unnumbered prose, whose own steps are numbered alike."""

import re

from rapidfuzz.fuzz import ratio

from engine.folding import fold
from engine.rulebooks.prose import strip_html, strip_markdown
from engine.rulebooks.reader import Outline, RulebookReader
from engine.rulebooks.rulebook import Kind

# The parenthesis may be missing after a dotted number (`5.1`).
_HEADING = re.compile(r"\s*(?P<number>\d{1,2}(?:\.\d{1,2}){1,4}|\d{1,2}(?=\)))\)?\s+(?P<text>\S.*)")
_PAGE_NUMBER = re.compile(r"(?<![\s.])[\s.]+\d{1,3}\s*$")
_KINDS = (Kind.CHAPTER, Kind.SECTION)
_SAME_TITLE = 85


def _outline(source: list[str]) -> Outline:
    lines = [strip_html(strip_markdown(line)) for line in source]
    headings = {index: found for index, line in enumerate(lines) if (found := _HEADING.match(line))}
    contents = _contents(headings)
    titles = {headings[index]["number"]: _PAGE_NUMBER.sub("", headings[index]["text"]) for index in contents}
    outline = Outline()
    for index, line in enumerate(lines):
        if index in contents or (index + 1 in contents and _PAGE_NUMBER.search(line)):
            continue
        found = headings.get(index)
        if found and _is_heading(headings, index, outline.number, titles):
            depth = found["number"].count(".")
            outline.open_rule(found["number"], _KINDS[depth] if depth < 2 else Kind.RULE, title=found["text"])
        else:
            outline.add(line)
    return outline


def _contents(headings: dict[int, re.Match[str]]) -> set[int]:
    """The lines of the contents table: the first headings, for as long as each ends in a page number."""
    listed = set()
    for index, found in headings.items():
        if not _PAGE_NUMBER.search(found["text"]):
            break
        listed.add(index)
    return listed


def _is_heading(headings: dict[int, re.Match[str]], index: int, current: str, titles: dict[str, str]) -> bool:
    number = headings[index]["number"]
    if _order(number) <= _order(current):
        return False
    if number in titles and ratio(fold(titles[number]), fold(headings[index]["text"])) >= _SAME_TITLE:
        return True
    # The contents do not vouch for it. Step `6)` of 5.1 gives itself away by coming before 5.2.
    nearby = (headings[later] for later in range(index + 1, index + 200) if later in headings)
    following = next((found["number"] for found in nearby if _order(found["number"]) > _order(current)), None)
    return following is None or _order(following) > _order(number)


def _order(number: str) -> tuple[int, ...]:
    return tuple(int(part) for part in number.split(".") if part)


RULEBOOK = RulebookReader(_outline, example="2.2.1)", title_word="mage noir", cited_edition="2025-11-04")
