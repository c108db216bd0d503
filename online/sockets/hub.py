"""Messages between the sockets of one room: directly within a process, through Redis between processes."""

import secrets
from typing import Any, Protocol

from django.conf import settings

from online.actions.moves import Played
from online.live import table_group
from tournaments import live

PROCESS = secrets.token_hex(8)


class Listener(Protocol):
    def hear(self, message: dict[str, Any], played: Played | None = None) -> None: ...


_listeners: dict[int, list[Listener]] = {}


def listeners_of(room_id: int) -> list[Listener]:
    return _listeners.get(room_id, [])


def join(room_id: int, listener: Listener) -> None:
    _listeners.setdefault(room_id, []).append(listener)


def leave(room_id: int, listener: Listener) -> None:
    _listeners[room_id].remove(listener)
    if not _listeners[room_id]:
        del _listeners[room_id]


def publish(room_id: int, sender: Listener, message: dict[str, Any], played: Played | None = None) -> None:
    """`played` holds hidden cards and never leaves the process: the others read the move from the database."""
    for listener in list(listeners_of(room_id)):
        if listener is not sender:
            listener.hear(message, played)
    if settings.REDIS_URL:
        live.send_now([table_group(room_id)], message | {"process": PROCESS})
