"""Wakfu TCG's tournament rules: unmarked headings, and a last chapter of tables after the glossary."""

import re

from engine.folding import fold
from engine.rulebooks.prose import strip_html, strip_markdown
from engine.rulebooks.reader import Outline, RulebookReader, is_title, opens_chapter, split_front
from engine.rulebooks.rulebook import Kind

_RULE = re.compile(r"\s*(?:-\s+)?(?P<number>\d{3,4}\.\d{1,3}[a-z]?)\.?\s+(?P<text>\S.*)", re.DOTALL)
_HEADING = re.compile(r"\s*(?P<number>\d{1,4})\.\s+(?P<text>\S.*)")
_DEFINITION = re.compile(r"\s*(?:-\s+)?(?P<term>[^:.]{1,60}?)\s:\s(?P<text>.*)", re.DOTALL)
_GLOSSARY = ("glossaire", "glossary")
_ASIDES = ("exemple", "note")


def _outline(source: list[str]) -> Outline:
    front, lines = split_front([strip_html(strip_markdown(line)) for line in source], _RULE, _HEADING)
    outline = Outline()
    for line in front:
        outline.add(line)
    in_glossary = False
    for index, line in enumerate(lines):
        rule, heading = _RULE.match(line), _HEADING.match(line)
        if rule and not in_glossary and outline.accepts(rule["number"]):
            outline.open_rule(rule["number"], Kind.RULE, text=rule["text"])
        elif heading and (kind := _heading_kind(lines, index, heading)) and outline.accepts(heading["number"]):
            outline.open_rule(heading["number"], kind, title=heading["text"])
            in_glossary = fold(heading["text"]) in _GLOSSARY
        elif in_glossary and (entry := _DEFINITION.match(line)) and _opens_term(outline, entry["term"]):
            outline.open_term(entry["term"])
            outline.add(entry["text"])
        else:
            outline.add(re.sub(r"\t+", " | ", line.strip("\t")))
    return outline


def _heading_kind(lines: list[str], index: int, heading: re.Match[str]) -> Kind | None:
    number, title = heading["number"], heading["text"].strip()
    if not is_title(title):
        return None
    if len(number) > 2:
        return Kind.SECTION
    has_no_sections = fold(title) in (*_GLOSSARY, "credits")
    return Kind.CHAPTER if has_no_sections or opens_chapter(lines, index, number, _HEADING) else None


def _opens_term(outline: Outline, term: str) -> bool:
    return fold(term) not in _ASIDES and not (term[0].islower() and outline.is_mid_sentence())


RULEBOOK = RulebookReader(_outline, example="103.2a", title_word="wakfu", cited_edition="2011-10-29")
