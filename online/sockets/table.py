"""A table's socket. The frames are described in docs/online-protocol.md."""

import asyncio
import logging
import random
import time
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any
from urllib.parse import parse_qs

from channels.generic.websocket import AsyncWebsocketConsumer
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from accounts.errors import RefusedError
from accounts.models import User
from engine.errors import InputError
from engine.table.faces import Json
from engine.table.parts import SPECTATOR
from engine.text import Text
from online.actions.chat import say
from online.actions.judges import call_judge_to_room
from online.actions.moves import Played, play
from online.history import write_json
from online.live import account_group, groups_of, table_group
from online.queries.access import person_at, seating_of
from online.queries.rooms import detailed_rooms
from online.sockets import hub, limits
from online.sockets.feed import Feed
from online.sockets.lanes import in_lane, in_reader
from online.sockets.session import current_actor

SIGNED_OUT, FORBIDDEN, NOT_FOUND, TOO_MANY = 4401, 4403, 4404, 4429
NOT_A_FRAME, TOO_LARGE, SERVER_FAULT = 1008, 1009, 1011
WATCH_SECONDS = 60
"""A socket that hears nothing still checks its session and the game this often."""
HELLO_COST = 10
SIGN_OUT_SECONDS = 0.5

_TOO_FAST = Text(
    "Too many actions at once: this one was not played.", "Trop d’actions à la fois : celle-ci est ignorée."
)
_WATCHING = Text("Spectators only watch.", "Les spectateurs ne font que regarder.")

logger = logging.getLogger(__name__)


