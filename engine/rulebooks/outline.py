"""What a game's reader finds in a file, before its lines are made into paragraphs."""

from dataclasses import dataclass, field

from engine.rulebooks.prose import is_citing, is_finished, paragraphs
from engine.rulebooks.rulebook import Kind, Passage, Rule

_LONGEST_TITLE = 80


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
