"""A table that enforces nothing: a deck, a hand, a board and a score. The loser concedes."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.table import steps, turns
from engine.table.dealing import plain_face
from engine.table.forms import LIMIT
from engine.table.parts import DECK, DISCARD, HAND, Counter, Phase, Place, Verdict, Zone
from engine.table.rules import Handler, TableRules
from engine.table.setup import Setup
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text

_BOARD = Zone("board", Text("In play", "En jeu"), Place.BOARD)
_SCORE = Counter("score", Text.same("Points"), main=True, floor=-LIMIT)


@dataclass
class PlainTable(TableRules):
    hand_size: int = 5
    starting_points: int = 0

    phases = (
        Phase("draw", Text("Draw", "Pioche"), instant=True),
        Phase("main", Text("Main", "Principale"), waits=True),
    )
    board = _BOARD.key
    automatic_steps = {"draw": Text("Draw for the turn", "Piocher la carte du tour")}
    card_counters = {"counter": Text("Counter", "Marqueur")}
    read_face = staticmethod(plain_face)

    def __post_init__(self) -> None:
        self.setup_steps = (steps.choose_starter, self._deal, steps.begin_play)
        self.handlers: Mapping[str, Handler] = {}

    def _deal(self, table: Table) -> None:
        steps.shuffle_decks(table)
        for seat in table.state.alive():
            table.set_count(seat, _SCORE.key, self.starting_points)
            table.draw(seat, self.hand_size)

    def zones(self, setup: Setup) -> tuple[Zone, ...]:
        return DECK, HAND, DISCARD, _BOARD

    def counters(self, state: State, seat: int) -> list[Counter]:
        return [_SCORE]

    def enter(self, table: Table, phase: str) -> None:
        if phase != "draw":
            return
        table.untap(table.state.active)
        if table.state.turn > 1 and table.automatic(table.state.active, "draw"):
            table.draw(table.state.active, 1)

    def play(self, table: Table, seat: int, card: Card, to: str | None, face_down: bool) -> None:
        table.send([card], f"{self.board}.{seat}", turns.PLAYS, seat, kind="play", face_down=face_down)

    def run_out(self, table: Table, seat: int, missing: int) -> None:
        table.log(Text("{who} has no card left to draw.", "{who} n’a plus de carte à piocher."), seat)

    def verdict(self, state: State) -> Verdict | None:
        return None

    def standing(self, state: State, seat: int) -> int:
        return state.count(seat, _SCORE.key)


TABLE = PlainTable()
