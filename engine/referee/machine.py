"""Start a refereed game and apply actions to it. Nothing here changes the state that it is given."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass

from engine.referee import corrections, flow
from engine.referee.state import Move, RefereeState, Task
from engine.referee.table import RefereedTable
from engine.table import machine
from engine.table.actions import flow as manual
from engine.table.actions import takebacks
from engine.table.actions.request import Request, malformed
from engine.table.faces import Json
from engine.table.parts import IllegalMoveError, Person
from engine.table.setup import Setup
from engine.text import Text

_STALE = Text("The game has moved on since you chose that.", "La partie a avancé depuis ce choix.")
_ROLLED_BACK = Text(
    "The referee failed on {who}’s last action, which is undone. Try another, or correct the game by hand.",
    "L’arbitrage automatique a échoué sur la dernière action de {who}, qui est annulée. "
    "Essayez-en une autre, ou corrigez la partie à la main.",
)


@dataclass(frozen=True, slots=True)
class RefereedStep(machine.Step):
    state: RefereeState
    resolved: frozenset[str] = frozenset()
    """The identifiers of the cards that resolved."""
    error: str = ""
    """The traceback, if the action raised an exception and was rolled back."""


def start(setup: Setup) -> RefereedStep:
    table = RefereedTable(RefereeState.extend(machine.lay_out(setup), {}))
    table.state.agenda = (Task(flow.BEGIN, {}),)
    flow.run(table)
    return RefereedStep(table.state, table.events)


def apply(state: RefereeState, actor: Person, action: object, past: takebacks.Past | None = None) -> RefereedStep:
    """Apply one action or raise `IllegalMoveError`. Any other exception undoes the action, and the game goes on."""
    if not isinstance(action, dict):
        raise malformed("type")
    table = RefereedTable(state.copy(), actor)
    request = Request(table, action)
    kind = request.one_of("type", _FOR_STAFF | _FOR_PLAYERS)
    machine.check_actor(state, actor, kind, _FOR_STAFF, _FOR_PLAYERS)
    table.state.version += 1
    if kind in machine.BACKWARD_ACTIONS:
        machine.BACKWARD_ACTIONS[kind](table, request, past or machine.no_past)
        table.state.correction = None
        return RefereedStep(table.state, table.events)
    try:
        _ACTIONS[kind](table, request)
        takebacks.review(table)
        flow.legal_moves(table.state)  # If listing them fails, this action is the one to undo.
    except IllegalMoveError:
        raise
    except Exception:
        table = RefereedTable(state.copy(), actor)
        table.state.version += 1
        table.log(_ROLLED_BACK, actor.seat, kind="error")
        return RefereedStep(table.state, table.events, error=traceback.format_exc())
    return RefereedStep(table.state, table.events, frozenset(table.resolved))


def move_action(move: Move) -> Json:
    return {"type": "act", "move": {key: value for key, value in move._asdict().items() if value not in (None, "")}}


def _act(table: RefereedTable, request: Request) -> None:
    given = request.part("move")
    card = given.number("card", 0, 10**9) if given.has("card") else None
    move = Move(given.words("kind", 40, required=True), card, given.words("to", 60), given.words("option", 200))
    _check_fresh(table, request)
    flow.check_move(table, request.seat, move)
    _note_actor(table, request.seat)
    flow.make_move(table, move)


def _choose(table: RefereedTable, request: Request) -> None:
    pause, picks = table.state.pause, request.data.get("picks")
    if pause is None or pause.question.seat != request.seat:
        raise IllegalMoveError(Text("That question is no longer asked.", "Cette question n’est plus posée."))
    _check_fresh(table, request)
    question = pause.question
    if not isinstance(picks, list) or any(type(pick) is not int for pick in picks):
        raise malformed("picks")
    if len(set(picks) & set(range(len(question.options)))) < len(picks):
        raise malformed("picks")
    if not question.low <= len(picks) <= question.high:
        exact = Text("Number of answers to choose: {low}.", "Nombre de réponses à choisir : {low}.")
        between = Text("Choose from {low} to {high} answers.", "Choisissez de {low} à {high} réponses.")
        text = exact if question.low == question.high else between
        raise IllegalMoveError(text.format(low=question.low, high=question.high))
    _note_actor(table, request.seat)
    flow.answer(table, picks)


def _check_fresh(table: RefereedTable, request: Request) -> None:
    """An action that names the decision which it answers cannot be taken for an answer to the next one."""
    if request.has("asked") and request.number("asked", 0, 10**9) != table.state.asked_at:
        raise IllegalMoveError(_STALE)


def _note_actor(table: RefereedTable, seat: int) -> None:
    state = table.state
    state.seats[seat].acted_at = state.version - 1
    state.correction = None
    takebacks.lapse(state, seat)


_ACTIONS: dict[str, Callable[[RefereedTable, Request], None]] = {
    "act": _act,
    "choose": _choose,
    "concede": manual.concede,
    "offer_draw": manual.offer_draw,
    "answer": manual.answer,
    "correct": corrections.correct,
    "answer_correction": corrections.answer_correction,
    **machine.STAFF_ACTIONS,
}
_FOR_STAFF = {*machine.STAFF_ACTIONS, "answer_take_back", "rewind", "correct", "answer_correction"}
_FOR_PLAYERS = {*_ACTIONS, "take_back", "answer_take_back"} - set(machine.STAFF_ACTIONS)
