"""Markup reduced to plain text. What is not recognised stays as typed, and pages escape it like any text."""

import html
import re

_BLOCK_TAG = re.compile(r"</?(?:p|ul|ol|li|br|div)(?:\s[^<>]{0,200})?/?>", re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?(?:i|b|u|em|strong|sup|sub|span|a)(?:\s[^<>]{0,200})?>", re.IGNORECASE)
_AUTOLINK = re.compile(r"<(https?://[^<>\s]{1,300})>")
_ENTITY = re.compile(r"&#?\w{2,8};")
_LINK = re.compile(r"\[([^\[\]]{1,300})\]\((?:https?://|#)[^()\s]{0,300}\)")
_LATEX = re.compile(r"\$([^$\s][^$]{0,80})\$")
_HEADING = re.compile(r"^\s*#{1,6}\s+")
_STAR_BULLET = re.compile(r"^(\s*)\*\s+")
_EMPHASIS = re.compile(r"(?<!\\)\*|^\+\+")
_ESCAPE = re.compile(r"\\([*_{}\[\]#$()+.!-])")
_STRAY_SPACE = re.compile(r"(?<=\w['’]) (?=[\w\[])| (?=[,)]|\.(?!\w))|(?<=\() ")
_ELISION = re.compile(r"(?:^|\W)(?:[cdjlmnst]|\w*qu)['’]$", re.IGNORECASE)


def strip_markdown(line: str) -> str:
    """Emphasis is dropped mark by mark, since converted books seldom balance it."""
    line = _STAR_BULLET.sub(r"\1- ", _HEADING.sub("", line))
    line = _LATEX.sub(lambda formula: formula[1].replace(r"\times", "×"), _LINK.sub(r"\1", line))
    return _ESCAPE.sub(r"\1", _EMPHASIS.sub("", line))


def strip_html(line: str) -> str:
    """Block tags become line breaks."""
    line = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", _AUTOLINK.sub(r"\1", line)))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), line)


def tidy(words: str) -> str:
    """Close the gaps that lost emphasis leaves: `l' identité`, `deux decks , une légende`."""
    words = re.sub(r"[ \t]+", " ", words).strip()
    return _STRAY_SPACE.sub(lambda gap: " " if _ends_a_word(words, gap.start()) else "", words)


def _ends_a_word(words: str, position: int) -> bool:
    """English `owners' hands` keeps its space; only a French elision loses it."""
    before = words[max(0, position - 12) : position]
    return before.endswith(("'", "’")) and words[position + 1] not in ",.)" and not _ELISION.search(before)
