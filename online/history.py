"""A game's states, from its stored moves. The database is the truth; each process remembers the latest that it saw."""

import json
import threading
from collections import OrderedDict
from contextlib import nullcontext
from typing import NamedTuple

from django.db import connection, transaction
from django.utils import timezone

from engine.table.faces import Json
from engine.table.machine import Step
from engine.table.parts import Person
from engine.table.setup import Setup
from engine.table.state import State
from engine.table.storage import WHOLE_EVERY, StoredMove, read_state, write_state
from online.models import Game, Move

GAMES_REMEMBERED = 2500

_latest: OrderedDict[tuple[str, int], State] = OrderedDict()
"""By seed hash and number of rewrites."""
_guard = threading.Lock()


class GameId(NamedTuple):
    """Names a game without loading its set-up."""

    pk: int
    number: int
    seed_hash: str
    rewrites: int


AnyGame = Game | GameId


def remembered(game: AnyGame) -> State | None:
    """Return the state that this process remembers. It may be behind, if another process has played since."""
    return _latest.get((game.seed_hash, game.rewrites))


def latest_state(game: AnyGame) -> State:
    version = Move.objects.filter(game_id=game.pk).order_by("-version").values_list("version", flat=True)[0]
    state = state_at(game, version)
    _remember(game, state)
    return state


def state_at(game: AnyGame, version: int, known: State | None = None) -> State:
    """Load a state from at most `WHOLE_EVERY` moves, however long the game. `known` is any state of the same game."""
    candidates = [state for state in (remembered(game), known) if state]
    first = version - version % WHOLE_EVERY
    usable = [state for state in candidates if first - 1 <= state.version <= version]
    state = max(usable, key=lambda each: each.version, default=None)
    if state and state.version == version:
        return state
    moves = Move.objects.filter(game_id=game.pk, version__range=(state.version + 1 if state else first, version))
    setup = candidates[0].setup if candidates else setup_of(game)
    stored = (
        StoredMove(
            Person(move.role, move.seat, move.name), json.loads(move.action), json.loads(move.snapshot or "null")
        )
        for move in moves.defer("events")
    )
    return read_state(setup, state, stored)


def setup_of(game: AnyGame) -> Setup:
    return Setup.from_json(json.loads(Game.objects.values_list("setup", flat=True).get(pk=game.pk)))


def events_between(game: AnyGame, first: int, last: int) -> list[Json]:
    """Return the unfiltered events between two versions, both included."""
    rows = Move.objects.filter(game_id=game.pk, version__range=(max(0, first), last)).values_list("events", flat=True)
    return [event for row in rows for event in json.loads(row)]


def move_key(user_id: int, action_id: str) -> str:
    return f"{user_id}:{action_id}"


def version_of(room_id: int, game_number: int, key: str) -> int | None:
    """Return the version of the move stored under this key, if there is one."""
    moves = Move.objects.filter(game__room_id=room_id, game__number=game_number, key=key)
    return moves.values_list("version", flat=True).first()


def append(game: AnyGame, key: str, person: Person, action: object, step: Step) -> None:
    """Store a move with the state that it led to. Raises `IntegrityError` if the version or the key is taken."""
    state = step.state
    before = state_at(game, state.version - 1, state) if state.version else None
    move: Json = {
        "game_id": game.pk,
        "version": state.version,
        "key": key,
        "role": person.role,
        "seat": person.seat,
        "name": person.name,
        "action": write_json(action),
        "events": write_json(step.events),
        "snapshot": write_json(write_state(before, state)),
        "at": connection.ops.adapt_datetimefield_value(timezone.now()),
    }
    # Plain SQL: the ORM would take longer to write this statement than the rules take to apply most moves.
    columns = ", ".join(f'"{column}"' for column in move)
    insert = f"INSERT INTO {Move._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(move))})"
    # Alone, one statement is its own transaction. Within another, a savepoint lets the caller try again.
    with transaction.atomic() if connection.in_atomic_block else nullcontext(), connection.cursor() as cursor:
        cursor.execute(insert, list(move.values()))
    _remember(game, state)


def write_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _remember(game: AnyGame, state: State) -> None:
    """Remember a state once it is committed, since one that was rolled back must not be played on."""

    def keep() -> None:
        key = game.seed_hash, game.rewrites
        with _guard:
            if key not in _latest or _latest[key].version < state.version:
                _latest[key] = state
            _latest.move_to_end(key)
            if len(_latest) > GAMES_REMEMBERED:
                _latest.popitem(last=False)

    transaction.on_commit(keep)
