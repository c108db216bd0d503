"""The corrections by hand that only Altered has: undoing a pass, and moving or removing a Terrain Marker."""

from collections.abc import Iterator
from functools import partial

from engine.games.altered.referee import board as b
from engine.games.altered.referee import wording as w
from engine.referee.rules import Correction
from engine.referee.table import RefereedTable
from engine.text import Text

_UNPASSES = Text("the pass by {name} is undone", "{name} ne passe plus")
_MOVES = Text(
    "the {terrain} Marker goes from region {source} to region {region}",
    "le Marqueur {terrain} va de la région {source} à la région {region}",
)
_LEAVES = Text("the {terrain} Marker leaves region {source}", "le Marqueur {terrain} quitte la région {source}")


def offered(table: RefereedTable) -> Iterator[tuple[str, Correction]]:
    state = table.state
    for seat in state.passed if state.phase == "afternoon" else ():
        yield f"unpass {seat}", Correction(_UNPASSES.format(name=state.name(seat)), partial(_unpass, table, seat))
    for at, marker in enumerate(state.notes.get("markers", ())):
        terrain, source = marker["terrain"], marker["region"]
        key, words = f"marker {terrain} {source}", {"terrain": w.NAMES[terrain], "source": source + 1}
        for region in b.visible_regions(state):
            if region != source:
                text = _MOVES.format(region=region + 1, **words)
                yield f"{key} {region}", Correction(text, partial(_move_marker, table, at, region))
        yield key, Correction(_LEAVES.format(**words), partial(_move_marker, table, at, None))


def _unpass(table: RefereedTable, seat: int) -> None:
    """The turn under way goes on, and the player takes the next."""
    table.state.passed = [other for other in table.state.passed if other != seat]


def _move_marker(table: RefereedTable, at: int, region: int | None) -> None:
    """A marker that moves becomes the newest, as when a card moves it."""
    markers = list(table.state.notes["markers"])
    marker = markers.pop(at)
    if region is not None:
        markers.append(marker | {"region": region, "stamp": table.state.next_id})
    table.remember("markers", markers)
