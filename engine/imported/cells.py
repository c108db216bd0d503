"""Headings, ranks, points and records, as people and programs spell them in English and French."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from engine.errors import InputError
from engine.folding import fold
from engine.roster import MAX_PLAYERS, NAMING, read_heading
from engine.text import Text

Role = Literal["rank", "points", "name", "record", "wins", "losses", "draws", ""]
MAX_POINTS = 99_999

_HEADINGS: dict[Role, tuple[str, ...]] = {
    "rank": (
        "finalrank finalplace finalplacement finalstanding finalposition classementfinal rangfinal placefinale "
        "positionfinale overallrank",
        "rank rang ranking place placing placement position pos classement clt class cl rk pl standing finish",
        "# n no nr num numero number order ordre",
    ),
    "points": (
        "matchpoints matchpts pointsmatch pointsmatchs ptsmatch",
        "points point pts pt mp totalpoints totalpts pointstotal pointstotaux swisspoints eventpoints tournamentpoints "
        "pointstournoi standingspoints finalpoints pointsfinaux nbpoints nombrepoints victorypoints pointsvictoire "
        "pointsobtenus pointsmarques score total totalscore scoretotal finalscore scorefinal",
    ),
    "record": ("matchrecord matchwld matchwlt", "record wld wlt wdl wl vdn vnd bilan"),
    "wins": ("matchwins", "wins victoires"),
    "losses": ("matchlosses", "losses defaites"),
    "draws": ("matchdraws", "draws ties nuls egalites"),
}
"""Each role's headings, the surest first: “#” is the rank only where no column says “Rank”.

Of two columns that are as sure as each other, neither is chosen: “Points” beside “Total” is refused.
"""
_ROLES = {
    heading: (role, doubt)
    for role, tiers in _HEADINGS.items()
    for doubt, headings in enumerate(tiers)
    for heading in headings.split()
}
NUMBERING = 2
"""The doubt of a heading that may number the players rather than rank them."""
_INITIALS = (
    {"w": "Wins", "l": "Losses", "d": "Draws", "t": "Draws"},
    {"v": "Wins", "d": "Losses", "n": "Draws"},
    {"g": "Wins", "p": "Losses", "n": "Draws"},
)
"""Only the other headings tell what a letter heads: “D” is a draw in English and a defeat in French."""
_FILLER = {"de", "des", "du", "of", "the"}

_ORDINAL = r"(?: ?(?:st|nd|rd|th|ere?|re|i?eme|e|nde|o|°)\b|°)?"
RANK = re.compile(
    rf"(?:t[ -]?|= ?|# ?|no ?|n° ?)?(\d{{1,5}})(?:[.,]00?(?!\d))?{_ORDINAL}[.):]?"
    rf"(?:(?:-|/| ?to ?| a )\d{{1,5}}{_ORDINAL})?(?: ?\(?(?:=|\*|t\b|tied?|ex[ .-]?a?equo|ex\.?|e\.a\.)\)?)?(?: place)?"
)
_OF_MEMBER = re.compile(r"^team[ _]?players[ _]?(\d)_?", re.IGNORECASE)
_EXPONENT = re.compile(r"-?\d(\.\d{1,15})?[eE][+-]?0?\d")
_MEDALS = {"🥇": 1, "🥈": 2, "🥉": 3}
_GROUPED = re.compile(r"\d{1,2}[ ,.']\d{3}")
_POINTS = re.compile(r"([+-]?) ?(\d{1,3}(?:[ ']\d{3})+|\d{0,9})(?:[.,](\d{1,17})| ?(1⁄2))?(?: ?(?:pts?|points?)\.?)?")
_RECORD = re.compile(r"(\d{1,2}) ?[-/] ?(\d{1,2})(?: ?[-/] ?(\d{1,2}))?")

_AMBIGUOUS = Text(
    "“{value}” may be a decimal number or thousands. Write it with no separator, or with two decimals.",
    "« {value} » peut être un nombre décimal ou des milliers. Écrivez-le sans séparateur, ou avec deux décimales.",
)


def role_of(heading: str) -> tuple[Role, int]:
    """Return what a column holds, and how doubtful its heading is: 0 is the surest."""
    if "%" in heading:
        return "", 0
    plain = fold(heading[:80])
    for part in (plain, *re.sub(r"\(.*?\)", "", plain).split("/")):
        key = "".join(word for word in re.findall(r"[^\W_]+|#", part) if word not in _FILLER)
        if key in _ROLES:
            role, doubt = _ROLES[key]
            # “Rank (last week)” may be another ranking.
            return role, NUMBERING if role == "rank" and "(" in plain and "(" not in part else doubt
    return "name" if read_heading(with_words_apart(heading)).role in (*NAMING, "team") else "", 0


def with_words_apart(heading: str) -> str:
    """Turn Melee's “TeamPlayers1Name” into “Player 1 Name”, even once a spreadsheet has changed its case."""
    return _OF_MEMBER.sub(r"Player \1 ", heading)


def with_initials_spelt_out(headings: Sequence[str]) -> tuple[str, ...]:
    """Turn the headings “W”, “L” and “D”, or “V”, “N” and “D”, into wins, losses and draws."""
    letters = [heading.lower().rstrip(".") for heading in headings]
    for words in _INITIALS:
        if {"Wins", "Losses"} <= set(map(words.get, letters)):
            return tuple(map(words.get, letters, headings))
    return tuple(headings)


def parse_rank(cell: str, *, rows: int = 0) -> int | None:
    """Read 3, T3, 3=, 3e, 3rd or 3-4. Only standings of a thousand `rows` can hold “1,000”."""
    plain = re.sub(" ?- ?", "-", fold(cell[:40]))
    if rows >= 1000 and _GROUPED.fullmatch(plain):
        plain = re.sub(r"\D", "", plain)
    found = RANK.fullmatch(plain.strip("".join(_MEDALS) + " "))
    rank = int(found[1]) if found else _MEDALS.get(plain, 0)
    return rank if 0 < rank <= MAX_PLAYERS else None


def parse_points(cell: str) -> Decimal | None:
    """Read 9, 7.5, 7,5, 7½ or “9 pts”. Raises `InputError` for 1,250, which is two numbers in two languages."""
    if _EXPONENT.fullmatch(number := cell.replace(",", ".")):
        return Decimal(number) if abs(Decimal(number)) <= MAX_POINTS else None
    found = _POINTS.fullmatch(fold(cell[:40].replace("½", " ½")))
    if not found or not any(found.groups()[1:]):
        return None
    sign, whole, decimals, half = found.groups("")
    if len(decimals) == 3 and 0 < len(whole.lstrip("0")) <= 3:
        raise InputError(_AMBIGUOUS.format(value=cell[:40]))
    digits = re.sub(r"\D", "", whole)
    points = Decimal(f"{sign}{digits or 0}.{5 if half else decimals or 0}")
    return points if abs(points) <= MAX_POINTS else None


def parse_record(cell: str, *, has_draws_second: bool = False) -> tuple[int, int, int] | None:
    """Read 2-1 or 2-1-0 as wins, losses and draws."""
    if not (found := _RECORD.fullmatch(fold(cell[:20]))):
        return None
    wins, second, third = map(int, found.groups("0"))
    return (wins, third, second) if has_draws_second and found[3] else (wins, second, third)
