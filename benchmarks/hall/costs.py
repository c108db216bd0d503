"""How the cost of each step grows with attendance: whole requests, on the same PostgreSQL, without the network."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from django.db import connection, transaction
from django.test import Client, override_settings
from django.test.utils import CaptureQueriesContext

from benchmarks.hall.seeding import ROUND, Hall, seed_hall
from notifications.models import PushSubscription
from tournaments import live
from tournaments.actions.rounds import publish_round
from tournaments.models import Stage
from tournaments.queries import stages

PDFS = ("pairings-by-name", "pairings-by-table", "result-slips", "standings", "seatings")


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    queries: int


class Desk:
    def __init__(self, hall: Hall) -> None:
        self.hall, self.path = hall, hall.event.get_absolute_url()
        self.client = Client(headers={"Host": "127.0.0.1"})
        self.client.force_login(hall.owner)

    def publish(self) -> Cost:
        with transaction.atomic():
            cost = self._post(f"control/{self.hall.draft.pk}/publish/")
            assert self.hall.event.rounds.published().filter(pk=self.hall.draft.pk).exists()
            transaction.set_rollback(True)
        return cost

    def publish_and_tell(self) -> Cost:
        """With a mail and a push for every player. Nothing is committed, so nothing is sent."""
        with transaction.atomic(), override_settings(MAIL_SERVER="smtp://mail.invalid"):
            users = self.hall.event.players.values_list("user", flat=True)
            PushSubscription.objects.bulk_create(PushSubscription(user_id=pk, endpoint=str(pk)) for pk in users)
            cost = self.publish()
            transaction.set_rollback(True)
        return cost

    def save_result(self) -> Cost:
        match = self.hall.draft.matches.outstanding()[0]
        return self._post(f"results/{match.pk}/", choice="2-0", seen_version=0)

    def get(self, path: str) -> Cost:
        # So that nothing is answered from a cache.
        stages._rank.cache_clear()
        live.refresh(self.hall.event, everyone=True)
        return _cost(lambda: self.client.get(self.path + path).status_code, 200)

    def _post(self, path: str, **fields: object) -> Cost:
        self.client.cookies.pop("messages", None)
        return _cost(lambda: self.client.post(self.path + path, fields).status_code, 302)


def measure(players: int) -> list[bool]:
    sizes = (round(players / 20) * 2, players)
    tiny, small, large = (Desk(seed_hall(size)) for size in (64, *sizes))
    held = [_compare("Publishing", Desk.publish, small, large, 12)]
    held.append(_compare("Publishing, with mail and pushes", Desk.publish_and_tell, small, large, 12))
    for desk in (tiny, small, large):
        publish_round(desk.hall.owner, desk.hall.draft)
    held.append(_compare("Saving a result", Desk.save_result, tiny, large, 2, times=25))
    pages = {"Standings": "standings/", "Pairings": "pairings/", "Desk": "desk/", "Control": "control/"}
    for name, path in (pages | {f"PDF {kind}": f"control/print/{kind}.pdf" for kind in PDFS}).items():
        held.append(_compare(name, lambda desk, path=path: desk.get(path), small, large, 12))  # type: ignore[misc]
    # A Swiss event's bracket is as large as its cut, so this one is measured where everyone is in it.
    lasting = (max(size, 2 ** (ROUND - 1) + 1) for size in sizes)  # A smaller bracket is over before that round.
    few, many = (Desk(seed_hall(size, Stage.System.SINGLE_ELIMINATION)) for size in lasting)
    held.append(_compare("PDF bracket", lambda desk: desk.get("control/print/bracket.pdf"), few, many, 12))
    return held


def _compare(name: str, step: Callable[[Desk], Cost], few: Desk, many: Desk, limit: int, times: int = 5) -> bool:
    # In turns, so that a busy moment weighs on both.
    costs = list(zip(*((step(few), step(many)) for _ in range(times)), strict=True))
    low, high = (median(cost.milliseconds for cost in each) for each in costs)
    print(
        f"{name}: {low:.0f} ms at {len(few.hall.sessions)}, {high:.0f} ms at {len(many.hall.sessions)}, "
        f"ratio {high / low:.1f} (limit {limit}); {costs[0][-1].queries} and {costs[1][-1].queries} queries"
    )
    return bool(high / low <= limit)


def _cost(request: Callable[[], int], expected: int) -> Cost:
    with CaptureQueriesContext(connection) as queries:
        start = time.perf_counter()
        status = request()
        seconds = time.perf_counter() - start
    assert status == expected, status
    return Cost(seconds * 1000, len(queries))