class TableSocket(AsyncWebsocketConsumer):
    feed: Feed

    def __init__(self) -> None:
        super().__init__()
        self.is_live = self.has_greeted = self.is_stale = self.is_behind = False
        self.allowance, self.refusals = limits.Allowance(), 0
        self.present: dict[str, tuple[int, float]] = {}
        self._sending, self._woken = asyncio.Lock(), asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._leave()

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Unlike the base class, this does not visit a database thread for every message."""
        if message["type"].startswith("websocket."):
            await getattr(self, message["type"].replace(".", "_"))(message)
        elif self.is_live and message.get("process") != hub.PROCESS:
            self.hear(message)

    async def connect(self) -> None:
        scope: Any = self.scope
        if not limits.is_same_origin(scope):
            await self.close()
            return
        self.language = "fr" if parse_qs(scope["query_string"].decode("latin-1")).get("language") == ["fr"] else "en"
        await self.accept()
        if code := await in_reader(self.language, self._admit) or self._crowded():
            await self.close(code)
            return
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        self.is_live = True
        hub.join(self.feed.room.pk, self)
        self._spawn(self._watch())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.is_live:
            return
        if text_data and len(text_data) > limits.LARGEST_FRAME:
            await self._end(TOO_LARGE)
            return
        frame = limits.read_frame(text_data or "")
        if frame is None:
            await self._end(NOT_A_FRAME)
        elif not self.allowance.spend(HELLO_COST if frame["type"] == "hello" else 1):
            self.refusals += 1
            too_much = self.refusals > limits.MOST_REFUSALS or "id" not in frame
            await (self._end(TOO_MANY) if too_much else self._refuse(frame, _TOO_FAST.to_json()))
        elif frame["type"] == "ping":
            await self._send({"type": "pong"})
        elif frame["type"] == "hello":
            await self._greet()
        else:
            self.refusals = 0
            await self._act(frame)

    def hear(self, message: dict[str, Any], played: Played | None = None) -> None:
        if message["type"] == "presence":
            self._note_presence(message)
        elif message["type"] == "moved" and played and self.feed.person.role == "player":
            self._spawn(self._follow(played))
        elif message["type"] == "moved":
            # A spectator who is already waiting for an earlier move will find this one then.
            self._wake(behind=self.feed.person != SPECTATOR or not self.feed.due_at)
        elif message["type"] == "signed_out":
            asyncio.get_running_loop().call_later(SIGN_OUT_SECONDS, partial(self._wake, stale=True))
        elif message["type"] == "refresh":
            delay = random.random() * message["spread"] / 1000
            asyncio.get_running_loop().call_later(delay, partial(self._wake, stale=True))

    def _admit(self) -> int | None:
        scope: Any = self.scope
        actor, room = scope["user"], detailed_rooms().filter(key=scope["url_route"]["kwargs"]["room"]).first()
        if room is None or not room.has_table:
            return NOT_FOUND
        try:
            self.feed = Feed(room, actor, person_at(room, actor, seating_of(room.pk)))
        except PermissionDenied:
            return FORBIDDEN if actor.is_authenticated else SIGNED_OUT
        self.groups = [table_group(room.pk), *groups_of(room), *([account_group(actor.pk)] if actor.pk else [])]
        return None

    def _crowded(self) -> int | None:
        """A person's tabs share one allowance."""
        others = hub.listeners_of(self.feed.room.pk)
        if self.feed.person == SPECTATOR:
            return TOO_MANY if len(others) >= limits.MOST_SPECTATORS else None
        tabs = [other for other in others if other.feed.actor.pk == self.feed.actor.pk]
        self.allowance = tabs[0].allowance if tabs else self.allowance
        return TOO_MANY if len(tabs) >= limits.MOST_SOCKETS_A_PERSON else None

    async def _greet(self) -> None:
        async with self._sending:
            self.has_greeted = True
            self.feed.restart()
            await self._catch_up(room_too=True)
        self._announce(asks=True)
        self._wake()

    async def _act(self, frame: Json) -> None:
        actor, room = self.feed.actor, self.feed.room
        if not isinstance(actor, User) or self.feed.person == SPECTATOR:
            await self._refuse(frame, _WATCHING.to_json())
            return
        work: Callable[[], Played | None]
        if frame["type"] == "action":
            work = partial(play, actor, room, frame["game"], frame["id"], frame["action"])
        elif frame["type"] == "chat":
            work = partial(say, actor, room, frame["text"], frame["id"])
        else:
            work = partial(call_judge_to_room, actor, room, frame["text"])
        try:
            played = await in_lane(room.pk, self.language, work)
        except PermissionDenied:
            await self._end(FORBIDDEN)
            return
        except InputError as refusal:
            await self._refuse(frame, refusal.text.to_json(), getattr(refusal, "overridable", False))
            return
        except RefusedError as refusal:
            await self._refuse(frame, refusal.message)
            return
        if played:
            hub.publish(room.pk, self, {"type": "moved"}, played)
            # The opponent first: they are the one who is waiting.
            await asyncio.sleep(0)
            await self._follow(played)
        await self._send({"type": "ack", "id": frame["id"]})

    async def _follow(self, played: Played) -> None:
        async with self._sending:
            frames = self.feed.follow(played)
            if frames is None:
                await self._catch_up(room_too=False)
            for frame in frames or ():
                await self._send(frame)

    async def _catch_up(self, *, room_too: bool) -> None:
        def read() -> list[Json]:
            if room_too or self.feed.person.role == "judge":
                self.feed.actor = current_actor(self.scope)
            return self.feed.read(room_too=room_too)

        if not self.has_greeted:
            return
        seat = self.feed.person.seat
        try:
            frames = await in_reader(self.language, read)
        except PermissionDenied:
            await self._end(FORBIDDEN if self.feed.actor.is_authenticated else SIGNED_OUT)
            return
        for frame in frames:
            await self._send(frame | {"present": self._seats_present()} if frame["type"] == "room" else frame)
        if seat != self.feed.person.seat:
            self._announce()

    async def _watch(self) -> None:
        """Catch up when told to, when something falls due, and now and then in case a message was lost."""
        routine = time.monotonic() + random.uniform(1, WATCH_SECONDS)
        while self.is_live:
            due = self.feed.due_at
            wait = min(routine - time.monotonic(), (due - timezone.now()).total_seconds() if due else WATCH_SECONDS)
            try:
                await asyncio.wait_for(self._woken.wait(), max(0.2, wait))
            except TimeoutError:
                self.is_stale = True
            self._woken.clear()
            if time.monotonic() >= routine:
                routine, self.is_stale = time.monotonic() + WATCH_SECONDS, True
                self._announce()
            stale, behind, self.is_stale, self.is_behind = self.is_stale, self.is_behind, False, False
            if stale or behind:
                async with self._sending:
                    await self._catch_up(room_too=stale)

    def _wake(self, *, stale: bool = False, behind: bool = False) -> None:
        self.is_stale, self.is_behind = self.is_stale or stale, self.is_behind or behind
        self._woken.set()

    def _announce(self, *, asks: bool = False) -> None:
        seat = self.feed.person.seat if self.is_live else None
        message = {"type": "presence", "socket": self.channel_name, "seat": seat, "asks": asks}
        hub.publish(self.feed.room.pk, self, message)

    def _note_presence(self, message: dict[str, Any]) -> None:
        before = self._seats_present()
        self.present.pop(message["socket"], None)
        if message["seat"] is not None:
            self.present[message["socket"]] = (message["seat"], time.monotonic())
        if message["asks"] and self.feed.person.seat is not None:
            self._announce()
        if self.feed.status and before != self._seats_present():
            self._spawn(self._send({"type": "room", "present": self._seats_present()}))

    def _seats_present(self) -> list[int]:
        """A killed process says no goodbye, so a seat that stops announcing itself is taken to have left."""
        heard = {seat for seat, at in self.present.values() if time.monotonic() - at < 2 * WATCH_SECONDS}
        own = self.feed.person.seat
        return sorted(heard if own is None else heard | {own})

    async def _refuse(self, frame: Json, reason: Json | str, overridable: bool = False) -> None:
        await self._send({"type": "refused", "id": frame["id"], "reason": reason, "overridable": overridable})

    async def _send(self, frame: Json) -> None:
        if self.is_live:
            try:
                await self.send(write_json(frame))
            except (OSError, RuntimeError):
                self._leave()

    async def _end(self, code: int) -> None:
        if self.is_live:
            self._leave()
            await self.close(code)

    def _leave(self) -> None:
        if self.is_live:
            self.is_live = False
            hub.leave(self.feed.room.pk, self)
            self._announce()
            self._wake()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        async def guarded() -> None:
            try:
                await work
            except Exception:
                # The client reconnects, and is sent the whole table again.
                logger.exception("A table’s socket failed")
                await self._end(SERVER_FAULT)

        task = asyncio.create_task(guarded())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
