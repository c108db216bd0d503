"""What was played, among the lists that a viewer may see."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count, Max, QuerySet, Sum

from decklists.models import Decklist
from engine.folding import fold
from engine.games import Game

SHOWN = 12
_KEPT_SECONDS = 3600


class Share(NamedTuple):
    name: str
    lists: int
    percent: int


@dataclass(frozen=True)
class Played:
    total: int
    archetypes: list[Share]
    cards: list[Share]


def what_was_played(game: Game, lists: QuerySet[Decklist]) -> Played | None:
    """None when the publisher forbids play rates, or when there is nothing to compare."""
    if not game.allows_play_rates:
        return None
    # Versions never change, so the same rows always give the same chart.
    mark = lists.aggregate(total=Count("pk"), keys=Sum("pk"), latest=Max("submitted_at"))
    if mark["total"] < 2:
        return None
    key = f"played:{mark['total']}:{mark['keys']}:{mark['latest'].timestamp()}"
    return cache.get_or_set(key, lambda: _count(lists, mark["total"]), _KEPT_SECONDS)


def _count(lists: QuerySet[Decklist], total: int) -> Played:
    spellings: dict[str, str] = {}
    archetypes: Counter[str] = Counter()
    cards: Counter[str] = Counter()
    for archetype, deck in lists.values_list("archetype", "cards").iterator(200):
        if archetype:
            archetypes[spellings.setdefault(fold(archetype), archetype)] += 1
        # Cards without a cost, such as lands and runes, would fill the chart and say nothing.
        cards.update({line["name"] for line in deck["lines"] if _has_cost(line["card"] or {})})
    return Played(total, _shares(archetypes, total), _shares(cards, total))


def _has_cost(card: dict[str, object]) -> bool:
    return bool(card.get("cost") or card.get("cost_text"))


def _shares(counts: Counter[str], total: int) -> list[Share]:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:SHOWN]
    return [Share(name, count, round(100 * count / total)) for name, count in ranked]
