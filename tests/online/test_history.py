import json
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from engine.table import storage
from engine.table.machine import apply
from engine.table.parts import IllegalMoveError, Person
from engine.table.state import State
from online import history
from online.actions.moves import play
from online.actions.practice import join_practice, open_practice
from tests.engine.table.bots import choose_action
from tests.engine.table.tables import read_released
from tests.support.factories import make_user
from tests.support.online import act, keep_hands, list_for, state_of, users_of


@pytest.fixture
def practice(transactional_db, monkeypatch):
    monkeypatch.setattr("online.actions.match.secrets.token_hex", lambda size: "ab" * size)
    monkeypatch.setattr(history, "_latest", type(history._latest)())
    room = open_practice(make_user(), "magic", "modern", list_for("Host"))
    join_practice(make_user(), room, list_for("Friend"))
    return keep_hands(room)


def test_every_step_of_a_game_with_take_backs_is_rebuilt_from_the_database(practice):
    users, chance, state = users_of(practice), Random(3), state_of(practice)
    states = {state.version: state.to_json()}
    while len(states) < 150 and not state.outcome:
        person, action = choose_action(state, chance)
        if len(states) % 30 == 0 and not state.request:
            action = {"type": "take_back"}
        try:
            state = play(users[person.seat], practice, 1, str(chance.random()), action).step.state
        except IllegalMoveError:
            continue
        states[state.version] = state.to_json()
    history._latest.clear()
    assert practice.game.moves.filter(action__contains="answer_take_back").count() >= 3
    assert {version: history.state_at(practice.game, version).to_json() for version in states} == states


def test_an_action_is_two_queries_and_a_cold_load_runs_no_rule(practice, monkeypatch):
    user = users_of(practice)[0]
    with CaptureQueriesContext(connection) as queries:
        for number in range(80):
            play(user, practice, 1, str(number), {"type": "roll"})
    assert len(queries) == 2 * 80
    played = state_of(practice)
    monkeypatch.delattr(storage, "apply")
    history._latest.clear()
    assert state_of(practice) == played


def test_a_game_that_the_release_stored_half_played_goes_on(practice):
    game, released = practice.game, read_released("magic")
    game.moves.all().delete()
    game.setup, game.seed_hash = json.dumps(released["setup"]), released["layout"]["seed_hash"]
    game.save()
    for version, move in enumerate(released["moves"][:41]):
        stored = {name: json.dumps(move[name]) for name in ("action", "events")}
        snapshot = json.dumps(move["state"]) if move["keeps_state"] else ""
        who = {name: move[name] for name in ("role", "seat", "name")}
        game.moves.create(version=version, key=str(version), snapshot=snapshot, **who, **stored)
    play(users_of(practice)[0], practice, 1, "next", {"type": "count", "counter": "energy", "value": 7})
    history._latest.clear()
    setup = history.setup_of(game)
    expected = [State.from_json(setup, move["state"]) for move in released["moves"][:41]]
    assert [history.state_at(game, version) for version in range(41)] == expected
    assert history.latest_state(game).count(0, "energy") == 7


def test_a_process_that_is_behind_catches_up_before_it_accepts_or_refuses(practice):
    user, stale = users_of(practice)[0], state_of(practice)
    drawn = act(user, practice, "draw").step.state.zones["hand.0"][-1]
    history._latest[stale.setup.seed_hash, 0] = stale
    with pytest.raises(IllegalMoveError):
        apply(stale, Person.player(0), {"type": "reveal", "cards": [drawn]})
    act(user, practice, "reveal", cards=[drawn])
    history._latest[stale.setup.seed_hash, 0] = stale
    state = act(user, practice, "draw").step.state
    assert (state.version, len(state.zones["hand.0"])) == (stale.version + 3, 9)


def test_an_action_that_is_rolled_back_is_forgotten(practice):
    before = state_of(practice).version
    with transaction.atomic():
        act(users_of(practice)[0], practice, "draw")
        transaction.set_rollback(True)
    state = act(users_of(practice)[0], practice, "roll").step.state
    assert (state.version, len(state.zones["hand.0"])) == (before + 1, 7)


def test_simultaneous_actions_and_their_repeats_are_each_applied_once(practice):
    users, together = users_of(practice), Barrier(4)

    def lose_life(seat):
        together.wait(30)
        for number in range(8):
            play(
                users[seat], practice, 1, str(number), {"type": "count", "seat": seat, "counter": "life", "change": -1}
            )
        connection.close()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lose_life, [0, 0, 1, 1]))
    history._latest.clear()
    assert [state_of(practice).count(seat, "life") for seat in (0, 1)] == [12, 12]
