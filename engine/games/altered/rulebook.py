"""Altered's rules: lettered rules such as `2.5.a`, in the Complete Rules or in excerpts that have no headings at all.

Text taken from the PDF has page numbers and a contents table, and may put each number on a line of its own.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from engine.folding import fold
from engine.rulebooks.prose import is_citing, split_ligatures, strip_html, strip_markdown
from engine.rulebooks.reader import Outline, RulebookReader, is_title
from engine.rulebooks.rulebook import UNDATED, Kind

_NUMBER = re.compile(r"(?P<section>\d{1,2}(?:\.\d{1,2}){1,4})(?:\.(?P<letter>[a-z]{1,2}))?")
_RULE = re.compile(rf"\s*{_NUMBER.pattern}\.?\s+(?P<text>\S.*)", re.DOTALL)
_CHAPTER = re.compile(r"\s*(?P<number>\d)\s+(?P<title>[A-ZÀ-Ý].*)")
# Only its typeface sets a term apart from its definition, which mostly opens with an article.
_TERM = re.compile(r"(\S+(?: \S+){0,2}?) ((?:An?|The|One) .*)|(\S+(?: [a-z]+){0,2}) ([A-Z].*)")
_PAGES = re.compile(r"(?<=\.) \d[\d–, ]{0,500}$")
# The French excerpt closes with the draft format, which has neither number nor heading.
_DRAFT = ("le draft de boosters", "booster draft is")
_GLOSSARY = ("glossary", "glossaire")
_CONTENTS = ("contents", "table des matieres", "sommaire", *_GLOSSARY)


def _outline(source: list[str]) -> Outline:
    outline = Outline()
    lines = list(_numbers_with_their_text(_printed_lines(source)))
    first = next((at for at, line in enumerate(lines) if (found := _RULE.match(line)) and found["letter"]), None)
    if first is None:
        return outline
    start = _start_of_body(lines, first)
    end = next((at for at in range(first, len(lines)) if fold(lines[at]) in _GLOSSARY), len(lines))
    has_contents = any(fold(line) in _CONTENTS for line in lines[:start])
    for line in lines[:start]:
        if not has_contents or not (line.lstrip()[0].isdigit() or ". . ." in line or fold(line) in _CONTENTS):
            outline.add(line)
    _read_rules(outline, lines[start:end])
    _read_glossary(outline, lines[end + 1 :])
    return outline


def _printed_lines(source: list[str]) -> list[str]:
    """The lines that hold something, without markup, ligatures and the number that ends each page."""
    lines = [line for line in source if line.strip() or "\f" in line]
    kept = (line for line, after in pairwise([*lines, ""]) if not (line.strip().isdigit() and after.startswith("\f")))
    plain = (strip_html(strip_markdown(line.replace("\f", ""))) for line in kept)
    return [split_ligatures(line) for line in plain if line.strip()]


def _numbers_with_their_text(lines: list[str]) -> Iterator[str]:
    """Put a number that stands alone before its text.

    Several may come in a row. Each but the last then has one line of text, and those lines follow in the same order.
    """
    waiting: list[str] = []
    previous = ""
    for line, after in pairwise([*lines, ""]):
        words, following = line.strip(), after.strip()
        is_chapter = bool(re.fullmatch("[1-9]", words)) and following[:1].isupper() and "." not in following
        if (is_chapter or _NUMBER.fullmatch(words)) and not is_citing(previous):
            waiting.append(words)
            previous = ""
        elif waiting and words[0] not in ").,;":
            yield f"{waiting.pop(0)} {words}"
        else:
            previous = line
            yield line
    yield from waiting


def _start_of_body(lines: list[str], first_rule: int) -> int:
    """The body starts at the headings that lead to the first rule. A contents table names the same ones earlier."""
    start = first_rule
    while start and lines[start].split()[0].startswith(lines[start - 1].split()[0].rstrip(".") + "."):
        start -= 1
    return start


def _read_rules(outline: Outline, lines: list[str]) -> None:
    sections: set[str] = set()
    for line in lines:
        found, chapter = _RULE.match(line), _CHAPTER.match(line)
        is_heading = found and not found["letter"] and is_title(found["text"].rstrip("?"))
        if found and found["letter"] and outline.accepts(number := f"{found['section']}.{found['letter']}"):
            if found["section"] not in sections:
                sections.add(found["section"])
                outline.open_rule(found["section"], Kind.SECTION)
            outline.open_rule(number, Kind.RULE, text=found["text"])
        elif found and is_heading and outline.accepts(found["section"]):
            sections.add(found["section"])
            outline.open_rule(found["section"], Kind.SECTION, title=found["text"])
        elif chapter and is_title(chapter["title"]) and int(chapter["number"]) == int(outline.number[:1] or 0) + 1:
            outline.open_rule(chapter["number"], Kind.CHAPTER, title=chapter["title"])
        else:
            if fold(line[:60]).startswith(_DRAFT):
                outline.open_passage("Draft")
            outline.add(line)


def _read_glossary(outline: Outline, lines: list[str]) -> None:
    """An entry ends with the pages that use its term, which mean nothing here."""
    entries: list[list[str]] = []
    # A line of punctuation alone is what is left of an icon.
    for line in (" ".join(line.split()) for line in lines if re.search(r"\w", line)):
        if not entries or (line[0].isalpha() and _PAGES.search(" ".join(entries[-1][-5:]))):
            entries.append([])
        entries[-1].append(line)
    for entry in entries:
        text = _PAGES.sub("", " ".join(entry))
        term, definition = filter(None, found.groups()) if (found := _TERM.match(text)) else text.partition(" ")[::2]
        outline.open_term(term)
        outline.add(definition)


RULEBOOK = RulebookReader(_outline, example="2.5.a", title_word="altered", cited_edition=UNDATED)
