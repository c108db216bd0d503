"""What the penalties that stand do to a match."""

from datetime import timedelta

from django.utils import timezone

from engine.penalties.effects import Effects, Imposed, settle
from engine.penalties.scale import Sanction
from judging.models import Ruling
from judging.models.penalty import MATCH_SANCTIONS, RulingQuerySet
from tournaments.models import Match

RECENT = timedelta(minutes=10)


def losses_on(match: Match) -> RulingQuerySet:
    return Ruling.objects.standing().filter(
        sanction__in=MATCH_SANCTIONS, penalty__falls_in=match.round.number, penalty__player__entry__seats__match=match
    )


def effects_of(match: Match, position: int | None = None) -> Effects:
    """Between teams that play seat against seat, a loss falls on the duel of its player's `position`.

    Only a disqualification then falls on the match itself.
    """
    seats = [seat.entry_id for seat in match.seats.all()]
    rulings = list(losses_on(match)) if len(seats) > 1 else []
    if rulings and match.round.stage.team_seats:
        rulings = [ruling for ruling in rulings if _duel_of(ruling) == position]
    if not rulings:
        return Effects((0,) * len(seats), (0,) * len(seats))
    policy = match.round.event.game.penalties
    imposed = [_imposed(ruling, match, seats) for ruling in rulings]
    return settle(imposed, len(seats), match.round.stage.wins_needed, policy.offsetting_losses_draw)


def _duel_of(ruling: Ruling) -> int | None:
    player = ruling.penalty.player
    return player.position if player and ruling.sanction != Sanction.DISQUALIFICATION else None


def _imposed(ruling: Ruling, match: Match, seats: list[int]) -> Imposed:
    penalty = ruling.penalty
    seat, sanction = seats.index(penalty.entries[0].pk), Sanction(ruling.sanction)
    if penalty.match_id == match.pk:
        return Imposed(seat, sanction, penalty.moment, tuple(ruling.played), ruling.in_game)
    # Losses brought from earlier all fall as the match starts, so they are simultaneous.
    return Imposed(seat, sanction, moment=0)


def recent_loss(match: Match) -> Ruling | None:
    """A loss just given at this table, with which another may be simultaneous."""
    return losses_on(match).filter(penalty__match=match, penalty__issued_at__gte=timezone.now() - RECENT).last()
