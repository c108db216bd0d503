import json
from collections import defaultdict
from functools import lru_cache

from django.db.models import TextField
from django.db.models.functions import Cast

from engine.results import Outcome, Played
from tournaments.models import Result, Seat
from tournaments.models.round import RoundQuerySet


def history_of(rounds: RoundQuerySet) -> list[Played]:
    """The matches of the published ones among `rounds`, as the engine takes them."""
    number_of = dict(rounds.published().values_list("id", "number"))
    seated: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for round_id, match, entry in Seat.objects.filter(round__in=number_of).values_list(
        "round", "match", "entry__number"
    ):
        seated[number_of[round_id], match].append(str(entry))
    current = Result.objects.filter(match__round__in=number_of, is_current=True).order_by()
    stored = current.values_list("match", Cast("outcomes", TextField()), Cast("wins", TextField()), "draws")
    scores = {match: _score(outcomes, wins, draws) for match, outcomes, wins, draws in stored}
    return [
        Played(number, tuple(entries), *scores.get(match, ((), (), 0)))
        for (number, match), entries in sorted(seated.items())
    ]


@lru_cache(maxsize=1024)
def _score(outcomes: str, wins: str, draws: int) -> tuple[tuple[Outcome, ...], tuple[int, ...], int]:
    """Thousands of matches share a few scores, so each is parsed once."""
    return tuple(map(Outcome, json.loads(outcomes))), tuple(json.loads(wins)), draws
