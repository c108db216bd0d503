"""A whole round in a full hall: `python benchmarks/rush.py laptop` or `python benchmarks/rush.py server`.

The laptop is `ronde serve` on SQLite. The server is a PostgreSQL, a Redis and the commands of docker/compose.yaml, all
on loopback. Linux only.
"""

import argparse
import os
import resource
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import django

from ronde.startup import freeze_gc
from tests.support.deployment import deployed
from tests.support.processes import environment, free_port, serving

PLAYERS = {"laptop": 1024, "server": 4096}
PARTS = {"laptop": ["pages", "round"], "server": ["pages", "round", "sockets", "pushes", "costs"]}
WEB_WORKERS = 2


@contextmanager
def laptop(folder: Path, **variables: object) -> Iterator[tuple[str, str]]:
    """Yields the addresses of pages and of sockets, with this process set to use the same database."""
    os.environ.update(environment(folder, DJANGO_SETTINGS_MODULE="ronde.settings", **variables))
    with serving(os.environ, folder / "log") as (_process, url):
        yield url, url


@contextmanager
def server(folder: Path, **variables: object) -> Iterator[tuple[str, str]]:
    with deployed(folder, DJANGO_SETTINGS_MODULE="ronde.settings", GRANIAN_WORKERS=WEB_WORKERS, **variables) as site:
        site.migrate()
        site.start("web", "sockets", "worker", "beat")
        os.environ.update(site.environment("benchmark"))
        yield site.url, site.sockets_url


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("machine", choices=PLAYERS)
    parser.add_argument("--players", type=int)
    parser.add_argument("--only", nargs="+", choices=PARTS["server"])
    arguments = parser.parse_args()
    players, parts = arguments.players or PLAYERS[arguments.machine], arguments.only or PARTS[arguments.machine]
    # A socket a player, at both ends.
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    push_port = free_port()
    variables = {"RONDE_PUSH_ORIGINS": f"http://127.0.0.1:{push_port}", "RONDE_API_RATE": 10**6}
    machine = laptop if arguments.machine == "laptop" else server
    with tempfile.TemporaryDirectory() as folder, machine(Path(folder), **variables) as (url, sockets_url):
        django.setup()
        from benchmarks.hall import costs, crowd, pages, pushes, seeding

        # As in a web process, which this one stands for when it times requests.
        freeze_gc()
        held = pages.measure(urlsplit(url).port or 0, seeding.seed_hall(players)) if "pages" in parts else []
        if "round" in parts:
            held += crowd.Crowd(url, sockets_url, seeding.seed_hall(players)).play(sockets="sockets" in parts)
        if "pushes" in parts:
            pushes.measure(seeding.seed_hall(players), push_port)
        if "costs" in parts:
            held += costs.measure(players)
        print(f"Load average at the end: {os.getloadavg()[0]:.1f}. Targets met: {sum(held)} of {len(held)}.")
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
