"""A Swiss round that minimises, in this order: rematches; the bye's earlier byes and points; squared point gaps."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from random import Random

from engine.pairing.chance import shuffled
from engine.pairing.history import History
from engine.pairing.planning import Field, Filling, plan_round
from engine.results import Played
from engine.standings import Scoring

_SMALL_GROUP = 4
_RETRIES = 4


def separate_clubmates(tables: list[tuple[str, ...]], clubs: Mapping[str, str], history: History) -> None:
    """Exchange entries of equal points, in place. In a first round this leaves as few clubmates together as can be."""
    searches: dict[tuple[str, int], Iterator[int]] = {}
    for index in range(len(tables)):
        first, second = tables[index]
        club = clubs.get(first)
        if not club or club != clubs.get(second):
            continue
        # Each club resumes where it stopped, so that a large one costs a single pass.
        for other in searches.setdefault((club, history.points[second]), iter(range(len(tables)))):
            stays, moves = tables[other]
            if (
                club not in (clubs.get(stays), clubs.get(moves))
                and history.points[moves] == history.points[second]
                and moves not in history.opponents[first]
                and second not in history.opponents[stays]
            ):
                tables[index], tables[other] = (first, moves), (stays, second)
                break


def pair_swiss(
    entries: Iterable[str],
    played: Iterable[Played],
    scoring: Scoring,
    seed: int,
    *,
    awarded_byes: Collection[str] = (),
    ranking: Sequence[str] | None = None,
    clubs: Mapping[str, str] | None = None,
    adjustments: Mapping[str, int] | None = None,
) -> list[tuple[str, ...]]:
    """Pair the `entries` still in the event: tables from the best down, then byes, each alone in its tuple.

    With a `ranking`, best first, neighbours in it meet wherever that is optimal (power pairing).
    With `clubs`, entries of the same club are kept apart wherever that costs nothing.
    `adjustments` add to entries' points.
    """
    present = set(entries)
    resting = present.intersection(awarded_byes)
    tables = pair_field(present - resting, History.of(played, scoring, adjustments), seed, ranking=ranking, clubs=clubs)
    return tables + [(entry,) for entry in sorted(resting)]


def pair_field(
    entries: Iterable[str],
    history: History,
    seed: int,
    *,
    ranking: Sequence[str] | None = None,
    clubs: Mapping[str, str] | None = None,
) -> list[tuple[str, ...]]:
    """The same, for a caller that already holds the history."""
    field = _group(entries, history, Random(seed), ranking)
    filling = _solve(field)
    tables, points, ranks = filling.tables, history.points, field.ranks
    if clubs:
        separate_clubmates(tables, clubs, history)
    if ranks is None:
        tables.sort(key=lambda table: (points[table[0]], points[table[1]]), reverse=True)
    else:
        tables.sort(key=lambda table: min(ranks[table[0]], ranks[table[1]]))
    return tables if filling.bye is None else [*tables, (filling.bye,)]


def _group(entries: Iterable[str], history: History, chance: Random, ranking: Sequence[str] | None) -> Field:
    order = shuffled(sorted(entries), chance)
    ranks = None
    if ranking is not None:
        ranks = dict.fromkeys(order, len(ranking)) | {entry: rank for rank, entry in enumerate(ranking)}
        order.sort(key=ranks.__getitem__)
    members = defaultdict(list)
    points_of = history.points
    for entry in order:
        members[points_of[entry]].append(entry)
    groups = {points: members[points] for points in sorted(members, reverse=True)}
    fewest = {points: _fewest_byes(group, history) for points, group in groups.items()} if len(order) % 2 else {}
    return Field(groups, history, chance, ranks, fewest)


def _fewest_byes(members: list[str], history: History) -> int:
    byes = history.byes.__getitem__
    return min(map(byes, members)) if all(map(byes, members)) else 0


def _solve(field: Field) -> Filling:
    """Plan with every group anonymous, and name the members of a group only when its places cannot be filled."""
    named: set[int] = set()
    plan = field.neighbour_plan()
    while True:
        filling = Filling(field, plan, named)
        for _ in range(_RETRIES if field.ranks is None else 0):
            # An unlucky choice of who pairs down is far cheaper to redraw than to solve.
            if not filling.stuck or any(len(field.groups[points]) <= 2 for points in filling.stuck):
                break
            for points in sorted(filling.stuck):
                field.groups[points][:] = shuffled(field.groups[points], field.chance)
            filling = Filling(field, plan, named)
        if not filling.stuck:
            return filling
        named |= filling.stuck | {points for points, group in field.groups.items() if len(group) <= _SMALL_GROUP}
        plan = plan_round(field, named)
