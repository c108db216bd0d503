"""A game's state after some number of actions. It holds no history, so it does not grow with the game's length."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from engine.errors import InputError
from engine.table.faces import Face, Json
from engine.table.parts import Sight
from engine.table.setup import TOO_NEW, Setup
from engine.text import Text

EVERYONE = -1
FORMAT = 2
"""Of a stored state. A new field with a default needs no new format. Format 1 held its cards in a list."""
_PUBLIC = frozenset({EVERYONE})
_NESTED = frozenset({dict, list})


class Card(NamedTuple):
    id: int
    """Replaced whenever the card enters or leaves a hidden place."""
    serial: int
    """The physical card, never sent to anyone; 0 for a token."""
    face: Face
    owner: int
    controller: int
    zone: str
    role: str = ""
    tapped: bool = False
    face_down: bool = False
    flipped: bool = False
    host: int | None = None
    counters: Mapping[str, int] = {}
    values: Mapping[str, int] = {}
    """Entered by a player; they replace the printed ones."""
    marks: tuple[str, ...] = ()
    note: str = ""
    shown_to: tuple[int, ...] = ()
    bound_for: str = ""
    """Where it goes when it resolves."""

    @property
    def showing(self) -> Face:
        return self.face.back if self.flipped and self.face.back else self.face

    @property
    def kind(self) -> str:
        """The card's kind, or empty while it is face down, so that no public check gives it away."""
        return "" if self.face_down else self.showing.kind

    @property
    def public_name(self) -> Text:
        return Text("a face-down card", "une carte face cachée") if self.face_down else self.showing.name

    def value(self, key: str) -> int | None:
        return self.values.get(key, None if self.face_down else self.showing.values.get(key))


@dataclass
class Seat:
    counters: dict[str, int] = field(default_factory=dict)
    stops: list[str] = field(default_factory=list)
    """`own:PHASE` and `other:PHASE`."""
    by_hand: list[str] = field(default_factory=list)
    """Automatic steps that this player has switched off."""
    turns: int = 0
    out: bool = False
    acted_at: int | None = None
    """The version just before their last action."""
    learned_at: int = 0
    """The version at which they last saw something that had been hidden."""


@dataclass
class State:
    setup: Setup
    cards: dict[int, Card] = field(default_factory=dict)
    zones: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The top of a pile or stack is the last item."""
    seats: list[Seat] = field(default_factory=list)
    version: int = 0
    """The number of actions applied."""
    next_id: int = 1
    draws: int = 0
    step: int = 0
    order: list[int] = field(default_factory=list)
    chooser: int = 0
    turn: int = 0
    """0 during set-up."""
    active: int = 0
    next_turns: list[int] = field(default_factory=list)
    phase: str = ""
    priority: int = 0
    passed: list[int] = field(default_factory=list)
    yielding: list[int] = field(default_factory=list)
    halted: bool = False
    """Something was played in this phase, so it waits for everybody."""
    prompts: list[Json] = field(default_factory=list)
    arrows: list[Json] = field(default_factory=list)
    notes: Json = field(default_factory=dict)
    """The game's own memory. It may hold secrets and is never sent."""
    waived: str = ""
    paused: bool = False
    inspectors: list[str] = field(default_factory=list)
    time: Json | None = None
    request: Json | None = None
    outcome: Json | None = None
    """`winner` (a team, or None for a draw) and `reason`."""

    def copy(self) -> "State":
        seats = [Seat(**copy_json(vars(seat))) for seat in self.seats]
        plain = {name: copy_json(getattr(self, name)) for name in _PLAIN}
        return replace(self, cards=dict(self.cards), zones=dict(self.zones), seats=seats, **plain)

    def within(self, key: str, seat: int | None = None) -> list[Card]:
        return [self.cards[card] for card in self.zones[key if seat is None else f"{key}.{seat}"]]

    def attached_to(self, card: Card) -> list[Card]:
        return [other for other in self.within(card.zone) if other.host == card.id]

    def in_play(self) -> list[Card]:
        return [card for zone in self.setup.zones.values() if zone.in_play for card in self.within(zone.id)]

    def alive(self) -> list[int]:
        """The seats still playing, in turn order."""
        return [seat for seat in self.order if not self.seats[seat].out]

    def rivals(self, seat: int) -> list[int]:
        return [other for other in self.alive() if other not in self.setup.team(seat)]

    def name(self, seat: int) -> str:
        return self.setup.players[seat].name

    def count(self, seat: int, key: str) -> int:
        return self.seats[seat].counters.get(key, 0)

    def seers(self, card: Card) -> frozenset[int]:
        """The seats that may see this card's face, or EVERYONE."""
        zone = self.setup.zones[card.zone]
        if EVERYONE in card.shown_to or (zone.sight is Sight.PUBLIC and not card.face_down):
            return _PUBLIC
        seats = set(card.shown_to)
        if zone.sight is Sight.OWNER or zone.in_play or zone.key == "stack":
            seats.add(card.controller)
        if self.setup.has_teams and self.setup.rules.teams_share_secrets:
            seats = {mate for seat in seats for mate in self.setup.team(seat)}
        return frozenset(seats)

    def sees(self, seat: int | None, card: Card) -> bool:
        seers = self.seers(card)
        return EVERYONE in seers or seat in seers

    def to_json(self) -> Json:
        """The state as JSON, without the set-up, which never changes and is stored once."""
        cards = [self.cards[card] for card in sorted(self.cards)]
        return {
            "format": FORMAT,
            **{name: copy_json(getattr(self, name)) for name in _PLAIN},
            "seats": [copy_json(vars(seat)) for seat in self.seats],
            "zones": {zone: list(ids) for zone, ids in self.zones.items()},
            "cards": {str(card.id): write_card(card) for card in cards},
            "tokens": {card.face.key: card.face.stored for card in cards if not card.serial},
        }

    @classmethod
    def from_json(cls, setup: Setup, data: Json) -> "State":
        stored_as = data.get("format", 1)
        if stored_as > FORMAT:
            raise InputError(TOO_NEW)
        faces = setup.faces | {key: Face.from_json(face) for key, face in data["tokens"].items()}
        listed = data["cards"] if stored_as == 1 else data["cards"].values()
        cards = {card["id"]: read_card(card, faces) for card in listed}
        zones = {zone: tuple(data["zones"].get(zone, ())) for zone in setup.zones}
        seats = [Seat(**copy_json(seat)) for seat in data["seats"]]
        state = State(setup, cards, zones, seats, **{name: copy_json(data[name]) for name in _PLAIN if name in data})
        return setup.rules.restore(state, data)


_PLAIN = tuple(f.name for f in fields(State) if f.name not in ("setup", "cards", "zones", "seats"))


def copy_json(value: Any) -> Any:
    if type(value) is dict:
        return {key: copy_json(item) if type(item) in _NESTED else item for key, item in value.items()}
    return [copy_json(item) if type(item) in _NESTED else item for item in value] if type(value) is list else value


def write_card(card: Card) -> Json:
    defaults = Card._field_defaults
    changed = {name: value for name, value in card._asdict().items() if name not in defaults or value != defaults[name]}
    return {name: list(v) if isinstance(v, tuple) else v for name, v in changed.items()} | {"face": card.face.key}


def read_card(data: Json, faces: Mapping[str, Face]) -> Card:
    given: Json = {name: tuple(value) if isinstance(value, list) else value for name, value in data.items()}
    return Card(**(given | {"face": faces[data["face"]]}))
