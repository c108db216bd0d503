"""How much one person may send to a table, over its socket or through the API."""

import time
from dataclasses import dataclass, field

from django.core.cache import cache

from engine.text import Text

LARGEST_FRAME = 8 * 1024
ID_PATTERN = "[!-~]{1,40}"
GAME_NUMBERS = range(2**15)
FRAMES_A_SECOND = 10
BURST = 60
HELLO_COST = 10
MOST_REFUSALS = 100
"""A socket that goes on this long past its rate is closed."""
MOST_SOCKETS_A_PERSON = 6
MOST_SPECTATORS = 200
BURST_SECONDS = BURST // FRAMES_A_SECOND
TOO_FAST = Text(
    "Too many actions at once: this one was not played.", "Trop d’actions à la fois : celle-ci n’a pas été jouée."
)


@dataclass
class Allowance:
    """A token bucket, which a person's sockets share."""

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


def allow_request(user_id: int, room_id: int) -> bool:
    """The same rate for requests, counted in the cache since any process may answer the next one."""
    key = f"table-rate:{user_id}:{room_id}:{int(time.time()) // BURST_SECONDS}"
    cache.add(key, 0, 2 * BURST_SECONDS)
    try:
        return bool(cache.incr(key) <= BURST)
    except ValueError:
        # The cache lost the counter between the two calls.
        return True
