"""Runs a whole event through the API: nine players, three Swiss rounds and a top 4, with made-up results.

    RONDE_TOKEN=ronde_... python run_event.py http://127.0.0.1:8000

The token needs the scopes organise, entries, rounds and results.
"""

import os
import sys
import time
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

import httpx

ATTEMPTS = 5


class Ronde:
    def __init__(self, site: str, token: str) -> None:
        self.http = httpx.Client(base_url=f"{site}/api/v1/", headers={"Authorization": f"Bearer {token}"}, timeout=30)

    def call(self, method: str, path: str, **body: Any) -> Any:
        """Every attempt has the same key, so a write whose answer was lost is not done twice."""
        headers = {"Idempotency-Key": str(uuid4())}
        for attempt in range(ATTEMPTS):
            try:
                reply = self.http.request(method, path, json=body or None, headers=headers)
            except httpx.TransportError:
                time.sleep(2**attempt)
                continue
            if reply.is_success:
                return reply.json()
            if reply.status_code != httpx.codes.TOO_MANY_REQUESTS and not reply.is_server_error:
                sys.exit(reply.json()["error"]["message"])
            time.sleep(int(reply.headers.get("Retry-After", 2**attempt)))
        sys.exit("The site does not answer.")

    def rows(self, path: str) -> Iterator[Any]:
        while path:
            page = self.call("GET", path)
            yield from page["results"]
            path = page["next"]


def open_event(ronde: Ronde) -> str:
    shop = ronde.call("POST", "organisations/", name="API example")
    details = {"game": "magic", "format": "modern", "rounds": 3, "cut": 4, "is_listed": False}
    created = ronde.call("POST", "events/", organisation=shop["slug"], name="Scripted Friday", **details)
    event = f"events/{created['slug']}/"
    entries = [{"players": [{"name": f"Player {number}"}]} for number in range(1, 10)]
    ronde.call("POST", f"{event}entries/", entries=entries)
    return event


def enter_results(ronde: Ronde, event: str, round_id: int) -> None:
    """Whoever registered first wins."""
    for match in list(ronde.rows(f"{event}rounds/{round_id}/matches/?outstanding=true")):
        first, second = match["entries"]
        wins = [2, 1] if first["number"] < second["number"] else [0, 2]
        ronde.call("PUT", f"{event}matches/{match['id']}/result/", wins=wins, seen_version=match["version"])


def run(ronde: Ronde, event: str) -> None:
    while (progress := ronde.call("GET", f"{event}progress/"))["step"] != "done":
        match progress["step"]:
            case "pair":
                ronde.call("POST", f"{event}rounds/")
            case "publish":
                ronde.call("POST", f"{event}rounds/{progress['draft']}/publish/")
            case "play":
                enter_results(ronde, event, progress["round"]["id"])
            case "cut":
                ronde.call("POST", f"{event}cut/")
            case _:
                ronde.call("POST", f"{event}finish/")


def main() -> None:
    ronde = Ronde(sys.argv[1].rstrip("/"), os.environ["RONDE_TOKEN"])
    event = open_event(ronde)
    run(ronde, event)
    for row in ronde.rows(f"{event}standings/"):
        print(f"{row['rank']}. {row['entry']['name']}, {row['points']} points")


if __name__ == "__main__":
    main()
