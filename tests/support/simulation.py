"""Random events for the engine's tests, and slow but plainly right pairers to compare with."""

from functools import cache
from itertools import combinations

import rustworkx

from engine.pairing.history import History
from engine.results import Outcome, Played, outcomes_of


def names(count):
    return [f"P{number:04}" for number in range(1, count + 1)]


def duel(number, first, second, wins=(2, 0), draws=0):
    return Played(number, (first, second), outcomes_of(wins), wins, draws)


def bye(number, entry):
    return Played(number, (entry,), (Outcome.BYE,))


def play(number, tables, chance, draws=0.1):
    played = []
    for table in tables:
        if len(table) == 1:
            played.append(bye(number, table[0]))
            continue
        winner = None if chance.random() < draws else chance.choice(table)
        wins = tuple(2 if entry == winner else chance.randint(0, 1) if winner else 1 for entry in table)
        played.append(Played(number, tuple(table), outcomes_of(wins), wins))
    return played


def cost(tables, history: History):
    """Rematches, the bye's earlier byes and points, squared gaps."""
    duels = [table for table in tables if len(table) == 2]
    resting = [table[0] for table in tables if len(table) == 1]
    return (
        sum(second in history.opponents[first] for first, second in duels),
        sum(history.byes[entry] for entry in resting),
        sum(history.points[entry] for entry in resting),
        sum((history.points[first] - history.points[second]) ** 2 for first, second in duels),
    )


def exhaustive_cost(entries, history):
    @cache
    def best(left):
        if not left:
            return (0, 0, 0, 0)
        options = [(entry,) for entry in left] if len(left) % 2 else [(left[0], other) for other in left[1:]]
        return min(
            tuple(map(sum, zip(cost([table], history), best(tuple(e for e in left if e not in table)), strict=True)))
            for table in options
        )

    return best(tuple(entries))


def dense_cost(entries, history):
    nodes = [*entries, None] if len(entries) % 2 else list(entries)
    graph = rustworkx.PyGraph()
    graph.add_nodes_from(nodes)

    def table(edge):
        return tuple(nodes[node] for node in edge if nodes[node] is not None)

    for edge in combinations(range(len(nodes)), 2):
        tiers = cost([table(edge)], history)
        graph.add_edge(*edge, 10**30 - sum(value * 10 ** (21 - 7 * tier) for tier, value in enumerate(tiers)))
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return cost([table(edge) for edge in matching], history)
