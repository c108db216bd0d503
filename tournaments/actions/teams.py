"""Teams that play seat against seat: A meets A, and the team that wins the most seats wins the match (MTR 8.2)."""

from collections.abc import Mapping

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission, require
from engine.results import Outcome
from tournaments import live
from tournaments.actions.results import (
    is_being_played,
    may_draw,
    refuse_to_reroute_bracket,
    remove_result,
    store_result,
)
from tournaments.actions.scoring import default_scoring
from tournaments.audit import Change, record, update_fields
from tournaments.locking import acting
from tournaments.models import Entry, Event, Match
from tournaments.queries.teams import SeatDuel, seat_duels, seat_results_version, team_score
from tournaments.scores import Score, check_score
from tournaments.signals import result_proposed, seat_result_proposed, seat_results_changed

RESIZED = Change("event.team_size_changed", _("Team size changed"), for_everyone=True)
SEAT_ENTERED = Change("result.seat_entered", _("Seat result entered"))


def set_team_size(actor: User, event: Event, size: int) -> None:
    """Above 1, a one-player format is played seat against seat. The scoring goes back to the game's default."""
    with acting(actor, Permission.MANAGE_EVENT, event):
        if size == event.team_size:
            return
        if event.format.team_size > 1 or any(stage.format.pod_size > 2 for stage in event.stages.all()):
            raise RefusedError(gettext("This format sets the size of its teams."), "team_size")
        if event.entries.exclude(status=Entry.Status.WITHDRAWN).exists():
            raise RefusedError(gettext("The size of teams cannot change once somebody is registered."), "has_entries")
        changes = update_fields(event, {"team_size": size})
        for stage in event.stages.all():
            stage.scoring_settings = default_scoring(stage).to_json()
            stage.save(update_fields=["scoring_settings"])
        record(event, actor, RESIZED, event, before=changes["before"], after=changes["after"])


def enter_seat_results(
    actor: User, match: Match, scores: Mapping[int, Score | None], *, seen_version: int | None = None, reason: str = ""
) -> None:
    """`scores` are by position; None clears one. The match gets its result as soon as the seats decide it."""
    event = match.round.event
    with acting(actor, Permission.ENTER_RESULTS, event, match):
        current = is_being_played(match)
        if not current:
            require(actor, Permission.CORRECT_RESULTS, event)
            if not reason.strip():
                raise RefusedError(gettext("Give a reason to correct an earlier round."), "reason_needed")
        if seen_version not in (None, seat_results_version(match)):
            raise RefusedError(gettext("Somebody changed this meanwhile. Look at it again."), "stale")
        store_seat_results(actor, match, scores, reason, current=current)


def store_seat_results(
    actor: User | None, match: Match, scores: Mapping[int, Score | None], reason: str = "", *, current: bool = True
) -> None:
    """The caller holds the lock and has checked who may."""
    duels = {duel.position: duel for duel in seat_duels(match)}
    if not duels or not scores.keys() <= duels.keys():
        raise RefusedError(gettext("This match has no such seat."), "no_seat")
    before = team_score(list(duels.values()))
    for position, score in scores.items():
        if score != duels[position].score:
            _store_seat(actor, match, duels[position], score, reason)
    after = team_score(seat_duels(match))
    if after != before:
        _store_team_score(actor, match, after, reason, current=current)
    seat_results_changed.send(Match, match=match)


def _store_seat(actor: User | None, match: Match, duel: SeatDuel, score: Score | None, reason: str) -> None:
    if score:
        check_score(score, seats=2, wins_needed=match.round.stage.wins_needed, may_draw=True)
        seat_result_proposed.send(Match, match=match, position=duel.position, score=score)
    match.seat_results.filter(position=duel.position).update(is_current=False)
    match.seat_reports.filter(player__position=duel.position).delete()
    if score:
        match.seat_results.create(position=duel.position, entered_by=actor, **score.as_fields())
    before, after = (each.describe(duel.players) if each else None for each in (duel.score, score))
    subject = f"{match} · {duel.letter}"
    entries = match.entries
    record(match.round.event, actor, SEAT_ENTERED, subject, before=before, after=after, reason=reason, entries=entries)


def _store_team_score(actor: User | None, match: Match, score: Score | None, reason: str, *, current: bool) -> None:
    if score is None:
        if not current:
            raise RefusedError(gettext("Only a table of the current round can be put back in play."), "not_current")
        remove_result(actor, match, reason)
        return
    if Outcome.DRAW in score.outcomes and not may_draw(match):
        raise RefusedError(gettext("An elimination match needs a winner."), "draw_in_elimination")
    if not current:
        refuse_to_reroute_bracket(match, score)
        live.refresh(match.round.event, everyone=True)
    result_proposed.send(Match, match=match, score=score)
    store_result(actor, match, score, reason)
