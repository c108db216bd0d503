"""Read one line of a list: undo what mail, chat and web pages add, then find its quantity and its name."""

import html
import re
from dataclasses import dataclass, field, replace

from engine.decks.listing import OUTSIDE, TOKENS, UNPLACED, Grammar, Reading, Written
from engine.errors import InputError
from engine.text import Text

_PLAIN = re.compile(r"\d{1,2} [A-Za-z][A-Za-z ,'-]*[a-z]")
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\ufeff\u00ad]")
_ODD_SPACE = re.compile(r"[^\S\t ]")
_ENTITY = re.compile(r"&(?:#\d{1,6}|#[xX][0-9a-fA-F]{1,5}|[a-zA-Z]{2,8});")
_MARKUP = re.compile(
    r"</?(?:br|p|div|span|li|ul|ol|b|i|strong|em|pre|code|h[1-6]|a|html|body|font|table|tbody|tr|td)(?:\s[^<>]{0,300})?/?>"
    r"|\[/?(?:deck=[^\[\]]{0,80}|cards?|c|b|i|u|mtg_card|spoiler|code|quote)\]|\[/\w+\]|```\w*|\*\*|`$|^`",
    re.IGNORECASE,
)
_LINK = re.compile(r"\[([^\[\]]{1,150})\]\(https?://[^()\s]{1,400}\)|\[\[([^\[\]|]{1,150})(?:\|[^\[\]]{0,30})?\]\]")
_BULLET = re.compile(
    r"^(?:>\s*)+|^(?:[-*]\s)?\[[ xX]\]\s+|^[-–—*+•·●▪◦‣]\s+|^[•·●▪◦‣]|^\d{1,3}[.)]\s+(?=\d{1,2}[xX]?\s)"
    r"|^(?:[^\w\x00-\xff]{1,4}|[-=]>)\s*(?=\d{1,2}[xX]?\s)"
)
_LONE_COUNT = re.compile(r"[xX×]?\d{1,2}\s?[xX×]?")
_NEXT_CARD = re.compile(
    r"(?:\s*[,;]\s*|\s+)(?=\d{1,2}[xX]? (?:[^\W\d]|[+\"]))"
    r"|[,;]?(?<!Main)\s+(?=(?i:sideboard|réserve)\b|(?:Main )?[^\W\d]{3,20}:[,;]?\s+\d)"
)
_NEXT_IN_SERIES = re.compile(r"\s*[,;/]\s+(?=\d{1,2}[xX]? (?:[^\W\d]{2}|[+\"]))")
_LABEL = re.compile(r"[^\W\d][\w ]{1,20}:\s+\d")
NEXT_COUNT = re.compile(r"\s+(?=\d{1,2}[xX]? [A-ZÀ-Ý])")
"""Where another card may start within a line."""
_BREAK = re.compile(r"<br\s*/?>(?=.)|\\n", re.IGNORECASE)
_RUN_ON = 6

MAX_QUANTITY = 999
LONGEST_LINE = 300

_BAD_QUANTITY = Text(
    "Line {line}: “{quantity}” is not a quantity. It must be a whole number up to {limit}.",
    "Ligne {line} : « {quantity} » n’est pas une quantité. Il faut un nombre entier, {limit} au plus.",
)

_QUANTITY = re.compile(r"[xX×]?\s*(\d{1,6}(?:[.,]\d+)?(?:[eE]\+?\d{1,3})?)\s*[xX×]?")
_LEADING = [
    re.compile(pattern)
    for pattern in (
        r"(?P<count>\d+) (?:(?:cop(?:y|ies)|exemplaires?) (?:of |de |d['’])|ex\. (?:de )?)(?P<rest>.+)",
        r"(?P<count>-?\d+(?:[.,]\d+)?)(?:\s*[xX×*](?=\s))?(?:\s*[-–—:.,;)|](?=\s))?\s+(?P<rest>.+)",
        r"(?P<count>\d+)(?:[xX×*]|\s[x×](?=[A-Z])|[-:.,;|](?=[^\W\d]|\")|(?=[A-ZÀ-Ý][a-zà-ÿ]|[A-Z]{3}[_-]))(?P<rest>\D.*)",
        r"[xX×]\s?(?P<count>\d+)\s+(?P<rest>.+)",
        r"[(\[][xX×]?(?P<count>\d{1,3})[xX×]?[)\]]\s*(?P<rest>.+)",
    )
]
_TIMES = re.compile(
    r"(?P<rest>.+?)(?:\s[(\[]?[xX*]|\s?[(\[]?×)\s?(?P<count>\d+)[)\]]?|(?P<rest2>.+)\s\(?(?P<count2>\d+)\s?[xX×]\)?"
)
_BRACKETED_COUNT = re.compile(r"(?P<rest>.+?)\s*[(\[](?P<count>\d{1,2})(?: cards?| cartes?)?[)\]]:?")
_BARE_COUNT = re.compile(r"(?P<rest>.*[^\s\d:,;=–-])[\s:,;=–-]+(?P<count>\d{1,2})")
_BURIED_COUNT = re.compile(r"(?:.*:\s+)?(?P<count>\d{1,2})[xX]?\s*(?P<rest>[^\W\d].*)")
_WIDE_GAP = re.compile(r"\s{3,}")
_YEAR = re.compile(r"(?:19|20)\d\d")

