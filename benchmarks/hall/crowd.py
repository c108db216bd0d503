"""A whole round: everyone fetches their seat, reports, confirms and reads the standings, while staff enter results.

With sockets, each phone does as live.js: it holds a socket and fetches within the delay it is given.
"""

import asyncio
import json
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from html import unescape
from itertools import islice
from random import Random
from statistics import quantiles
from urllib.parse import urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin

from benchmarks.hall.phones import CONNECTIONS, CSRF_SECRET, PATIENCE, Reply, Request, send_all, send_in_turn
from benchmarks.hall.seeding import Hall, fill_results
from tests.support.organiser import Organiser
from tournaments.actions.rounds import pair_round
from tournaments.queries.rounds import tables_of
from tournaments.queries.standings import standings_of

SCOREKEEPERS = 4
RESULTS_A_SECOND_EACH = 1
IDLE_RESULTS = 40
MOST_SLOWED_BY_STANDINGS = 2
MOST_SLOWED_SCOREKEEPER = 10
_SEAT = re.compile(r'<strong>(\d+)</strong>.*?<p class="name">([^<]+)</p>', re.S)
_STANDING = re.compile(r'<a class="opens"[^>]*>([^<]+)</a>.*?<strong>(\d+)</strong>', re.S)


class Crowd:
    def __init__(self, url: str, sockets_url: str, hall: Hall) -> None:
        self.url, self.sockets_url, self.port, self.hall = url, sockets_url, urlsplit(url).port or 0, hall
        self.path, self.round = hall.event.get_absolute_url(), hall.draft
        self.sessions = list(hall.sessions.values())
        Random(1).shuffle(self.sessions)
        self.scorekeeping: dict[str, float] = {}
        """The scorekeepers' p95 in each phase, in seconds."""

    def play(self, *, sockets: bool) -> list[bool]:
        """Returns whether each target was met."""
        # Players have had their page open during the round before.
        send_all(self.port, self._each("seat/")[:200])
        alone, is_right = self._publish("Publishing", lambda: send_all(self.port, self._each("seat/")))
        held = [is_right]
        with self._desk() as desk:
            idle = _p95([self._enter(desk, match) for match in self._playing()[:IDLE_RESULTS]])

        self._next_round()
        # Those who are on the standings refresh them, then open their seat.
        quarter = self._each("standings/")[::4]
        mixed = [*quarter, *self._each("seat/")]
        Random(2).shuffle(mixed)
        seconds, is_right = self._publish("Publishing, a quarter on the standings", lambda: send_all(self.port, mixed))
        print(f"  {seconds / alone:.2f} times as long as with nobody on the standings")
        held += [is_right, seconds / alone <= MOST_SLOWED_BY_STANDINGS, self._report(), self._read_standings()]

        if sockets:
            self._next_round()
            with open_pages(self.sockets_url, self.hall.event.slug, self.sessions) as pages:
                told = "Publishing, told by socket"
                held.append(self._publish(told, lambda: pages.refetch(self.port, f"{self.path}seat/"))[1])
        print(f"A scorekeeper's p95, idle: {idle * 1000:.0f} ms")
        for phase, busy in self.scorekeeping.items():
            print(f"  {phase}: {busy * 1000:.0f} ms, {busy / idle:.1f} times")
            held.append(busy / idle <= MOST_SLOWED_SCOREKEEPER)
        return held

    def _publish(self, phase: str, fetch: Callable[[], list[Reply]]) -> tuple[float, bool]:
        start = time.perf_counter()
        with self._desk() as desk:
            assert "is published" in desk.send_form(f"{self.path}control/{self.round.pk}/publish/").text
        with self._scorekeepers(phase, self._playing()):
            replies = fetch()
            seconds = time.perf_counter() - start
        seats, standings = self._seats(), self._standings()
        stale = sum(
            _STANDING.findall(unescape(reply.text)) != standings
            if reply.request.path.endswith("standings/")
            else _SEAT.findall(unescape(reply.text))[:1] != [seats[reply.request.session]]
            for reply in replies
        )
        return seconds, _summarise(phase, seconds, replies, 200, stale)

    def _report(self) -> bool:
        """One player of each table reports, then the other confirms. Each then sees their seat, as a browser would."""
        playing = self._playing()
        for_staff, reported = playing[: len(playing) // 8], set(playing[len(playing) // 8 :])
        tables = [table for table in tables_of(self.round) if table["match"] in reported]
        posts, pages, start = [], [], time.perf_counter()
        with self._scorekeepers("Reporting", for_staff):
            for side in (0, 1):
                players = ((self.hall.sessions[table["seats"][side]["name"]], table["match"]) for table in tables)
                while batch := list(islice(players, 128)):
                    form = "choice=2-1&seen_version=0"
                    posts += send_all(self.port, (Request(s, f"{self.path}seat/{m}/report/", form) for s, m in batch))
                    pages += send_all(self.port, (Request(session, f"{self.path}seat/") for session, _match in batch))
            seconds = time.perf_counter() - start
        # The form offers 2–1 too, but only a report or a result shows it outside a label.
        stale = sum("2–1" not in re.sub(r"(?s)<label.*?</label>", "", page.text) for page in pages)
        stale += len(reported.intersection(self._playing()))
        with self._desk() as desk:
            for match in self._playing():
                self._enter(desk, match)
        posted = _summarise("Reporting and confirming", seconds, posts, 302, 0)
        return _summarise("  The seats shown after them", seconds, pages, 200, stale) and posted

    def _read_standings(self) -> bool:
        start = time.perf_counter()
        replies = send_all(self.port, self._each("standings/"))
        seconds, standings = time.perf_counter() - start, self._standings()
        stale = sum(_STANDING.findall(unescape(reply.text)) != standings for reply in replies)
        return _summarise("Reading the standings", seconds, replies, 200, stale)

    @contextmanager
    def _scorekeepers(self, phase: str, matches: list[int]) -> Iterator[None]:
        done, times = threading.Event(), []

        def keep_score(own: list[int]) -> None:
            with self._desk() as desk:
                for match in own:
                    times.append(self._enter(desk, match))
                    if done.wait(1 / RESULTS_A_SECOND_EACH):
                        return

        with ThreadPoolExecutor(SCOREKEEPERS) as staff:
            desks = [staff.submit(keep_score, matches[desk::SCOREKEEPERS]) for desk in range(SCOREKEEPERS)]
            try:
                yield
            finally:
                done.set()
        for desk in desks:
            desk.result()
        self.scorekeeping[phase] = _p95(times)

    def _enter(self, desk: Organiser, match: int) -> float:
        """Seconds from saving a result to having the next page."""
        start = time.perf_counter()
        assert "wins 2–0." in desk.send_form(f"{self.path}results/{match}/", choice="2-0", seen_version=0).text
        return time.perf_counter() - start

    def _desk(self) -> Organiser:
        desk = Organiser(self.url)
        desk.cookies.set("sessionid", self.hall.owner_session, "127.0.0.1")
        desk.cookies.set("csrftoken", CSRF_SECRET, "127.0.0.1")
        return desk

    def _next_round(self) -> None:
        fill_results(self.round, Random(3))
        self.round = pair_round(self.hall.owner, self.hall.event)

    def _each(self, page: str) -> list[Request]:
        return [Request(session, self.path + page) for session in self.sessions]

    def _playing(self) -> list[int]:
        return list(self.round.matches.outstanding().values_list("pk", flat=True))

    def _seats(self) -> dict[str, tuple[str, str]]:
        """Each session's table and opponent, from the database."""
        return {
            self.hall.sessions[seat["name"]]: (str(table["table"]), table["seats"][1 - position]["name"])
            for table in tables_of(self.round)
            for position, seat in enumerate(table["seats"])
        }

    def _standings(self) -> list[tuple[str, str]]:
        """The first page's names and points, from the database."""
        return [(row.entry.label, str(row.standing.points)) for row in standings_of(self.hall.event).rows[:100]]


def _summarise(phase: str, seconds: float, replies: list[Reply], status: int, stale: int) -> bool:
    errors = sum(reply.status != status for reply in replies)
    p95 = _p95([reply.seconds for reply in replies])
    print(f"{phase}: {len(replies)} in {seconds:.1f} s, p95 {p95 * 1000:.0f} ms, {errors} errors, {stale} stale")
    return not errors and not stale


def _p95(seconds: list[float]) -> float:
    return quantiles(seconds, n=20, method="inclusive")[-1]


@dataclass(frozen=True)
class OpenPages:
    runner: asyncio.Runner
    sockets: dict[str, ClientConnection]
    """By session."""

    def refetch(self, port: int, path: str) -> list[Reply]:
        return self.runner.run(self._refetch(port, path))

    async def _refetch(self, port: int, path: str) -> list[Reply]:
        turns: asyncio.Queue[Request] = asyncio.Queue()
        chance = Random(1)

        async def await_news(session: str) -> None:
            news = json.loads(await self.sockets[session].recv())
            await asyncio.sleep(chance.random() * news["spread"] / 1000)
            turns.put_nowait(Request(session, path))

        async with asyncio.TaskGroup() as phones:
            for session in self.sockets:
                phones.create_task(await_news(session))
            return await send_in_turn(port, turns, len(self.sockets))


@contextmanager
def open_pages(server_url: str, slug: str, sessions: Sequence[str]) -> Iterator[OpenPages]:
    address = f"{server_url.replace('http', 'ws', 1)}/sockets/events/{slug}/"
    sockets: dict[str, ClientConnection] = {}

    async def open_each(waiting: Iterator[str]) -> None:
        for session in waiting:
            sockets[session] = await connect(
                address,
                origin=Origin(server_url),
                additional_headers={"Cookie": f"sessionid={session}"},
                open_timeout=PATIENCE,
                ping_interval=None,
                proxy=None,
            )

    async def open_all() -> None:
        waiting = iter(sessions)
        await asyncio.gather(*(open_each(waiting) for _ in range(CONNECTIONS)))

    with asyncio.Runner() as runner:
        try:
            runner.run(open_all())
            yield OpenPages(runner, sockets)
        finally:
            for socket in sockets.values():
                socket.transport.abort()
