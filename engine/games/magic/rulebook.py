"""Magic's Comprehensive Rules: the publisher's English text file, or the French translation in Markdown."""

import re

from engine.folding import fold
from engine.rulebooks.prose import is_finished, strip_html, strip_markdown
from engine.rulebooks.reader import Outline, RulebookReader, is_title, opens_chapter, split_front
from engine.rulebooks.rulebook import Kind

_NUMBER = r"\d{3}\.\d{1,3}(?:[a-z]{1,2})?"
# Where two numbers are stuck together (`702.149d.702.151b.`), the first is a word processor's automatic one.
_RULE = re.compile(rf"\s*(?:- )?(?:{_NUMBER}\.)?(?P<number>{_NUMBER})(?:\.?\s+|\.(?=[A-Z]))(?P<text>\S.*)", re.DOTALL)
_HEADING = re.compile(r"\s*(?:- )?(?P<number>\d{3}|\d)\.\s+(?P<text>\S.*)")
_BURIED = re.compile(rf"(?<=[.)»”]) +(?P<number>{_NUMBER})\.? +(?=[A-ZÀ-Ý«“])")
_MARKED_TERM = re.compile(r"\s*(?:- \*\*[^*].*\*\*|#{2,6} .*)\s*$")
_SEE_ALSO = re.compile(r" (?=\(?cf\. )")
_SUBRULE_LETTERS = "abcdefghijkmnpqrstuvwxyz"


def _outline(source: list[str]) -> Outline:
    # The English text has no markup, and its asterisks are powers and toughnesses.
    is_markdown = any(line.lstrip().startswith(("**", "## ")) for line in source)
    lines = [strip_html(strip_markdown(line)) if is_markdown else line for line in source]
    front, body = split_front(lines, _RULE, _HEADING)
    start = len(lines) - len(body)
    credits_at = _find(lines, start, ("credits",))
    glossary_at = min(credits_at, _find(lines, start, ("glossary", "glossaire")))
    outline = Outline()
    for line in front:
        outline.add(line)
    _read_rules(outline, lines[start:glossary_at])
    if glossary_at < credits_at:
        outline.open_passage(lines[glossary_at].strip())
        _read_glossary(outline, lines[glossary_at + 1 : credits_at], source[glossary_at + 1 : credits_at])
    if credits_at < len(lines):
        outline.open_passage(lines[credits_at].strip())
        for line in lines[credits_at + 1 :]:
            outline.add(line)
    return outline


def _find(lines: list[str], start: int, titles: tuple[str, ...]) -> int:
    short = (index for index in range(start, len(lines)) if len(lines[index]) < 40)
    return next((index for index in short if fold(lines[index]) in titles), len(lines))


def _read_rules(outline: Outline, lines: list[str]) -> None:
    for index, line in enumerate(lines):
        rule, heading = _RULE.match(line), _HEADING.match(line)
        if rule and outline.accepts(rule["number"]):
            number, text = rule["number"], rule["text"].strip()
            is_keyword = number.startswith(("701.", "702.")) or _has_subrule_next(lines, index, number)
            if number[-1].isdigit() and is_keyword and is_title(text.rstrip("!")):
                outline.open_rule(number, Kind.RULE, title=text)
            else:
                outline.open_rule(number, Kind.RULE)
                _add(outline, text)
        elif (
            heading and (kind := _heading_kind(lines, index, heading["number"])) and outline.accepts(heading["number"])
        ):
            outline.open_rule(heading["number"], kind, title=heading["text"])
        else:
            _add(outline, line)


def _has_subrule_next(lines: list[str], index: int, number: str) -> bool:
    following = _RULE.match(next((line for line in lines[index + 1 : index + 6] if line.strip()), ""))
    return following is not None and following["number"] == f"{number}a"


def _heading_kind(lines: list[str], index: int, number: str) -> Kind | None:
    if len(number) > 1:
        return Kind.SECTION
    return Kind.CHAPTER if opens_chapter(lines, index, number, _HEADING) else None


def _add(outline: Outline, line: str) -> None:
    """A rule that lost its line break follows a full stop and bears the very next number."""
    position = 0
    for buried in _BURIED.finditer(line):
        if _comes_next(outline.number, buried["number"]) and outline.accepts(buried["number"]):
            outline.add(line[position : buried.start()])
            outline.open_rule(buried["number"], Kind.RULE)
            position = buried.end()
    outline.add(line[position:])


def _comes_next(current: str, number: str) -> bool:
    parts = re.fullmatch(r"(\d+)\.(\d+)([a-z]?)", current)
    if not parts:
        return False
    section, rule, letter = parts.groups()
    following = _SUBRULE_LETTERS.find(letter) + 1 if letter else 0
    next_letter = _SUBRULE_LETTERS[following : following + 1]
    # Having missed its line break, it may also have missed the last renumbering.
    subrules = (f"{section}.{int(rule) - behind}{next_letter}" for behind in (0, 1))
    return number in (*subrules, f"{section}.{int(rule) + 1}")


def _read_glossary(outline: Outline, lines: list[str], source: list[str]) -> None:
    """A term is marked, or is a short line that is no sentence."""
    is_spaced = not all(line.strip() for line in lines)
    previous = "."
    for index, line in enumerate(lines):
        words = line.strip()
        if not words:
            continue
        after_gap = not is_spaced or index == 0 or not lines[index - 1].strip()
        heads_block = is_spaced and "".join(lines[index + 1 : index + 2]).strip()
        is_bare_term = after_gap and _looks_like_term(words) and (heads_block or is_finished(previous))
        if is_bare_term or _MARKED_TERM.match(source[index]):
            term, *see_also = _SEE_ALSO.split(words.removeprefix("- "), maxsplit=1)
            outline.open_term(term)
            outline.add("".join(see_also))
            previous = ""
        else:
            outline.add(line)
            previous = words


def _looks_like_term(words: str) -> bool:
    return is_title(words.rstrip("!")) and not re.match(r"[a-zà-ÿ»”)]|\d+[.,]", words)


RULEBOOK = RulebookReader(
    _outline,
    example="100.2a",
    title_word="magic",
    cited_edition="2022-02-18",
    errata={"2022-02-18": {"712.118": "702.119", "702.72c": "702.71c", "702.149d": "702.151b"}},
)