_PREFIX = re.compile(r"\[(?P<inside>[^\[\]]{0,24})\]\s*(?=\S)")
_SUFFIXES = [
    re.compile(pattern)
    for pattern in (
        r"\s\^[^^]*\^$",
        r"\s#(?P<tags>(?!\d+\w?[)\]]).*)$",
        r"\s*\*(?P<flag>[^*]{1,20})\*$",
        r"\s*[(\[](?P<set>[\w-]{2,8})[)\]]\s*(?P<number>(?:\w{2,5}-)?[A-Za-z]{0,3}\d[\w★☆†*Φ-]{0,6})$",
        r"\s*\[(?P<inside>[^\[\]]*)\]$",
        r"\s*\((?P<inside>[^()]*)\)$",
        r"\s*<[^<>]*>$",
        r"\s*(?:\{[^{}]*\})+$",
        r"\s*\|.*$",
        r"\s+(?:[-–]\s)?(?:[$€£]\s?\d[\d.,]*|\d[\d.,]*\s?(?:[$€£]|(?i:tix|eur|usd)))$",
        r"\s(?i:foil|etched)$",
    )
]
_HAS_SUFFIX = re.compile(r"[\^#*(\[<{|$€£]|(?i:tix|eur|usd|foil|etched)$")
_PRINTING = re.compile(r"(\w{2,8})[:#\s]\s?([\w★-]*\d[\w★]*)")
_REMARK = re.compile(r"\s+(?://+|/|[-–—]+|<-+)\s+|\t")
_LANGUAGE = re.compile(r"lang:([a-z]{2})")


def tidy_lines(text: str) -> list[tuple[int, str]]:
    lines = [(number, tidy(part)) for number, line in enumerate(text.split("\n"), 1) for part in _BREAK.split(line)]
    few = sum(1 for _, line in lines if line) < _RUN_ON
    return _join_lone_counts([(number, part) for number, line in lines for part in _split_run_on(line, few)])


def tidy(line: str) -> str:
    if _PLAIN.fullmatch(line):
        return line
    if not line.isascii():
        line = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", line))
    line = _ENTITY.sub(lambda entity: html.unescape(entity[0]), line)
    line = _LINK.sub(lambda link: link[1] or link[2], line)
    line = _BULLET.sub("", _MARKUP.sub("", line.strip()).strip())
    if len(line) > 2 and line[0] == line[-1] == '"' and line[1].isdigit():
        line = line[1:-1].replace('""', '"')
    # A one-column sheet saved as CSV leaves separators behind.
    return line.strip(" \t,;|")


def _split_run_on(line: str, few_lines: bool) -> list[str]:
    """Split a line that holds several cards, because line breaks were lost or commas were used."""
    if _PLAIN.fullmatch(line) or not re.match(r"(?:[^\W\d][\w ]{1,20}:?;?\s+)?\d{1,2}[xX]? ", line):
        return [line]
    line = " ".join(line.split()) if len(line) > 200 else line
    if few_lines and len(parts := _NEXT_CARD.split(line)) >= _RUN_ON:
        return parts
    if _LABEL.match(line) and len(parts := NEXT_COUNT.split(line)) > 2:
        return parts
    return _NEXT_IN_SERIES.split(line)


