"""The lightest HTTP client that will do: it shares two cores with the server that it measures."""

import asyncio
import gzip
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

CONNECTIONS = 32
PATIENCE = 120
CSRF_SECRET = "c" * 32

Turns = asyncio.Queue[tuple[int, str]]
"""The sessions that want the page, numbered."""


@dataclass(frozen=True)
class Reply:
    session: str
    status: int
    body: bytes
    seconds: float

    @property
    def text(self) -> str:
        return (gzip.decompress(self.body) if self.body.startswith(b"\x1f\x8b") else self.body).decode()


def fetch_as_each(port: int, path: str, sessions: Iterable[str]) -> list[Reply]:
    """One request for each session, half of them in French."""

    async def fetch_all() -> list[Reply]:
        turns: Turns = asyncio.Queue()
        for turn in enumerate(sessions):
            turns.put_nowait(turn)
        return await fetch_in_turn(port, path, turns, turns.qsize())

    return asyncio.run(fetch_all())


async def fetch_in_turn(port: int, path: str, turns: Turns, count: int) -> list[Reply]:
    """Over a few kept connections, as a proxy does."""
    replies: list[Reply] = []
    left = iter(range(count))
    async with asyncio.timeout(PATIENCE):
        await asyncio.gather(*(_connection(port, path, turns, left, replies) for _ in range(CONNECTIONS)))
    return replies


async def _connection(port: int, path: str, turns: Turns, left: Iterator[int], replies: list[Reply]) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for _ in left:
        turn, session = await turns.get()
        start = time.perf_counter()
        writer.write(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\n"
            f"Accept-Language: {('en', 'fr')[turn % 2]}\r\n"
            f"Cookie: sessionid={session}; csrftoken={CSRF_SECRET}\r\n\r\n".encode()
        )
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        body = await reader.readexactly(int(head.split(b"content-length:")[1].split(b"\r\n")[0]))
        replies.append(Reply(session, int(head[9:12]), body, time.perf_counter() - start))
    writer.close()
