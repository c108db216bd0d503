"""Wording that the engine gives to people, in both languages at once."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date

LANGUAGES = ("en", "fr")
_MONTHS = (
    *("janvier", "février", "mars", "avril", "mai", "juin"),
    *("juillet", "août", "septembre", "octobre", "novembre", "décembre"),
)
# Yves starts with a vowel and Yann does not. Spelling cannot tell a silent h, so the usual first names are listed.
_VOWEL = re.compile(r"[aàâäæeéèêëiîïoôöœuùûü]|y(?![aeéèiou])|h(?:ector|él|enri|erm|erv|ippo|orte|uber|ug)", re.I)
_ELIDABLE = re.compile(r"\b(?P<stem>[dD]|[qQ]u)e (?=\{(?P<field>\w+)\})")


@dataclass(frozen=True, slots=True)
class Text:
    """A message in English and French. A game brings its own, so it needs no translation catalogue."""

    en: str
    fr: str

    @classmethod
    def same(cls, words: str) -> "Text":
        """Wrap words that are not translated, such as a proper name."""
        return cls(words, words)

    @classmethod
    def from_json(cls, data: Mapping[str, str]) -> "Text":
        return cls(data["en"], data["fr"])

    def to_json(self) -> dict[str, str]:
        return {"en": self.en, "fr": self.fr}

    def render(self, language: str | None) -> str:
        return self.fr if language and language.lower().startswith("fr") else self.en

    def format(self, **values: object) -> "Text":
        """Fill in `{name}` fields, with French dates and elisions. Call it once: users' text may hold braces."""
        french = dict(values)
        for name, value in french.items():
            if isinstance(value, Text):
                values[name], french[name] = value.en, value.fr
            elif type(value) is date:
                french[name] = f"{'1er' if value.day == 1 else value.day} {_MONTHS[value.month - 1]} {value.year}"

        def elide(found: re.Match[str]) -> str:
            return f"{found['stem']}’" if starts_with_vowel(french[found["field"]]) else found[0]

        return Text(self.en.format_map(values), _ELIDABLE.sub(elide, self.fr).format_map(french))

    def __str__(self) -> str:
        return self.en


def starts_with_vowel(name: object) -> bool:
    """Whether French elides "de" and "que" before this name: "la liste d’Éric"."""
    return bool(_VOWEL.match(str(name)))


def join(parts: Iterable[Text | str], separator: Text | str = ", ") -> Text:
    listed = list(parts)

    def joined(language: str) -> str:
        return str(_render(separator, language)).join(str(_render(part, language)) for part in listed)

    return Text(*map(joined, LANGUAGES))


def plural(count: int, one: Text, many: Text) -> Text:
    """Choose a form by number: French, unlike English, takes the singular for zero."""
    return Text(one.en if count == 1 else many.en, one.fr if count in (0, 1) else many.fr)


def _render(value: object, language: str) -> object:
    return getattr(value, language) if isinstance(value, Text) else value
