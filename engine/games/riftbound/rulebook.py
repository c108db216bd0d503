"""Riftbound's core rules: a number, a tab and the text, with headings numbered like any rule."""

import re

from engine.rulebooks.prose import strip_html
from engine.rulebooks.reader import Outline, RulebookReader, is_title
from engine.rulebooks.rulebook import Kind

# A word processor's bookmark may be stuck to the number (`Ref1391.`), and the last dot may be missing.
_RULE = re.compile(
    r"\s*(?:_?Ref\d{0,12}?)?(?P<number>\d{3}(?:\.(?:\d{1,3}|[a-z]{1,2})){0,7})(?P<dot>\.?)(?:\s+(?:\*\s+)?(?P<text>.*))?$"
)


def _outline(lines: list[str]) -> Outline:
    outline = Outline()
    for line in lines:
        found = _RULE.match(line)
        is_numbered = found and (found["dot"] or "." in found["number"])
        # A heading such as “Rules” must not make the next rule pass for a wrapped reference: the tab tells.
        if found and is_numbered and outline.accepts(found["number"], is_marked="\t" in line.strip()):
            _open(outline, found["number"], strip_html(found["text"] or "").strip())
        else:
            outline.add(strip_html(line))
    return outline


def _open(outline: Outline, number: str, text: str) -> None:
    is_step = re.match(r"\d\. |(?:Étape|Step) \d", text)
    if "." in number or is_step or "\n" in text or not is_title(text):
        outline.open_rule(number, Kind.RULE, text=text)
    else:
        outline.open_rule(number, Kind.CHAPTER if number.endswith("00") else Kind.SECTION, title=text)


RULEBOOK = RulebookReader(
    _outline,
    example="103.2.b",
    title_word="riftbound",
    cited_edition="2026-03-30",
    errata={"2026-03-30": {"107.5": "108.6"}},
)
