"""What players do from their phones, as other pages show it."""

from django import template

from tournaments.queries.claims import claim_of, pending_claims
from tournaments.queries.seat_reports import reported_duels
from tournaments.queries.teams import SeatDuel
from tournaments.scores import Score

register = template.Library()
register.filter(claim_of)
register.filter(pending_claims)
register.filter(reported_duels)


@register.filter
def between(score: Score, duel: SeatDuel) -> str:
    return score.describe(duel.players)
