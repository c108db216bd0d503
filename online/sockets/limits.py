"""What a table's socket accepts."""

import json
import re
import time
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NoReturn
from urllib.parse import urlsplit

from django.conf import settings

LARGEST_FRAME = 8 * 1024
FRAMES_A_SECOND = 10
BURST = 60
HELLO_COST = 10
MOST_REFUSALS = 100
"""A socket that goes on this long past its rate is closed."""
MOST_SOCKETS_A_PERSON = 6
MOST_SPECTATORS = 200

_IDENTIFIER = re.compile(r"[!-~]{1,40}")
_FIELDS: dict[str, dict[str, type]] = {
    "hello": {},
    "ping": {},
    "action": {"id": str, "game": int, "action": dict},
    "chat": {"id": str, "text": str},
    "call_judge": {"id": str, "text": str},
}


class Close(IntEnum):
    NOT_A_FRAME = 1008
    TOO_LARGE = 1009
    SERVER_FAULT = 1011
    SIGNED_OUT = 4401
    FORBIDDEN = 4403
    NOT_FOUND = 4404
    TOO_MANY = 4429


@dataclass
class Allowance:
    """A token bucket."""

    tokens: float = BURST
    counted_at: float = field(default_factory=time.monotonic)

    def spend(self, cost: int = 1) -> bool:
        now = time.monotonic()
        self.tokens = min(BURST, self.tokens + (now - self.counted_at) * FRAMES_A_SECOND)
        self.counted_at = now
        if self.tokens < cost:
            return False
        self.tokens -= cost
        return True


def read_frame(text: str) -> dict[str, Any] | None:
    """None unless it is one of the protocol's frames. The engine checks the action inside."""
    try:
        frame = json.loads(text, parse_constant=_refuse_constant)
    except (ValueError, RecursionError):
        return None
    fields = _FIELDS.get(str(frame.get("type"))) if isinstance(frame, dict) else None
    if fields is None or any(type(frame.get(name)) is not kind for name, kind in fields.items()):
        return None
    if "id" in fields and not _IDENTIFIER.fullmatch(frame["id"]):
        return None
    if "game" in fields and not 0 <= frame["game"] < 2**15:
        return None
    return {name: frame[name] for name in ("type", *fields)}


def is_same_origin(scope: Any) -> bool:
    """Stricter than the site's check by host name: a page on another port of that host shares its cookies."""
    headers: dict[bytes, str] = {name: value.decode("latin-1") for name, value in scope["headers"]}
    origin = headers.get(b"origin", "")
    return origin == settings.PUBLIC_URL or urlsplit(origin).netloc == headers.get(b"host")


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)
