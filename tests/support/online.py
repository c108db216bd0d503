"""Remote events, rooms and table sockets, built through the real actions."""

import json
import secrets
from dataclasses import replace
from importlib import import_module
from itertools import count

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from websockets.sync.client import connect

from decklists.actions.lists import submit_list
from engine.table.machine import Step
from engine.table.parts import SERVER
from online import history
from online.actions.check_in import check_in
from online.actions.moves import play
from online.actions.settings import configure_remote_play
from online.actions.sideboarding import present_deck
from online.queries.access import places_of
from tests.support.factories import make_event, make_user, owner_of, start_round
from tournaments.actions.registration import register

NAMES = ("Ada", "Basile", "Chloé", "Dario", "Elif", "Farid")
PATIENCE = 30
_ids = count(1)


def list_for(name):
    """A Magic list of made-up cards that bear their owner's name, so that a leak can be searched for."""
    main = "\n".join(f"4 Secret of {name} {letter * 3}" for letter in "abcdefghijklmno")
    return f"{main}\n\nSideboard\n3 Spare of {name}"


def make_remote_event(players=2, *, lists=None, remote=None, **details):
    """Round 1 is published. `lists` are texts, one a player; `remote` holds fields of `RemoteSettings`."""
    users = [make_user(name) for name in NAMES[:players]]
    event = make_event(**details)
    for start in range(0, players, event.team_size):
        captain, *mates = users[start : start + event.team_size]
        entry = register(captain, event, teammates=[mate.name for mate in mates])
        for position, mate in enumerate(mates, 1):
            entry.players.filter(position=position).update(user=mate)
    configure_remote_play(owner_of(event), event, **{"mode": "table"} | (remote or {}))
    for user, text in zip(users, [list_for(user.name) for user in users] if lists is None else lists, strict=False):
        submit_list(user, event.players.get(user=user), text)
    start_round(event)
    return event


def users_of(room):
    """In seat order."""
    return [place.user or place.player.user for place in places_of(room)]


def begin(room):
    for user in users_of(room):
        check_in(user, room)
    room.refresh_from_db()
    return room


def state_of(room):
    room.refresh_from_db()
    return history.latest_state(room.game)


def act(user, room, kind, **fields):
    room.refresh_from_db()
    return play(user, room, room.game.number, f"test-{next(_ids)}", {"type": kind, **fields})


def keep_hands(room):
    """Answer the set-up's questions with their first option."""
    users = {place.seat: place.user or place.player.user for place in places_of(room)}
    while (state := state_of(room)).prompts:
        prompt = state.prompts[0]
        act(users[prompt["seat"]], room, "answer", prompt=prompt["key"], option=prompt["options"][0]["key"])
    return room


def set_position(room, state):
    """Replace the room's game by one that starts from this state."""
    game, state = room.game, replace(state, version=0)
    history._latest.clear()
    game.moves.all().delete()
    game.setup, game.seed_hash = history.write_json(state.setup.to_json()), state.setup.seed_hash
    game.save()
    history._latest.clear()
    history.append(game, "deal", SERVER, None, Step(state, []))


def next_game(room):
    for user in users_of(room):
        present_deck(user, room)
    room.refresh_from_db()


def session_of(user):
    session = import_module(settings.SESSION_ENGINE).SessionStore()
    session[SESSION_KEY], session[HASH_SESSION_KEY] = str(user.pk), user.get_session_auth_hash()
    session[BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
    session.create()
    return session.session_key


class TableClient:
    """A table's socket, as the browser uses it. `frames` keeps everything received."""

    def __init__(self, url, room_key, session=None, *, origin=None):
        cookie = {"Cookie": f"sessionid={session}"} if session else {}
        address = f"{url.replace('http', 'ws', 1)}/sockets/tables/{room_key}/"
        self._connection = connect(address, origin=origin or url, additional_headers=cookie, proxy=None, max_queue=None)
        self.socket, self.frames, self.view = self._connection.__enter__(), [], None

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def wait(self, *kinds, until=lambda frame: True):
        while True:
            frame = json.loads(self.socket.recv(PATIENCE))
            self.frames.append(frame)
            self.view = frame.get("view", self.view)
            if frame["type"] in kinds and until(frame):
                return frame

    def hello(self):
        self.send("hello")
        self.wait("room", until=lambda frame: "can_chat" in frame)
        return self

    def ask(self, kind, message_id=None, **fields):
        """Send, and return the `ack` or the `refused`."""
        message_id = message_id or secrets.token_hex(4)
        self.send(kind, id=message_id, **fields)
        return self.wait("ack", "refused", until=lambda frame: frame["id"] == message_id)

    def act(self, kind, message_id=None, game=1, **fields):
        return self.ask("action", message_id, game=game, action={"type": kind, **fields})

    def reach(self, version):
        if self.view is None or self.view["version"] < version:
            self.wait("update", "table", until=lambda frame: frame["view"]["version"] >= version)
        return self.view

    def close(self):
        self._connection.__exit__(None, None, None)
