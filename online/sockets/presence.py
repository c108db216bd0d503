"""Which seats have a socket open. Sockets tell each other, so nothing is left behind by a process that was killed."""

import time
from dataclasses import dataclass, field

ANNOUNCE_SECONDS = 60


@dataclass
class Presence:
    heard: dict[str, tuple[int, float]] = field(default_factory=dict)
    """By socket: its seat, and when it last said so."""

    def note(self, socket: str, seat: int | None) -> None:
        if seat is None:
            self.heard.pop(socket, None)
        else:
            self.heard[socket] = (seat, time.monotonic())

    def seats(self, own: int | None) -> list[int]:
        others = {seat for seat, at in self.heard.values() if time.monotonic() - at < 2 * ANNOUNCE_SECONDS}
        return sorted(others if own is None else others | {own})
