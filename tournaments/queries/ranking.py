"""Standings over some rounds, remembered until one of their results changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Count, Max

from engine.results import Played
from engine.standings import Scoring, Standing, compute_standings
from tournaments.models import Result, Round
from tournaments.queries.history import history_of


@dataclass(frozen=True, eq=False)
class Ranking:
    """Shared between requests: read it only."""

    standings: Sequence[Standing]
    played: Sequence[Played]


def rank_rounds(rounds: Sequence[Round], entries: Iterable[str], scoring: Scoring) -> Ranking:
    """`rounds` are published, in order. Whoever is not among `entries` still counts as an opponent."""
    current = Result.objects.filter(match__round__in=rounds, is_current=True)
    stamp = tuple(current.aggregate(Count("id"), Max("id"), Max("entered_at")).values())
    return _rank(tuple((round_.pk, round_.seed) for round_ in rounds), stamp, tuple(entries), scoring)


@lru_cache(maxsize=16)
def _rank(rounds: tuple[tuple[int, int], ...], _stamp: object, entries: tuple[str, ...], scoring: Scoring) -> Ranking:
    played = history_of(Round.objects.filter(pk__in=[pk for pk, _seed in rounds]))
    # The first round's seed settles complete ties, the same way every time.
    return Ranking(compute_standings(entries, played, scoring, seed=rounds[0][1] if rounds else 0), played)
