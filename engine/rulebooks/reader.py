"""A game's `rulebook` part, and the outline into which it sorts a book's lines."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from engine.errors import InputError
from engine.folding import fold
from engine.rulebooks.prose import is_citing, is_finished, paragraphs
from engine.rulebooks.rulebook import UNDATED, Kind, Passage, Rule, Rulebook
from engine.text import Text

_LONGEST_TITLE = 80
_CONTENTS = ("contents", "table of contents", "table des matieres", "sommaire")
_NO_RULES = Text(
    "No numbered rule was found. This game’s rules open their line with a number such as {example}.",
    "Aucune règle numérotée n’a été trouvée. Les règles de ce jeu commencent leur ligne par un numéro comme {example}.",
)

_MONTHS = {
    name: number
    for names in (
        "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
        "january february march april may june july august september october november december",
    )
    for number, name in enumerate(names.split(), 1)
}
_MONTH = "(?P<month>" + "|".join(_MONTHS) + ")"
_DATES = (
    re.compile(r"\b(?P<year>\d{4})[-/](?P<month>\d\d)[-/](?P<day>\d\d)\b"),
    re.compile(rf"\b(?P<day>\d\d?)(?:er|st|nd|rd|th)? {_MONTH},? (?P<year>\d{{4}})\b"),
    re.compile(rf"\b{_MONTH} (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{{4}})\b"),
)
_DAY_FIRST = re.compile(r"\b(?P<day>\d\d?)[/.-](?P<month>\d\d?)[/.-](?P<year>\d{4})\b")
_MONTH_FIRST = re.compile(r"\b(?P<month>\d\d?)[/.-](?P<day>\d\d?)[/.-](?P<year>\d{4})\b")


def is_title(words: str) -> bool:
    return 0 < len(words) <= _LONGEST_TITLE and not is_finished(words) and not words.endswith(",")


@dataclass(slots=True)
class _Block:
    title: str
    lines: list[str] = field(default_factory=list)

    @property
    def body(self) -> str:
        return "\n".join(paragraphs(self.lines))


class Outline:
    """Every line goes to the block opened last, so none can be lost. The first block is the front matter."""

    def __init__(self) -> None:
        self.number = ""
        """The number opened last."""
        self.repeated: list[str] = []
        self._current = _Block("")
        self._rules: dict[str, tuple[Kind, _Block]] = {}
        self._glossary: list[_Block] = []
        self._passages = [self._current]

    def add(self, line: str) -> None:
        if line.strip():
            self._current.lines.append(line)

    def accepts(self, number: str, *, is_marked: bool = False) -> bool:
        """Whether a line that starts with `number` opens a rule, rather than ending a wrapped cross-reference."""
        if not is_marked and self._current.lines and is_citing(self._current.lines[-1]):
            return False
        if number in self._rules:
            self.repeated.append(number)
        return number not in self._rules

    def open_rule(self, number: str, kind: Kind, *, title: str = "", text: str = "") -> None:
        self.number = number
        self._current = _Block(title)
        self._rules[number] = (kind, self._current)
        self.add(text)

    def open_term(self, term: str) -> None:
        self._current = _Block(term)
        self._glossary.append(self._current)

    def open_passage(self, title: str) -> None:
        self._current = _Block(title)
        self._passages.append(self._current)

    def is_mid_sentence(self) -> bool:
        lines = self._current.lines
        return bool(lines) and not is_title(lines[-1].strip()) and not is_finished(lines[-1])

    def front_matter(self) -> str:
        return "\n".join(self._passages[0].lines)

    def rules(self) -> tuple[Rule, ...]:
        rules = []
        section = ""
        for number, (kind, block) in self._rules.items():
            section = number if kind is not Kind.RULE or not section else section
            rules.append(Rule(number, kind, section, " ".join(paragraphs([block.title])), block.body))
        return tuple(rules)

    def glossary(self) -> tuple[Passage, ...]:
        return tuple(Passage(" ".join(paragraphs([block.title])), block.body) for block in self._glossary)

    def passages(self) -> tuple[Passage, ...]:
        return tuple(Passage(block.title, block.body) for block in self._passages if block.lines)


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
    """Whether a numbered line opens a chapter.

    `3.` is a chapter, not the third step of a list, when one of its sections comes next.
    """
    following = next((line for line in lines[index + 1 : index + 12] if line.strip()), "")
    found = heading.match(following)
    return found is not None and found["number"][:-2] == chapter


def find_language(text: str) -> str:
    sample = text[:50_000].lower()
    english = len(re.findall(r"\b(?:the|of|and|is)\b", sample))
    return "en" if english > len(re.findall(r"\b(?:le|la|les|de|une?|est)\b", sample)) else "fr"


def find_edition(front_matter: str, language: str) -> str:
    """The first date in the front matter. A French book writes the day first."""
    words = fold(front_matter[:20_000])
    numeric = (_DAY_FIRST,) if language == "fr" else (_MONTH_FIRST, _DAY_FIRST)
    found = [match for pattern in (*_DATES, *numeric) for match in pattern.finditer(words)]
    for match in sorted(found, key=lambda match: match.start()):
        try:
            return date(
                int(match["year"]), _MONTHS.get(match["month"]) or int(match["month"]), int(match["day"])
            ).isoformat()
        except ValueError:
            continue
    return UNDATED


@dataclass(frozen=True)
class RulebookReader:
    outline: Callable[[list[str]], Outline]
    """Sorts the file's lines into rules, glossary and other passages."""
    example: str
    """A rule number as this game writes them."""
    title_word: str
    """The word by which a title page names the game, in lower case. Empty when none is known."""
    cited_edition: str
    """The edition whose numbers the game's deck and table rules cite."""
    errata: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By edition: numbers under which the book has no rule, and the rule that each one means."""

    def read(self, text: str) -> Rulebook:
        outline = self.outline(text.split("\n"))
        rules = outline.rules()
        if not any(rule.body for rule in rules):
            raise InputError(_NO_RULES.format(example=self.example))
        language = find_language(text)
        edition = find_edition(outline.front_matter(), language)
        return Rulebook(edition, language, rules, outline.glossary(), outline.passages(), tuple(outline.repeated))
