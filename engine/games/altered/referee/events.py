"""What happens in a game, as triggers and replacements see it."""

from dataclasses import dataclass
from typing import Any

from engine.referee.abilities import Event
from engine.table.state import Card


@dataclass(frozen=True, slots=True)
class Happening(Event):
    name: str
    """The `event` of the triggers that it can set off."""
    seat: int | None = None
    """Who did it."""
    card: Card | None = None
    """As it was before."""
    after: Card | None = None
    zone: str = ""
    """Where a card goes, or the Expedition concerned."""
    details: tuple[str, ...] = ()
    amount: int = 0
    earlier: tuple["Happening", ...] = ()
    later: tuple["Happening", ...] = ()
    """The others of its kind in the same step, before and after it."""


@dataclass(frozen=True, slots=True)
class Moved(Happening):
    """A card changes zones or Expeditions. A token that ceases to exist has no `after`."""

    left: tuple[str, ...] = ()
    joined: tuple[str, ...] = ()
    """The Expeditions that it was in, and those that it is in afterwards."""
    giants: frozenset[int] = frozenset()
    """The cards that were Gigantic before."""
    afterwards: tuple[Any, ...] = ()
    """Steps that a replacement has added (6.2.e)."""


class Arrived(Happening):
    """Activates a card's {J}, {H} or {R} abilities."""


class Played(Happening):
    pass


class Gained(Happening):
    """A status or counters."""


class Handled(Happening):
    """A card is sacrificed, exhausted or created."""


class Acted(Happening):
    """A player draws, resupplies, rolls, passes or makes a Gift."""


class Travelled(Happening):
    """An Expedition moves forward, fails to, or ascends."""


class Began(Happening):
    """A phase begins."""


EVENTS: dict[str, type[Happening]] = {
    name: kind
    for kind, names in (
        (Moved, ("move", "join", "leave")),
        (Arrived, ("j", "h", "r")),
        (Played, ("play",)),
        (Gained, ("gain",)),
        (Handled, ("sacrifice", "exhaust", "create")),
        (Acted, ("draw", "resupply", "roll", "rolled", "pass", "gift")),
        (Travelled, ("advance", "fail", "ascend")),
        (Began, ("begin", "noon", "dusk", "night")),
    )
    for name in names
}
