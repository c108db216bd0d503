"""What a refereed game keeps beside the table's state: steps to run, reactions, lasting effects and a question."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.table.faces import Face, Json
from engine.table.setup import Setup
from engine.table.state import Card, Seat, State, copy_json, read_card, write_card
from engine.text import Text

CHANCE = -1
"""Stands for a seat in a question that a die answers. Only `explore` asks those."""


class Move(NamedTuple):
    """Something that a player does on their own initiative."""

    kind: str
    card: int | None = None
    to: str = ""
    """A zone's identifier."""
    option: str = ""
    """Tells apart moves that are otherwise alike, such as two abilities of one card."""


class Task(NamedTuple):
    """A step that is still to run."""

    name: str
    arguments: Mapping[str, Any]


class Reaction(NamedTuple):
    """A triggered ability that waits to resolve."""

    source: Card
    """As it was when the ability triggered."""
    seat: int
    effect: Any
    bound: Mapping[str, Any] = {}
    """What the effect must remember of the event."""
    label: Text | None = None


class Lasting(NamedTuple):
    """An effect that outlives the step that made it."""

    id: int
    source: Card
    seat: int
    effect: Any
    until: str
    bound: Mapping[str, Any] = {}


class Option(NamedTuple):
    """One answer to a question, and what it points at on the table."""

    label: Text
    card: int | None = None
    zone: str = ""
    seat: int | None = None


class Question(NamedTuple):
    seat: int
    text: Text
    options: tuple[Option, ...]
    low: int = 1
    high: int = 1
    ordered: bool = False
    source: Card | None = None


class Reply(NamedTuple):
    """An answer, with what is needed to run its step again exactly as it went."""

    picks: tuple[int, ...]
    offered: tuple[int | None, ...]
    """The options' cards. A step that offers others when it runs again is not deterministic."""
    next_id: int
    draws: int


class Pause(NamedTuple):
    """A step that waits for an answer."""

    question: Question
    start: "RefereeState"
    """The position before the step. It holds only the cards that have changed since."""
    replies: tuple[Reply, ...]


@dataclass
class RefereeState(State):
    """These fields are replaced and never changed in place, so that copies can share them."""

    agenda: tuple[Task, ...] = ()
    waiting: tuple[Reaction, ...] = ()
    resolving: Reaction | None = None
    lasting: tuple[Lasting, ...] = ()
    pause: Pause | None = None
    asked_at: int = 0
    """The version at which the awaited move or answer was first asked for."""
    correction: Json | None = None
    """A correction by hand that waits for the opponent's consent."""
    unordered: frozenset[int] = frozenset()
    """Under `explore`, the shuffled cards whose place is still open. Not stored."""
    legal: tuple[Move, ...] | None = None
    """The legal moves, once they have been listed. Not stored."""

    def copy(self) -> "RefereeState":
        twin = object.__new__(RefereeState)
        vars(twin).update(vars(self))
        for name, value in vars(self).items():
            if type(value) in (dict, list) and name not in ("cards", "zones", "seats"):
                setattr(twin, name, copy_json(value) if value else type(value)())
        twin.cards, twin.zones = dict(self.cards), dict(self.zones)
        twin.seats = [Seat(**copy_json(vars(seat))) for seat in self.seats]
        return twin

    def before_step(self) -> "RefereeState":
        """A copy of the position in which the paused step began."""
        assert self.pause is not None
        start = self.pause.start.copy()
        start.cards = {card: start.cards.get(card) or self.cards[card] for ids in start.zones.values() for card in ids}
        return start

    def to_json(self) -> Json:
        return super().to_json() | {"referee": {name: _write(getattr(self, name), self.setup) for name in _STORED}}

    @classmethod
    def extend(cls, state: State, stored: Json) -> "RefereeState":
        """The table's state with the referee's part, as `to_json` stored it."""
        return cls(**vars(state), **{name: _read(value, state.setup) for name, value in stored.items()})


_STORED = ("agenda", "waiting", "resolving", "lasting", "pause", "asked_at", "correction")
_SCALARS = frozenset({str, int, bool, type(None)})
_RECORDS: dict[str, Any] = {
    record.__name__: record for record in (Move, Task, Reaction, Lasting, Option, Question, Reply, Pause)
}


def _write(value: Any, setup: Setup) -> Any:
    """Plain JSON stays as it is. Anything else becomes an object whose `$` names its type."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, dict):
        return {key: _write(item, setup) for key, item in value.items()}
    if isinstance(value, list):
        return [_write(item, setup) for item in value]
    if isinstance(value, Text):
        return {"$": "Text", "of": value.to_json()}
    if isinstance(value, Card):
        own_face = {} if value.face.key in setup.faces else {"face": value.face.stored}
        return {"$": "Card", "of": write_card(value), **own_face}
    if isinstance(value, State):
        return {"$": "State", "of": value.to_json()}
    if isinstance(value, tuple):
        return {"$": type(value).__name__, "of": [_write(item, setup) for item in value]}
    return value


def _read(value: Any, setup: Setup) -> Any:
    if isinstance(value, list):
        return [_read(item, setup) for item in value]
    if not isinstance(value, dict):
        return value
    if "$" not in value:
        return {key: _read(item, setup) for key, item in value.items()}
    kind, parts = value["$"], value["of"]
    if kind == "Text":
        return Text.from_json(parts)
    if kind == "Card":
        return read_card(parts, {parts["face"]: Face.from_json(value["face"])} if "face" in value else setup.faces)
    if kind == "State":
        return State.from_json(setup, parts)
    items = _read(parts, setup)
    return tuple(items) if kind == "tuple" else _RECORDS[kind](*items)
