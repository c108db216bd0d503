"""Whose list it is, from an email, a name in any order, or the name of a file."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from decklists.batch import Sent
from engine.folding import fold
from tournaments.models import Event, Player

_CELLS_READ = 12

Words = tuple[str, ...]


class Owners:
    def __init__(self, event: Event) -> None:
        self._by_email: dict[str, set[Player]] = defaultdict(set)
        self._by_name: dict[Words, set[Player]] = defaultdict(set)
        for player in event.players.filter(entry__in=event.entries.expected()).select_related("entry", "user"):
            for email in filter(None, (player.email, player.user and player.user.email)):
                self._by_email[str(email).lower()].add(player)
            for name in (player.name, player.entry.label) if event.team_size == 1 else (player.name,):
                self._by_name[_words(name)].add(player)
        self._by_name.pop((), None)

    def of(self, sent: Sent) -> set[Player]:
        """Several for namesakes. An email wins over a name, which may be split over two cells."""
        clues = sent.clues[:_CELLS_READ]
        by_email = _union(self._by_email.get(clue.lower(), ()) for clue in clues)
        by_name = self._within(clues[0]) if sent.is_file else self._named([*map(" ".join, combinations(clues, 2))])
        by_name = by_name or self._named(clues)
        # Members of a family may share an address.
        return (by_email & by_name) or by_email or by_name

    def _named(self, names: Iterable[str]) -> set[Player]:
        return _union(self._by_name.get(_words(name), ()) for name in names)

    def _within(self, title: str) -> set[Player]:
        """The longest name among other words, as in “Zoé Martin - Jinx”."""
        words = _in_order(title)[:_CELLS_READ]
        for length in range(len(words), 0, -1):
            runs = (" ".join(words[start : start + length]) for start in range(len(words) - length + 1))
            if found := self._named(runs):
                return found
        return set()


def _in_order(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(name))


def _words(name: str) -> Words:
    return tuple(sorted(_in_order(name)))


def _union(groups: Iterable[Iterable[Player]]) -> set[Player]:
    return {player for group in groups for player in group}
