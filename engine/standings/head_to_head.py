"""The head-to-head tiebreaker: a small league among the entries that everything before it left tied."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import permutations

from engine.results import Outcome, Played

Meeting = tuple[str, int]
"""An opponent, and 1, 0 or -1 for a better, an equal or a worse outcome than theirs."""

_WORTH = {Outcome.LOSS: 0, Outcome.DRAW: 1, Outcome.WIN: 2, Outcome.BYE: 2}


def meetings_of(played: Iterable[Played]) -> defaultdict[str, list[Meeting]]:
    meetings: defaultdict[str, list[Meeting]] = defaultdict(list)
    for match in played:
        for (entry, own), (other, theirs) in permutations(zip(match.entries, match.outcomes, strict=False), 2):
            meetings[entry].append((other, (_WORTH[own] > _WORTH[theirs]) - (_WORTH[own] < _WORTH[theirs])))
    return meetings


def tied_meetings(ties: Mapping[str, Hashable], meetings: Mapping[str, Sequence[Meeting]]) -> dict[str, list[Meeting]]:
    """Return each entry's meetings with those that have the same value in `ties`."""
    return {entry: [each for each in meetings.get(entry, ()) if ties[each[0]] == tie] for entry, tie in ties.items()}


def head_to_head(ties: Mapping[str, Hashable], meetings: Mapping[str, Sequence[Meeting]]) -> dict[str, tuple[int, ...]]:
    """Return a key for each entry that orders it within its tie, the highest first.

    The key starts with wins less losses against the tied entries. Those still level are compared again among
    themselves alone. A cycle gives everyone zero, so the next tiebreaker decides it.
    """
    keys: dict[str, tuple[int, ...]] = dict.fromkeys(ties, ())
    while True:
        within = tied_meetings({entry: (tie, keys[entry]) for entry, tie in ties.items()}, meetings)
        balances = {entry: sum(result for _, result in own) for entry, own in within.items()}
        keys = {entry: (*key, balances[entry]) for entry, key in keys.items()}
        if not any(balances.values()):
            return keys
