"""Draft pods: who drafts with whom, in which seat, and the rounds played inside each pod (MTR 7.6)."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from random import Random

from engine.pairing.chance import shuffled
from engine.pairing.history import History
from engine.pairing.pods import pair_pods
from engine.pairing.swiss import pair_field
from engine.results import Played
from engine.standings import Scoring

DRAFT_POD_SIZE = 8


def seat_draft(
    entries: Iterable[str], seed: int, *, ranking: Sequence[str] | None = None, size: int = DRAFT_POD_SIZE
) -> list[tuple[str, ...]]:
    """Seat entries in pods of about `size`, in random order.

    Pods are random too, or follow a `ranking` from the top.
    """
    chance = Random(seed)
    order = shuffled(sorted(entries), chance)
    if ranking is not None:
        ranks = {entry: rank for rank, entry in enumerate(ranking)}
        order.sort(key=lambda entry: ranks.get(entry, len(ranks)))
    bounds = accumulate(draft_pod_sizes(len(order), size), initial=0)
    return [tuple(shuffled(order[start:end], chance)) for start, end in pairwise(bounds)]


def draft_pod_sizes(count: int, size: int = DRAFT_POD_SIZE) -> list[int]:
    """Return the sizes of the draft pods. Only the last pod may be odd, so that a round has one bye at most."""
    if not count:
        return []
    pods = max(1, (2 * count + size) // (2 * size))
    pairs, extra = divmod(count // 2, pods)
    sizes = [2 * (pairs + (index < extra)) for index in range(pods)]
    sizes[-1] += count % 2
    return sizes


def pair_draft(
    pods: Sequence[Sequence[str]],
    entries: Iterable[str],
    played: Iterable[Played],
    scoring: Scoring,
    seed: int,
    *,
    awarded_byes: Collection[str] = (),
    adjustments: Mapping[str, int] | None = None,
) -> list[tuple[str, ...]]:
    """Pair the `entries` still in, pod by pod; `played` holds this draft's matches only.

    In the first round each meets the player furthest away. An entry that has no seat joins the last pod.
    """
    present, matches = set(entries), list(played)
    resting = present.intersection(awarded_byes)
    present -= resting
    groups = [[entry for entry in pod if entry in present] for pod in pods] or [[]]
    groups[-1] += sorted(present.difference(*pods))
    history = History.of(matches, scoring, adjustments)
    tables: list[tuple[str, ...]] = []
    for number, group in enumerate(groups):
        if scoring.pod_size > 2:
            own = [match for match in matches if not set(group).isdisjoint(match.entries)]
            tables += pair_pods(group, own, scoring, seed + number, adjustments=adjustments)
        elif matches:
            tables += pair_field(group, history, seed + number)
        else:
            half = len(group) // 2
            tables += [*zip(group[:half], group[half:], strict=False), *((entry,) for entry in group[2 * half :])]
    return sorted(tables, key=lambda table: len(table) == 1) + [(entry,) for entry in sorted(resting)]


def playoff_order(seats: Sequence[str]) -> list[str] | None:
    """The seeds under which a drafted playoff follows its seats: 1–5 feeds into 3–7, and 2–6 into 4–8 (MTR 10.4).

    None unless the pod fills a bracket without byes.
    """
    lines = [(0, 0)]
    while (size := len(lines)) < len(seats):
        lines = [line for seed, seat in lines for line in ((seed, seat), (2 * size - 1 - seed, seat + size))]
    return [seats[seat] for _seed, seat in sorted(lines)] if size == len(seats) else None
