"""How results turn into points and an order, and the tiebreakers that a scoring may list."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Any

from engine.errors import InputError
from engine.results import Outcome
from engine.text import Text

MAX_POINTS = 100
MAX_POD_SIZE = 8
HEAD_TO_HEAD = "h2h"
HUNDREDTH = Decimal("0.01")
"""The precision of points that need not be whole: those of imported standings and of weighted events."""

_FLOOR = re.compile(r"[0-9]{1,9}/[0-9]{1,9}|[0-9]{1,9}(\.[0-9]{1,12})?|\.[0-9]{1,12}")
_BAD_FLOOR = Text(
    "The floor must be a number from 0 to 1, such as 1/3, 0.33 or 33%, not “{value}”.",
    "Le plancher doit être un nombre entre 0 et 1, comme 1/3, 0,33 ou 33 %, et non « {value} ».",
)
_BAD_NUMBER = Text(
    "Scoring: “{name}” must be a whole number from {low} to {high}.",
    "Barème : « {name} » doit être un entier entre {low} et {high}.",
)
_BAD_ORDER = Text(
    "A win must be worth more than a loss, and a draw must lie between them.",
    "Une victoire doit valoir plus qu’une défaite, et un match nul doit se situer entre les deux.",
)
_BAD_TIEBREAKERS = Text(
    "Tiebreakers must be chosen, once each, among: {known}.",
    "Les départages se choisissent, une seule fois chacun, parmi : {known}.",
)
_BAD_SETTING = Text("Scoring: “{name}” has an unusable value.", "Barème : la valeur de « {name} » est inutilisable.")
_RANGES = {
    "win": (1, MAX_POINTS),
    "draw": (0, MAX_POINTS),
    "loss": (0, MAX_POINTS),
    "bye": (0, MAX_POINTS),
    "bye_games": (0, 9),
    "pod_size": (2, MAX_POD_SIZE),
    "bye_opponents": (0, MAX_POD_SIZE),
}


@dataclass(frozen=True, slots=True)
class Tiebreaker:
    key: str
    short: Text
    long: Text
    is_percentage: bool = True

    def show(self, value: Fraction | float) -> Text:
        if self.key == HEAD_TO_HEAD:
            return Text.same(f"{int(value):+}" if value else "0")
        digits = f"{float(value * 100 if self.is_percentage else value):.2f}"
        english, french = ("%", "\u00a0%") if self.is_percentage else ("", "")
        return Text(digits + english, digits.replace(".", ",") + french)


TIEBREAKERS = {
    tiebreaker.key: tiebreaker
    for tiebreaker in (
        Tiebreaker(
            "omw",
            Text.same("OMW"),
            Text("Opponents’ match-win percentage", "Pourcentage de matchs gagnés des adversaires"),
        ),
        Tiebreaker("gw", Text.same("GW"), Text("Game-win percentage", "Pourcentage de parties gagnées")),
        Tiebreaker(
            "ogw",
            Text.same("OGW"),
            Text("Opponents’ game-win percentage", "Pourcentage de parties gagnées des adversaires"),
        ),
        Tiebreaker("mw", Text.same("MW"), Text("Match-win percentage", "Pourcentage de matchs gagnés")),
        Tiebreaker(
            "omp",
            Text("Opp. pts", "Pts adv."),
            Text("Opponents’ mean points", "Moyenne des points des adversaires"),
            is_percentage=False,
        ),
        Tiebreaker(
            HEAD_TO_HEAD,
            Text("H2H", "Duels"),
            Text("Head-to-head among tied players", "Confrontations directes entre ex æquo"),
            is_percentage=False,
        ),
    )
}


class Uneven(StrEnum):
    """What happens when the entries do not fill whole pods."""

    SMALLER_PODS = "smaller_pods"
    """No byes: as few pods as possible are one seat short."""
    BYES = "byes"
    """At most one pod is one seat short; otherwise those left over get byes."""


@dataclass(frozen=True, slots=True)
class Scoring:
    win: int = 3
    draw: int = 1
    loss: int = 0
    bye: int = 3
    tiebreakers: tuple[str, ...] = ("omw", "gw", "ogw")
    floor: Fraction = Fraction(1, 3)
    """The least that an opponent's percentage counts for."""
    floor_own_gw: bool = True
    bye_games: int = 2
    """Games that a bye wins and that a missed round loses."""
    pod_size: int = 2
    uneven: Uneven = Uneven.SMALLER_PODS
    phantom_seats: bool = False
    """Whether a pod's empty seat counts as an opponent at the floor."""
    bye_opponents: int = 0
    """Opponents at the floor that a bye adds."""

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            if type(value) is not int or not low <= value <= high:
                raise InputError(_BAD_NUMBER.format(name=name, low=low, high=high))
        if not self.loss <= self.draw <= self.win or self.loss == self.win:
            raise InputError(_BAD_ORDER)
        if not 0 <= self.floor <= 1:
            raise InputError(_BAD_FLOOR.format(value=self.floor))
        if len(set(self.tiebreakers) & TIEBREAKERS.keys()) != len(self.tiebreakers):
            raise InputError(_BAD_TIEBREAKERS.format(known=", ".join(TIEBREAKERS)))

    @property
    def points(self) -> dict[Outcome, int]:
        return {Outcome.WIN: self.win, Outcome.DRAW: self.draw, Outcome.LOSS: self.loss, Outcome.BYE: self.bye}

    def to_json(self) -> dict[str, Any]:
        plain = {"tiebreakers": list(self.tiebreakers), "floor": str(self.floor), "uneven": self.uneven.value}
        return asdict(self) | plain

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Scoring":
        """Load a scoring.

        Missing settings take their defaults and unknown ones are ignored, so that other versions' files load.
        """
        if not isinstance(data, Mapping):
            raise InputError(_BAD_SETTING.format(name="scoring"))
        return cls(**{field.name: _read(field.name, data[field.name]) for field in fields(cls) if field.name in data})


def parse_floor(text: str) -> Fraction:
    """Read 1/3, 0.33, 0,33 or 33%."""
    written = "".join(text.split()).replace(",", ".")
    number = written.removesuffix("%")
    if _FLOOR.fullmatch(number) and not re.search("/0+$", number):
        floor = Fraction(number) / (1 if number == written else 100)
        if floor <= 1:
            return floor
    raise InputError(_BAD_FLOOR.format(value=text[:40]))


def _read(name: str, value: Any) -> Any:
    match name, value:
        case "floor", str() | int() | float():
            return parse_floor(str(value))
        case "tiebreakers", list() | tuple() if all(isinstance(key, str) for key in value):
            return tuple(value)
        case "uneven", str() if value in tuple(Uneven):
            return Uneven(value)
        case "floor_own_gw" | "phantom_seats", bool():
            return value
        case _ if name in _RANGES:
            return value
    raise InputError(_BAD_SETTING.format(name=name))


def plain_number(points: Decimal | int) -> float:
    """Return points for JSON or a page: an `int` when they are whole, so that 9.00 reads 9."""
    return int(points) if points == int(points) else float(points)
