"""The lightest HTTP client that will do: it shares two cores with the server that it measures."""

import asyncio
import gzip
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

CONNECTIONS = 32
PATIENCE = 120
CSRF_SECRET = "c" * 32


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

    async def fetch_all(waiting: Iterator[tuple[int, str]]) -> list[list[Reply]]:
        async with asyncio.timeout(PATIENCE):
            return await asyncio.gather(*(_connection(port, path, waiting) for _ in range(CONNECTIONS)))

    return [reply for replies in asyncio.run(fetch_all(enumerate(sessions))) for reply in replies]


async def _connection(port: int, path: str, waiting: Iterator[tuple[int, str]]) -> list[Reply]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    replies = []
    for turn, session in waiting:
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
    return replies