def _join_lone_counts(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Join a quantity on a line of its own to the name below it, as copying a web page leaves them."""
    if sum(1 for _, line in lines if _LONE_COUNT.fullmatch(line)) < 3:
        return lines
    joined, count = [], ""
    for number, line in lines:
        if _LONE_COUNT.fullmatch(line):
            count = line
        elif line or not count:
            joined.append((number, f"{count} {line}" if count and not re.match(r"\d+[xX]? ", line) else line))
            count = ""
    return joined


@dataclass(slots=True)
class _Peeled:
    name: str
    earlier: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    section: str = UNPLACED
    language: str = ""


def read_quantity(written: str, line: int) -> int:
    """Parse a quantity, also written “20.0”, “2E+01” or “20x”."""
    found = _QUANTITY.fullmatch(written.strip())
    quantity = float(found[1].replace(",", ".")) if found else -1.0
    if not (0 <= quantity <= MAX_QUANTITY and quantity.is_integer()):
        raise InputError(_BAD_QUANTITY.format(line=line, quantity=written[:20], limit=MAX_QUANTITY))
    return int(quantity)


def read_card(line: int, text: str, grammar: Grammar) -> Written:
    text = _narrow(text)
    if leading := _leading_count(text):
        whole = () if leading["count"] + " " in text[:4] else (Reading(text, 1),)
        quantity = read_quantity(leading["count"], line)
        # In “2 X Marks the Spot”, the X belongs to the name.
        if text.startswith(f"{leading['count']} X "):
            whole = (named_card(line, quantity, f"X {leading['rest']}", grammar).readings()[0],)
        return named_card(line, quantity, leading["rest"], grammar, before=whole)
    if times := _TIMES.fullmatch(text):
        quantity = read_quantity(times["count"] or times["count2"], line)
        return named_card(line, quantity, times["rest"] or times["rest2"], grammar, before=(Reading(text, 1),))
    return _read_uncounted(line, text, grammar)


def _read_uncounted(line: int, text: str, grammar: Grammar) -> Written:
    """Read a line with no leading quantity. A number in it gives several readings, for the catalogue to settle."""
    bare = _BARE_COUNT.fullmatch(text)
    if trailing := _BRACKETED_COUNT.fullmatch(text) or (_peel(text, grammar).name == text and bare):
        quantity, rest = int(trailing["count"]), trailing["rest"]
        return named_card(line, quantity, rest, grammar, before=(Reading(text, 1),), counted=False)
    card = named_card(line, 1, text, grammar, counted=False)
    if bare:
        card = replace(card, before=(*card.before[:1], Reading(bare["rest"], int(bare["count"])), *card.before[1:]))
    if buried := _BURIED_COUNT.fullmatch(text):
        inner = named_card(line, int(buried["count"]), buried["rest"], grammar)
        card = replace(card, after=(*card.after, *inner.readings()))
    return card


def named_card(
    line: int, quantity: int, text: str, grammar: Grammar, before: tuple[Reading, ...] = (), counted: bool = True
) -> Written:
    peeled = _peel(_narrow(text), grammar)
    # What follows a dash or slashes may be a remark, or a second face that the catalogue lacks.
    head, *remarks = _REMARK.split(peeled.name)
    heads = dict.fromkeys((head, _peel(head, grammar).name)) if remarks else {}
    # Some printings bear another name above the card's own, and exporters write both.
    heads |= dict.fromkeys(peeled.name.split(" // ")[1:2])
    return Written(
        line=line,
        quantity=quantity,
        name=" ".join(peeled.name.split()),
        section=peeled.section,
        references=tuple(peeled.references),
        before=(*before, *(Reading(name, quantity) for name in peeled.earlier)),
        after=tuple(Reading(name, quantity) for name in heads),
        counted=counted,
        language=peeled.language,
    )


def _narrow(text: str) -> str:
    """Cut the line short and turn long runs of spaces into a tab, which keeps the patterns fast."""
    return _WIDE_GAP.sub("\t", text.strip())[:LONGEST_LINE]


def _leading_count(text: str) -> re.Match[str] | None:
    for pattern in _LEADING:
        if found := pattern.fullmatch(text):
            # “2026 Regionals” is a title, and “1996 World Champion” a card.
            is_name = any(map(str.isalpha, found["rest"])) or "__" in found["rest"]
            return found if is_name and not _YEAR.fullmatch(found["count"]) else None
    return None


def _peel(text: str, grammar: Grammar) -> _Peeled:
    peeled = _Peeled(text)
    if prefix := _PREFIX.match(text):
        peeled.earlier.append(text)
        peeled.name = text[prefix.end() :]
        _learn(peeled, prefix.groupdict(), grammar)
    while _HAS_SUFFIX.search(peeled.name) and len(peeled.earlier) < 12:
        found = next((hit for suffix in _SUFFIXES if (hit := suffix.search(peeled.name)) and hit.start()), None)
        if found is None:
            break
        peeled.earlier.append(peeled.name)
        peeled.name = peeled.name[: found.start()].rstrip()
        _learn(peeled, found.groupdict(), grammar)
    return peeled


def _learn(peeled: _Peeled, parts: dict[str, str], grammar: Grammar) -> None:
    """Keep what a decoration says about the printing, the language or the section."""
    inside = parts.get("inside", "")
    if "set" in parts:
        peeled.references.append(f"{parts['set']}:{parts['number']}")
    elif language := _LANGUAGE.fullmatch(inside):
        peeled.language = language[1]
    elif printing := _PRINTING.fullmatch(inside):
        peeled.references.append(f"{printing[1]}:{printing[2]}")
    elif re.fullmatch(r"\w+[-_][\w*-]+", inside):
        peeled.references.append(inside)
    labels = [*re.sub(r"\{[^{}]*\}", "", inside).split(","), parts.get("flag", "")]
    labels += re.findall(r"(?:^|#)\s*!(\w+)", parts.get("tags", ""))
    # “MD1” and “MB2” are sets, and “Tokens” is where people file the cards that make them.
    sections = [grammar.section(label) for label in labels if len(label.strip()) > 2 or label.upper() == "SB"]
    if section := next((section for section in sections if section and section != TOKENS), None):
        peeled.section = section
    elif "{nodeck}" in inside.lower():
        peeled.section = OUTSIDE
