from dataclasses import dataclass

from engine.text import Text

_AT_LINE = Text("Line {line}: {text}", "Ligne {line} : {text}")


@dataclass(frozen=True, slots=True)
class Listed:
    """One player. What the file does not give is empty."""

    line: int
    name: str
    email: str = ""
    club: str = ""
    team: str = ""


@dataclass(frozen=True, slots=True)
class Note:
    """Something that was left out or guessed. Line 0 is the whole file."""

    line: int
    text: Text

    @property
    def message(self) -> Text:
        return _AT_LINE.format(line=self.line, text=self.text) if self.line else self.text


@dataclass(frozen=True, slots=True)
class Roster:
    players: tuple[Listed, ...]
    notes: tuple[Note, ...]
