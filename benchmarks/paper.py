"""CPU time of each PDF at 410 and at 4,096 players, after one round. Run: python -m benchmarks.paper"""

import os
import tempfile
import time
from collections.abc import Callable

SIZES = (410, 4096)
REPEATS = 3


def measure(size: int) -> dict[str, float]:
    from accounts.actions.organisations import create_organisation
    from accounts.models import User
    from tournaments.actions.events import create_event
    from tournaments.actions.registration import add_walk_ins
    from tournaments.actions.rounds import pair_round, publish_round
    from tournaments.models import Result
    from tournaments.paper import listings, slips
    from tournaments.paper.sheet import PAGE_SIZES
    from tournaments.scores import Score

    owner = User.objects.create_user(f"owner{size}@example.org", name="Owner")
    event = create_event(owner, create_organisation(owner, "Hall"), name="Open", game_key="magic", format_key="modern")
    add_walk_ins(owner, event, [f"Joueuse Numéro {number}" for number in range(size)])
    round_ = pair_round(owner, event)
    publish_round(owner, round_)
    won = Score.of([2, 1]).as_fields()
    Result.objects.bulk_create(Result(match=match, version=1, **won) for match in round_.matches.outstanding())
    paper = PAGE_SIZES["a4"]
    documents: dict[str, Callable[[], bytes]] = {
        "pairings by name": lambda: listings.pairings_by_name(event.rounds.get(), paper),
        "pairings by table": lambda: listings.pairings_by_table(event.rounds.get(), paper),
        "result slips": lambda: slips.result_slips(event.rounds.get(), paper),
        "standings": lambda: listings.standings(event, paper),
        "seatings": lambda: listings.seatings(event, paper),
    }
    return {name: min(_seconds(document) for _ in range(REPEATS)) for name, document in documents.items()}


def _seconds(document: Callable[[], bytes]) -> float:
    start = time.process_time()
    document()
    return time.process_time() - start


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(RONDE_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
        from ronde.startup import start_django

        start_django()
        small, large = map(measure, SIZES)
    print(f"{'CPU seconds':20}{SIZES[0]:>8}{SIZES[1]:>8}{'ratio':>8}")
    for name in small:
        print(f"{name:20}{small[name]:8.3f}{large[name]:8.3f}{large[name] / small[name]:8.1f}")


if __name__ == "__main__":
    main()
