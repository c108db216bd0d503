"""The sending half of a table's socket: it keeps one reader up to date, in order."""

import asyncio
import logging
import random
import time
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from channels.generic.websocket import AsyncWebsocketConsumer
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from engine.table.faces import Json
from engine.table.parts import SPECTATOR
from online.actions.deadlines import keep_time
from online.actions.moves import Played
from online.history import write_json
from online.queries.rooms import room_settings
from online.sockets import hub
from online.sockets.feed import Feed
from online.sockets.frames import Close, current_actor
from online.sockets.hub import ANNOUNCE_SECONDS, Presence
from online.sockets.workers import in_reader

SIGN_OUT_SECONDS = 0.5
SHORTEST_WAIT = 0.2

logger = logging.getLogger(__name__)


class TableSender(AsyncWebsocketConsumer):
    feed: Feed
    language: str

    def __init__(self) -> None:
        super().__init__()
        self.is_live = self.has_greeted = False
        self._presence, self._present = Presence(), list[int]()
        self._wanted: set[str] = set()
        """What to read next: "game", "room" and "session"."""
        self._sending, self._woken = asyncio.Lock(), asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._leave()

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Handle a message without the base class's visit to a database thread."""
        if message["type"].startswith("websocket."):
            await getattr(self, message["type"].replace(".", "_"))(message)
        elif self.is_live and message.get("process") != hub.PROCESS:
            self.hear(message)

    def hear(self, message: dict[str, Any], played: Played | None = None) -> None:
        later, person = asyncio.get_running_loop().call_later, self.feed.person
        if message["type"] == "presence":
            self._presence.note(message["socket"], message["seat"])
            if message["asks"] and person.seat is not None:
                self._announce()
            self._spawn(self._show_presence())
        elif message["type"] == "moved" and played and person.role == "player":
            self._spawn(self.follow(played))
        elif message["type"] == "moved" and not (person == SPECTATOR and self.feed.due_at):
            # A spectator who is waiting for an earlier move will find this one then.
            self._want("game")
        elif message["type"] == "refresh":
            later(random.random() * message["spread"] / 1000, partial(self._want, "room"))
        elif message["type"] == "signed_out":
            later(SIGN_OUT_SECONDS, partial(self._want, "session"))

    def start(self) -> None:
        self.is_live = True
        hub.join(self.feed.room.pk, self)
        self._spawn(self._watch())

    async def greet(self) -> None:
        async with self._sending:
            self.has_greeted = True
            self.feed.restart()
            await self._catch_up({"room", "session"})
        self._announce(asks=True)
        self._woken.set()

    async def follow(self, played: Played) -> None:
        async with self._sending:
            frames = self.feed.follow(played)
            if frames is None:
                await self._catch_up({"game"})
            for frame in frames or ():
                await self.send_frame(frame)

    async def send_frame(self, frame: Json) -> None:
        if self.is_live:
            try:
                # Updates are most of what is sent, and hold only plain JSON, which msgspec writes far faster.
                is_update = frame["type"] == "update"
                await self.send(msgspec.json.encode(frame).decode() if is_update else write_json(frame))
            except (OSError, RuntimeError):
                # The other end has gone, and the server has yet to say so.
                self._leave()

    async def end(self, code: Close) -> None:
        if self.is_live:
            self._leave()
            await self.close(code.value)

    async def _catch_up(self, wanted: set[str]) -> None:
        feed, seat = self.feed, self.feed.person.seat

        def read() -> list[Json]:
            if "session" in wanted or feed.person.role == "judge":
                feed.actor = current_actor(self.scope)
            frames = feed.read(room_too="room" in wanted)
            if "room" in wanted and feed.is_out_of_time:
                keep_time(feed.room, room_settings(feed.room))
            return frames

        if not self.has_greeted:
            return
        try:
            frames = await in_reader(self.language, read)
        except PermissionDenied:
            await self.end(Close.FORBIDDEN if feed.actor.is_authenticated else Close.SIGNED_OUT)
            return
        for frame in frames:
            if frame["type"] == "room":
                frame["present"] = self._present = self._presence.seats(feed.person.seat)
            await self.send_frame(frame)
        if seat != feed.person.seat:
            self._announce()

    async def _watch(self) -> None:
        """Read when told to, when something falls due, and now and then in case a message was lost."""
        routine = time.monotonic() + random.uniform(0, ANNOUNCE_SECONDS)
        while self.is_live:
            due = self.feed.due_at
            wait = min(routine - time.monotonic(), (due - timezone.now()).total_seconds() if due else ANNOUNCE_SECONDS)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._woken.wait(), max(SHORTEST_WAIT, wait))
            self._woken.clear()
            if self.feed.due_at and self.feed.due_at <= timezone.now():
                self._wanted.add("game" if self.feed.person == SPECTATOR else "room")
            if routine <= time.monotonic():
                routine = time.monotonic() + ANNOUNCE_SECONDS
                self._wanted.add("session")
                self._announce()
                await self._show_presence()
            wanted, self._wanted = self._wanted, set()
            if wanted and self.is_live:
                async with self._sending:
                    await self._catch_up(wanted)

    def _want(self, part: str) -> None:
        self._wanted.add(part)
        self._woken.set()

    def _announce(self, *, asks: bool = False) -> None:
        seat = self.feed.person.seat if self.is_live else None
        message = {"type": "presence", "socket": self.channel_name, "seat": seat, "asks": asks}
        hub.publish(self.feed.room.pk, self, message)

    async def _show_presence(self) -> None:
        present = self._presence.seats(self.feed.person.seat)
        if self.feed.status and present != self._present:
            self._present = present
            await self.send_frame({"type": "room", "present": present})

    def _leave(self) -> None:
        if self.is_live:
            self.is_live = False
            hub.leave(self.feed.room.pk, self)
            self._announce()
            self._woken.set()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        async def guarded() -> None:
            try:
                await work
            except Exception:
                # The client reconnects, and is sent the whole table again.
                logger.exception("A table’s socket failed")
                await self.end(Close.SERVER_FAULT)

        task = asyncio.create_task(guarded())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
