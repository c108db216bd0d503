"""For staff: who has no list or a bad one, and whose list a name or a file is."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import Any

from django.db import models
from django.db.models import Count, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from decklists.batch import Sent
from decklists.queries.lists import lists_in
from engine.folding import fold
from tournaments.models import Event, Player, Stage
from tournaments.queries.stages import entrants_of

_CELLS_READ = 12

Words = tuple[str, ...]


class Readiness(models.TextChoices):
    MISSING = "missing", _("No list")
    ILLEGAL = "illegal", pgettext_lazy("decklist", "Not legal")
    UNVERIFIED = "unverified", pgettext_lazy("decklist", "Unverified")
    LEGAL = "legal", pgettext_lazy("decklist", "Legal")
    UNCHECKED = "unchecked", pgettext_lazy("decklist", "Received")


READY = (Readiness.LEGAL, Readiness.UNCHECKED)


def with_lists(stage: Stage, *, dropped: bool = False) -> QuerySet[Any]:
    """Return the players who need a list for this stage, each with `readiness`, `list_id` and `list_name`."""
    entries = entrants_of(stage) if stage.is_open else stage.event.entries.active()
    own = lists_in(stage).filter(player=OuterRef("pk")).order_by()
    return (
        Player.objects.filter(entry__in=stage.event.entries.taking_part() if dropped else entries)
        .annotate(
            readiness=Coalesce(Subquery(own.values("status")[:1]), Value(Readiness.MISSING.value)),
            list_id=Subquery(own.values("pk")[:1]),
            list_name=Subquery(own.values("name")[:1]),
        )
        .order_by("entry", "position")
    )


def count_readiness(stage: Stage) -> dict[Readiness, int]:
    counts = dict(with_lists(stage).order_by().values_list("readiness").annotate(Count("pk")))
    verdicts = [Readiness.ILLEGAL, Readiness.UNVERIFIED, Readiness.LEGAL]
    possible = [Readiness.MISSING, *(verdicts if stage.event.game.has_cards else [Readiness.UNCHECKED])]
    return {readiness: counts.get(readiness.value, 0) for readiness in possible}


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
        """Find the players that these words name.

        Several for namesakes. An email wins over a name, which may be split over two cells.
        """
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
