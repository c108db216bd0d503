"""A room's socket and a table's: who is let in, and what they may send. See docs/reference/online-protocol.md."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import parse_qs

from django.core.exceptions import PermissionDenied
from django.urls import path

from accounts.models import User
from accounts.permissions import Permission, may
from engine.errors import InputError
from engine.referee.refusals import RuleError
from engine.table.faces import Json
from engine.table.parts import SPECTATOR, IllegalMoveError
from engine.text import Text
from online import limits
from online.actions.check_in import call_judge_to_room, say
from online.actions.moves import Played, play
from online.live import groups_of, table_group
from online.models import Room
from online.queries.access import find_place, person_at, seating_of
from online.queries.rooms import detailed_rooms
from online.sockets import hub
from online.sockets.feed import Feed
from online.sockets.frames import Close, is_same_origin, read_frame
from online.sockets.sender import TableSender
from online.sockets.workers import in_reader, in_worker
from tournaments.live import account_group
from tournaments.sockets import EventSocket
from web.errors import ActionRefusedError

_WATCHING = Text("Spectators only watch.", "Les spectateurs ne font que regarder.")


class RoomSocket(EventSocket):
    """Carries "refresh" to a room's pages, and nothing else: each page then asks again, with its permissions."""

    def _groups_to_join(self) -> list[str]:
        scope: Any = self.scope
        actor, room = scope["user"], Room.objects.filter(key=scope["url_route"]["kwargs"]["room"]).first()
        if room is None or not actor.is_authenticated:
            return []
        if room.event and not (find_place(room, actor) or may(actor, Permission.JUDGE, room.event)):
            return []
        return groups_of(room)


class TableSocket(TableSender):
    def __init__(self) -> None:
        super().__init__()
        self.allowance, self.refusals = limits.Allowance(), 0

    async def connect(self) -> None:
        scope: Any = self.scope
        if not is_same_origin(scope):
            await self.close()
            return
        self.language = "fr" if parse_qs(scope["query_string"].decode("latin-1")).get("language") == ["fr"] else "en"
        await self.accept()
        if refusal := await in_reader(self.language, self._admit) or self._check_socket_limits():
            await self.close(refusal.value)
            return
        self.start()
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.is_live:
            return
        if text_data and len(text_data) > limits.LARGEST_FRAME:
            await self.end(Close.TOO_LARGE)
        elif (frame := read_frame(text_data or "")) is None:
            await self.end(Close.NOT_A_FRAME)
        elif not self.allowance.spend(limits.HELLO_COST if frame["type"] == "hello" else 1):
            self.refusals += 1
            too_much = self.refusals > limits.MOST_REFUSALS or "id" not in frame
            await (self.end(Close.TOO_MANY) if too_much else self._refuse(frame, limits.TOO_FAST.to_json()))
        elif frame["type"] == "ping":
            await self.send_frame({"type": "pong"})
        elif frame["type"] == "hello":
            await self.greet()
        elif isinstance(self.feed.actor, User) and self.feed.person != SPECTATOR:
            self.refusals = 0
            await self._act(self.feed.actor, frame)
        else:
            await self._refuse(frame, _WATCHING.to_json())

    def _admit(self) -> Close | None:
        scope: Any = self.scope
        actor, room = scope["user"], detailed_rooms().filter(key=scope["url_route"]["kwargs"]["room"]).first()
        if room is None or not room.has_table:
            return Close.NOT_FOUND
        try:
            self.feed = Feed(room, actor, person_at(room, actor, seating_of(room.pk)))
        except PermissionDenied:
            return Close.FORBIDDEN if actor.is_authenticated else Close.SIGNED_OUT
        self.groups = [table_group(room.pk), *groups_of(room), *([account_group(actor.pk)] if actor.pk else [])]
        return None

    def _check_socket_limits(self) -> Close | None:
        """Limit spectators and each person's tabs, which share one allowance. Spectators crowd no player out."""
        others = [other for other in hub.listeners_of(self.feed.room.pk) if isinstance(other, TableSocket)]
        if self.feed.person == SPECTATOR:
            return Close.TOO_MANY if len(others) >= limits.MOST_SPECTATORS else None
        tabs = [other for other in others if other.feed.actor.pk == self.feed.actor.pk]
        self.allowance = tabs[0].allowance if tabs else self.allowance
        return Close.TOO_MANY if len(tabs) >= limits.MOST_SOCKETS_A_PERSON else None

    async def _act(self, actor: User, frame: Json) -> None:
        room = self.feed.room
        work: Callable[[], Played | None]
        if frame["type"] == "action":
            work = partial(play, actor, room, frame["game"], frame["id"], frame["action"], announce=False)
        elif frame["type"] == "chat":
            work = partial(say, actor, room, frame["text"], frame["id"])
        else:
            work = partial(call_judge_to_room, actor, room, frame["text"])
        try:
            played = await in_worker(room.pk, self.language, work)
        except PermissionDenied:
            await self.end(Close.FORBIDDEN)
        except InputError as refusal:
            overridable = isinstance(refusal, IllegalMoveError) and refusal.overridable
            rule = {"rule": refusal.refusal.rule} if isinstance(refusal, RuleError) else {}
            await self._refuse(frame, refusal.text.to_json(), overridable, **rule)
        except ActionRefusedError as refusal:
            await self._refuse(frame, refusal.message)
        else:
            if played:
                hub.publish(room.pk, self, {"type": "moved"}, played)
                # The opponent first: they are the one who is waiting.
                await asyncio.sleep(0)
                await self.follow(played)
            await self.send_frame({"type": "ack", "id": frame["id"]})

    async def _refuse(self, frame: Json, reason: Json | str, overridable: bool = False, **more: str) -> None:
        await self.send_frame(
            {"type": "refused", "id": frame["id"], "reason": reason, "overridable": overridable, **more}
        )


socket_urlpatterns = [
    path("sockets/rooms/<slug:room>/", RoomSocket.as_asgi()),  # type: ignore[arg-type]
    path("sockets/tables/<slug:room>/", TableSocket.as_asgi()),  # type: ignore[arg-type]
]
