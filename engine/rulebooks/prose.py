"""Reduce a rulebook's markup to plain text, and put its lines back into paragraphs.

What is not recognised stays as typed.
"""

import html
import re
import unicodedata
from collections.abc import Iterable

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
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ELISION = re.compile(r"(?:^|\W)(?:[cdjlmnst]|\w*qu)['’]$", re.IGNORECASE)
BULLET = "• "
NESTED_BULLET = "◦ "

_SENTENCE_END = re.compile(r"[.!?:;…][\s»”\")]{0,8}$")
_BULLET = re.compile(r"(\s*)[-•]\s+")
_STEP = re.compile(r"\d{1,2}(?:\.\d)?[.)]\s")
_LABEL = re.compile(r"(?:Exemples?|Examples?|Notes?|Remarque|Rappel)(?: \d)?\s?:|Voir règle|See rule")
_CITING = re.compile(r"\b(?:règles?|rules?|sections?|voir|see|cf\.)$", re.IGNORECASE)
_LONGEST_CAPTION = 60


def strip_markdown(line: str) -> str:
    """Reduce Markdown to plain text. Emphasis is dropped mark by mark, since converted books seldom balance it."""
    line = _STAR_BULLET.sub(r"\1- ", _HEADING.sub("", line))
    line = _LATEX.sub(lambda formula: formula[1].replace(r"\times", "×"), _LINK.sub(r"\1", line))
    return _ESCAPE.sub(r"\1", _EMPHASIS.sub("", line))


def strip_html(line: str) -> str:
    """Reduce HTML to plain text. Block tags become line breaks."""
    line = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", _AUTOLINK.sub(r"\1", line)))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), line)


def split_ligatures(text: str) -> str:
    return _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def tidy(words: str) -> str:
    """Close the gaps that lost emphasis leaves: `l' identité`, `deux decks , une légende`."""
    words = re.sub(r"[ \t]+", " ", words).strip()
    return _STRAY_SPACE.sub(lambda gap: " " if _ends_a_word(words, gap.start()) else "", words)


def _ends_a_word(words: str, position: int) -> bool:
    """Whether a final apostrophe ends a word.

    English `owners' hands` keeps its space; only a French elision loses it.
    """
    before = words[max(0, position - 12) : position]
    return before.endswith(("'", "’")) and words[position + 1] not in ",.)" and not _ELISION.search(before)


def is_finished(words: str) -> bool:
    return bool(_SENTENCE_END.search(words.rstrip()[-12:]))


def is_citing(words: str) -> bool:
    """Whether the line stops just short of the number that it cites."""
    return bool(_CITING.search(words.rstrip()[-12:]))


def paragraphs(lines: Iterable[str]) -> list[str]:
    """Join lines into paragraphs. A line feed inside a line is a break that the markup asked for."""
    found: list[list[str]] = []
    nests = False
    for line in lines:
        first, *others = [piece for piece in line.split("\n") if piece.strip()] or [""]
        if bullet := _BULLET.match(first):
            item = first[bullet.end() :].strip()
            # Converters indent a whole list under its first item; a true parent announces its children.
            nested = nests and len(bullet[1]) > 1
            nests = nested or item.endswith(":")
            mark = "" if _STEP.match(item) or _LABEL.match(item) else NESTED_BULLET if nested else BULLET
            found.append([mark + item])
        elif first:
            _place(found, first.strip())
        found.extend([piece.strip()] for piece in others)
    return [tidy(" ".join(pieces)) for pieces in found]


def _place(found: list[list[str]], line: str) -> None:
    if found and _continues(found[-1][-1], line):
        _interrupted(found).append(line)
    else:
        found.append([line])


def _continues(previous: str, line: str) -> bool:
    if is_citing(previous) and line[0].isdigit():
        return True
    if _LABEL.match(line) or _STEP.match(line):
        return False
    if line[0].islower() or line[0] in "»”),":
        return not (previous.startswith((BULLET, NESTED_BULLET)) and len(previous) < _LONGEST_CAPTION)
    return len(previous) > _LONGEST_CAPTION and not is_finished(previous) and " | " not in previous


def _interrupted(found: list[list[str]]) -> list[str]:
    """A page break can push a sentence's last words below a bare `Exemple :` heading."""
    if _LABEL.fullmatch(found[-1][-1]):
        for index in range(len(found) - 2, max(-1, len(found) - 5), -1):
            pieces = found[index]
            for cut in range(len(pieces), 0, -1):
                if not is_finished(pieces[cut - 1]) and (cut == len(pieces) or pieces[cut][0].isupper()):
                    found[index : index + 1] = filter(None, (pieces[:cut], pieces[cut:]))
                    return found[index]
    return found[-1]
