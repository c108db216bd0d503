"""Every role opens every socket of the real server."""

import json
from contextlib import ExitStack

from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from online.actions.settings import configure_remote_play
from online.models import Room
from ronde.asgi import socket_routes
from tests.support.leaks import JUDGES, Secrets
from tests.support.online import PATIENCE, TableClient, next_game, session_of
from tests.support.snapshots import restored
from tests.support.world import ROLES, STAFF, build_world
from tournaments.actions.announcements import announce
from tournaments.actions.rounds import pair_again
from tournaments.live import SPREAD_MS_AN_ENTRY

AT_THE_TABLE = {"player", "opponent", *JUDGES}


def test_every_socket_is_in_the_matrix():
    assert sorted(str(route.pattern) for route in socket_routes()) == [
        "sockets/events/<slug:event>/",
        "sockets/rooms/<slug:room>/",
        "sockets/streams/<slug:event>/",
        "sockets/tables/<slug:room>/",
        "sockets/weekends/<slug:weekend>/",
    ]


def test_each_role_hears_what_it_may(site_url):
    world = restored(build_world)
    shop, secrets, owner = world.shop, Secrets(world), world.users["owner"]
    sessions = {role: user and session_of(user) for role, user in world.users.items()}
    room = Room.objects.get(key=shop.ids["room"])
    next_game(room)

    def open_all(stack, path, origin=site_url):
        sockets = {}
        for role, session in sessions.items():
            cookie = {"Cookie": f"sessionid={session}"} if session else {}
            address = f"{site_url.replace('http', 'ws', 1)}/sockets/{path}/"
            try:
                sockets[role] = stack.enter_context(
                    connect(address, origin=origin, additional_headers=cookie, proxy=None)
                )
            except InvalidStatus:
                continue
        return sockets

    def greet_table():
        frames = {}
        for role, session in sessions.items():
            client = TableClient(site_url, room.key, session)
            try:
                frames[role] = json.dumps(client.hello().frames)
            except ConnectionClosed:
                continue
            finally:
                client.close()
        return frames

    with ExitStack() as stack:
        for path in (f"events/{shop.running.slug}", f"rooms/{room.key}", f"tables/{room.key}"):
            assert open_all(stack, path, origin="http://elsewhere.invalid") == {}
        assert set(open_all(stack, f"rooms/{room.key}")) == AT_THE_TABLE

        # Only staff learn that there is a new draft: for the others, the announcement comes first.
        listening = open_all(stack, f"events/{shop.drafting.slug}")
        pair_again(owner, shop.drafting.rounds.get())
        announce(owner, shop.drafting, "Soon")
        first = {role: json.loads(socket.recv(PATIENCE)) for role, socket in listening.items()}
        spread = 4 * SPREAD_MS_AN_ENTRY
        assert first == {role: {"type": "refresh", "spread": 0 if role in STAFF else spread} for role in ROLES}

    heard = greet_table()
    assert {role: secrets.leaked(role, frames) for role, frames in heard.items()} == {role: set() for role in ROLES}
    assert {role for role, frames in heard.items() if shop.secret("chat") in frames} == AT_THE_TABLE
    configure_remote_play(owner, shop.running, spectators=False)
    assert set(greet_table()) == AT_THE_TABLE
