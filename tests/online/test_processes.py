"""Real servers, started by these tests on the test database."""

import subprocess
import sys
from contextlib import closing, suppress

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.api import Api
from tests.support.migrated import migrated_folder
from tests.support.online import TableClient, begin, keep_hands, make_remote_event, session_of, state_of, users_of
from tests.support.paths import ROOT
from tests.support.processes import environment, serving

LOSE_ONE = {"type": "count", "seat": 0, "counter": "life", "change": -1}


@pytest.fixture
def table(transactional_db):
    return keep_hands(begin(make_remote_event().rooms.get()))


def test_a_killed_server_loses_no_acknowledged_action(table, env, tmp_path):
    session, start = session_of(users_of(table)[0]), state_of(table).version
    sent = [f"life-{number}" for number in range(19)] + [f"roll-{number}" for number in range(26)]

    def send_all(client):
        for name in sent:
            client.send("action", id=name, game=1, action=LOSE_ONE if "life" in name else {"type": "roll"})

    with serving(env, tmp_path / "log") as (server, url), closing(TableClient(url, table.key, session)) as client:
        hand = client.hello().view["zones"]["hand.0"]
        send_all(client)
        client.wait("ack", until=lambda frame: frame["id"] == "life-9")
        server.kill()
        server.wait()
        with suppress(ConnectionClosed):
            client.wait("never")
    acknowledged = [frame["id"] for frame in client.frames if frame["type"] == "ack"]
    assert acknowledged == sent[: len(acknowledged)]

    with serving(env, tmp_path / "log") as (_, url), closing(TableClient(url, table.key, session)) as client:
        resumed = client.hello().view
        stored = resumed["version"] - start
        assert stored >= len(acknowledged) >= 10
        assert (resumed["zones"]["hand.0"], resumed["players"][0]["counters"]["life"]) == (hand, max(1, 20 - stored))
        send_all(client)
        client.wait("ack", until=lambda frame: frame["id"] == sent[-1])
        assert client.reach(start + len(sent))["players"][0]["counters"]["life"] == 1
    keys = table.game.moves.filter(version__gt=start).values_list("key", flat=True)
    assert [key.partition(":")[2] for key in keys] == sent


@pytest.mark.services
def test_opponents_on_two_processes_play_through_redis(table, env, tmp_path, sit):
    users, start = users_of(table), state_of(table).version
    with (
        serving(env, tmp_path / "log") as (_, url),
        closing(TableClient(url, table.key, session_of(users[0]))) as far,
    ):
        far.hello()
        near = sit(table, users[1]).hello()
        far.wait("room", until=lambda frame: frame["present"] == [0, 1])
        for number in range(10):
            for client in (far, near):
                client.send("action", id=str(number), game=1, action={"type": "draw"})
        for client in (far, near):
            zones = client.reach(start + 20)["zones"]
            assert [zones[f"hand.{seat}"]["count"] for seat in (0, 1)] == [17, 17]
        near.ask("chat", text="Across")
        assert far.wait("chat")["text"] == "Across"
        move = {"id": "by-api", "game": 1, "action": {"type": "draw"}}
        assert Api(users[1])("POST", f"rooms/{table.key}/table/moves/", move).status_code == 200
        assert far.reach(start + 21)["zones"]["hand.1"] == {"count": 18, "cards": []}


def test_without_the_module_an_event_runs_the_same(tmp_path):
    command = [sys.executable, "-m", "tests.online.without_the_module"]
    env = environment(migrated_folder(tmp_path), RONDE_ONLINE="0")
    done = subprocess.run(command, env=env, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=300, check=False)
    assert (done.returncode, done.stdout) == (0, "P001 wins; nothing online is served\n"), done.stderr
