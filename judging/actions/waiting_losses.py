"""A loss falls on its player's next match. Callers hold the lock."""

from django.db.models import Count

from accounts.models import User
from engine.penalties.effects import settle
from judging.actions.effects import apply_to_duel, apply_to_match
from judging.models import Penalty, Ruling
from judging.models.penalty import MATCH_SANCTIONS
from judging.queries.effects import effects_of
from tournaments.models import Match, Round
from tournaments.queries.teams import seat_duels


def impose_waiting_losses(actor: User | None, round_: Round, new_matches: list[Match] | None) -> None:
    """When a round is published or, given its `new_matches`, repaired."""
    losses = Ruling.objects.standing().filter(sanction__in=MATCH_SANCTIONS)
    unserved = Penalty.objects.filter(
        event=round_.event_id, pk__in=losses.values("penalty"), player__isnull=False, falls_in__gte=round_.number
    )
    if not unserved.exists():
        return
    theirs = round_.seats.filter(entry__in=unserved.values("player__entry")).values("match")
    contested = round_.matches.filter(pk__in=theirs).annotate(seated=Count("seats")).filter(seated__gt=1)
    matches = list(contested)
    fresh = [match for match in matches if match.result is None and (new_matches is None or match in new_matches)]
    due = unserved.filter(falls_in=round_.number)

    # Whoever had the bye, or sat the round out, may now have a match after all.
    newly_seated = unserved.filter(player__entry__seats__match__in=fresh)
    newly_seated.exclude(player__in=due.values("player")).update(falls_in=round_.number)
    # A bye, or a round sat out, does not serve a penalty.
    playing = round_.seats.filter(match__in=matches).values("entry")
    due.exclude(player__entry__in=playing).update(falls_in=round_.number + 1)
    for match in matches:
        _forfeit(actor, match)


def _forfeit(actor: User | None, match: Match) -> None:
    """A game loss needs nothing stored until it decides the match."""
    untouched = settle([], match.seats.count(), match.round.stage.wins_needed)
    if match.result is None and effects_of(match).outcomes:
        apply_to_match(actor, match, untouched)
    for duel in seat_duels(match):
        if duel.score is None and effects_of(match, duel.position).outcomes:
            apply_to_duel(actor, match, duel.position, untouched)
