"""Which round a new list counts from, in an event whose lists may change each round."""

from decklists.queries.lists import from_stage, list_of
from decklists.signals import match_start_asked
from scheduling.queries import was_due
from tournaments.models import Match, Player, Round, Stage
from tournaments.queries.stages import current_round


def open_round(player: Player, stage: Stage) -> int:
    """Return the first round whose list the player may still change.

    That is the round being played only if it lasts days, hides its lists, and the player's match has not begun.
    """
    event = stage.event
    if not event.lists_each_round:
        return _round_in_force(player, stage)
    # A round that was taken back has been seen, and may be restored.
    last = event.rounds.filter(status__in=[Round.Status.PUBLISHED, Round.Status.TAKEN_BACK]).last()
    if last is None:
        return 1
    is_hidden = last.stage.list_visibility == Stage.ListVisibility.PRIVATE
    if last == current_round(event) and last.stage.lasts_days and is_hidden:
        match = last.matches.filter(seats__entry=player.entry_id).first()
        if match and not _has_begun(match):
            return last.number
    return last.number + 1


def round_for_staff(player: Player, stage: Stage) -> int:
    """Return the round of a list that staff enter: the one being played, until the player's match has a result."""
    if not stage.event.lists_each_round:
        return _round_in_force(player, stage)
    round_ = current_round(stage.event)
    if round_ is None:
        return 1
    is_playing = round_.matches.outstanding().filter(seats__entry=player.entry_id).exists()
    return round_.number if is_playing or stage.event.is_over else round_.number + 1


def _round_in_force(player: Player, stage: Stage) -> int:
    """Return the round that the player's list counts from: 1, unless lists could change earlier in the event."""
    decklist = list_of(player, stage)
    return decklist.from_round if decklist and decklist.from_stage == from_stage(stage) else 1


def _has_begun(match: Match) -> bool:
    traces = (match.results, match.reports, match.seat_results, match.seat_reports)
    if any(rows.exists() for rows in traces) or was_due(match):
        return True
    return any(answer for _receiver, answer in match_start_asked.send(Match, match=match))
