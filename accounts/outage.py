"""A server that has gone silent costs a timeout each time it is asked, so it is left alone for a while."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

SLOW_SECONDS = 0.9
REST_SECONDS = 10


class Outage:
    def __init__(self) -> None:
        self.ends_at = 0.0

    @property
    def is_on(self) -> bool:
        return time.monotonic() < self.ends_at

    @contextmanager
    def watching(self) -> Iterator[None]:
        """A quick failure, such as a refused connection, costs nothing and starts no outage."""
        started = time.monotonic()
        try:
            yield
        except Exception:
            if (now := time.monotonic()) - started >= SLOW_SECONDS:
                self.ends_at = now + REST_SECONDS
            raise


redis_outage = Outage()
