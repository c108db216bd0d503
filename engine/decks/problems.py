"""What can be wrong with a list, and the status that follows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from engine.text import Text


class Severity(StrEnum):
    ILLEGAL = "illegal"
    """A rule is certainly broken."""
    UNVERIFIED = "unverified"
    """The data cannot settle it: the player answers, or a judge decides."""
    NOTE = "note"


class Status(StrEnum):
    LEGAL = "legal"
    ILLEGAL = "illegal"
    UNVERIFIED = "unverified"
    UNREADABLE = "unreadable"
    UNCHECKED = "unchecked"
    """Kept as text, for a game whose rules Ronde does not know."""


class Rule(NamedTuple):
    number: str = ""
    edition: str = ""


NO_RULE = Rule()


@dataclass(frozen=True, slots=True)
class Choice:
    """One answer to a question: the list's line `line` is replaced with `text`, so the answer stays in the list."""

    label: Text
    line: int
    text: str

    def apply(self, list_text: str) -> str:
        lines = list_text.split("\n")
        lines[self.line - 1 : self.line] = [self.text]
        return "\n".join(lines)


@dataclass(frozen=True, slots=True)
class Problem:
    code: str
    message: Text
    severity: Severity = Severity.ILLEGAL
    rule: str = ""
    edition: str = ""
    line: int | None = None
    card: str = ""
    suggestions: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()

    def to_json(self, language: str | None = None) -> dict[str, Any]:
        """With a language, the wording is plain strings; without, it keeps both and `from_json` reads it back."""

        def words(text: Text) -> Any:
            return text.render(language) if language else text.to_json()

        return {
            "code": self.code,
            "severity": self.severity.value,
            "rule": self.rule or None,
            "edition": self.edition or None,
            "line": self.line,
            "card": self.card or None,
            "message": words(self.message),
            "suggestions": list(self.suggestions),
            "choices": [{"label": words(one.label), "line": one.line, "text": one.text} for one in self.choices],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Problem":
        return cls(
            code=data["code"],
            message=Text.from_json(data["message"]),
            severity=Severity(data["severity"]),
            rule=data["rule"] or "",
            edition=data["edition"] or "",
            line=data["line"],
            card=data["card"] or "",
            suggestions=tuple(data["suggestions"]),
            choices=tuple(Choice(Text.from_json(one["label"]), one["line"], one["text"]) for one in data["choices"]),
        )


def status_of(problems: Iterable[Problem]) -> Status:
    severities = {problem.severity for problem in problems}
    if Severity.ILLEGAL in severities:
        return Status.ILLEGAL
    return Status.UNVERIFIED if Severity.UNVERIFIED in severities else Status.LEGAL
