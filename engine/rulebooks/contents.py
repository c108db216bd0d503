"""Where a book's front matter and table of contents end."""

import re
from collections.abc import Sequence

from engine.folding import fold

_CONTENTS = ("contents", "table of contents", "table des matieres", "sommaire")


def split_front(lines: Sequence[str], rule: re.Pattern[str], heading: re.Pattern[str]) -> tuple[list[str], list[str]]:
    """Return the front matter without its contents table, and the body.

    The contents repeat every heading but no rule, so the body starts at the headings just above the first rule.
    """
    start = next((index for index, line in enumerate(lines) if rule.match(line)), len(lines))
    below = None
    for index in range(start - 1, -1, -1):
        if not lines[index].strip():
            continue
        found = heading.match(lines[index])
        if not found or (below is not None and int(found["number"]) >= below):
            break
        start, below = index, int(found["number"])
    end = next((index for index in range(start) if fold(lines[index]) in _CONTENTS), start)
    return list(lines[:end]), list(lines[start:])


def opens_chapter(lines: Sequence[str], index: int, chapter: str, heading: re.Pattern[str]) -> bool:
    """`3.` is a chapter, not the third step of a list, when one of its sections comes next."""
    following = next((line for line in lines[index + 1 : index + 12] if line.strip()), "")
    found = heading.match(following)
    return found is not None and found["number"][:-2] == chapter
