"""A round of multiplayer pods: repeated opponents first, repeated short pods second, point spread third."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from random import Random

from engine.pairing.annealing import Arrangement
from engine.pairing.chance import shuffled
from engine.pairing.history import History
from engine.pairing.seats import balance_seats
from engine.results import Played
from engine.standings import Scoring, Uneven


def pair_pods(
    entries: Iterable[str],
    played: Iterable[Played],
    scoring: Scoring,
    seed: int,
    *,
    awarded_byes: Collection[str] = (),
    ranking: Sequence[str] | None = None,
    clubs: Mapping[str, str] | None = None,
) -> list[tuple[str, ...]]:
    """Pods from the best down, each in seat order, then byes. Clubmates are kept apart until somebody has played."""
    matches = list(played)
    history = History.of(matches, scoring)
    chance = Random(seed)
    present = set(entries)
    resting = present.intersection(awarded_byes)
    ranks = {entry: rank for rank, entry in enumerate(ranking or ())}
    order = shuffled(sorted(present - resting), chance)
    order.sort(key=lambda entry: (-history.points[entry], ranks.get(entry, len(ranks))))
    sizes = pod_sizes(len(order), scoring)
    lowest_first = order[::-1]
    byes = sorted(lowest_first, key=history.byes.__getitem__)[: len(order) - sum(sizes)]
    order = [entry for entry in order if entry not in byes]
    avoided = {entry: frozenset(history.opponents[entry]) for entry in order}
    if clubs and not any(avoided.values()):
        avoided = _clubmates(order, clubs)
    short = Counter(entry for match in matches if 1 < len(match.entries) < scoring.pod_size for entry in match.entries)
    pods = [order[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]
    arrangement = Arrangement(pods, history.points, avoided, short, scoring, chance)
    pods = arrangement.improve(keep_order=ranking is not None)
    pods.sort(key=lambda pod: sorted((history.points[entry] for entry in pod), reverse=True), reverse=True)
    return balance_seats(pods, matches, chance) + [(entry,) for entry in (*byes, *sorted(resting))]


def pod_sizes(count: int, scoring: Scoring) -> list[int]:
    """Largest first. Entries beyond their sum get byes."""
    size = scoring.pod_size
    full, left = divmod(count, size)
    if not full:
        return [count] if count > 1 else []
    if not left:
        return [size] * full
    if scoring.uneven is Uneven.BYES or size == 2:
        return [size] * full + ([left] if left == size - 1 > 1 else [])
    # Five players cannot make pods of three and four, so they share one table.
    pods = full if count // (full + 1) < min(3, size - 1) else full + 1
    return [count // pods + (index < count % pods) for index in range(pods)]


def _clubmates(entries: list[str], clubs: Mapping[str, str]) -> dict[str, frozenset[str]]:
    members = defaultdict(list)
    for entry in entries:
        if club := clubs.get(entry):
            members[club].append(entry)
    shared = {club: frozenset(mates) for club, mates in members.items()}
    return {entry: shared.get(clubs.get(entry, ""), frozenset()) for entry in entries}
