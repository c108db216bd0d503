"""The date and language that a rulebook gives for itself."""

import re
from datetime import date

from engine.folding import fold
from engine.rulebooks.rulebook import UNDATED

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
