"""Results and reports of teams that play seat against seat: A meets A, and the most duels won take the match."""

from collections.abc import Mapping
from contextlib import suppress

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from engine.results import Outcome
from tournaments.actions.reports import (
    ReportStatus,
    accept_in_turns,
    refuse_unless_reportable,
    status_of,
    status_once_recorded,
    table_changed,
)
from tournaments.actions.results import (
    is_being_played,
    may_draw,
    refuse_to_reroute_bracket,
    refuse_unless_may_correct,
    remove_result,
    store_result,
    store_seat,
)
from tournaments.actions.stages import default_scoring
from tournaments.audit import Change, logged_score, record, update_fields
from tournaments.locking import event_locked, event_locked_for
from tournaments.models import Entry, Event, Match, Round
from tournaments.models.match import MatchQuerySet
from tournaments.queries.teams import (
    agrees_with_seats,
    follows_its_seats,
    own_duel,
    reported_duels,
    seat_duels,
    seat_results_version,
    team_score,
)
from tournaments.scores import Score, ScoreKind, check_score
from tournaments.signals import result_proposed, seat_result_proposed, seat_results_changed
from web.errors import ActionRefusedError

RESIZED = Change("event.team_size_changed", _("%(actor)s changed the size of the teams."), for_everyone=True)
SEAT_REPORTED = Change("result.seat_reported", _("%(subject)s: %(actor)s reported “%(after)s” for this seat."))


def set_team_size(actor: User, event: Event, size: int) -> None:
    """Set the team size, and reset the scoring. Above 1, a one-player format is played seat against seat."""
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        if size == event.team_size:
            return
        if event.format.team_size > 1 or any(stage.format.pod_size > 2 for stage in event.stages.all()):
            raise ActionRefusedError(gettext("This format sets the size of its teams."), "team_size")
        if event.entries.exclude(status=Entry.Status.WITHDRAWN).exists():
            raise ActionRefusedError(
                gettext("The size of teams cannot change once somebody is registered."), "has_entries"
            )
        changes = update_fields(event, {"team_size": size})
        for stage in event.stages.all():
            stage.scoring_settings = default_scoring(stage).to_json()
            stage.save(update_fields=["scoring_settings"])
        record(event, actor, RESIZED, event, before=changes["before"], after=changes["after"])


def enter_seat_results(
    actor: User, match: Match, scores: Mapping[int, Score | None], *, seen_version: int | None = None, reason: str = ""
) -> None:
    """Enter duels' results by position; None clears one. The match gets its result once the seats decide it."""
    event = match.round.event
    with event_locked_for(actor, Permission.ENTER_RESULTS, event, match):
        refuse_unless_may_correct(actor, match, reason)
        if seen_version not in (None, seat_results_version(match)):
            raise _seats_changed(match)
        store_seat_results(actor, match, scores, reason)
        if (result := match.result) and result.is_in_doubt:
            _store_team_score(actor, match, team_score(seat_duels(match)), reason)


def _seats_changed(match: Match) -> ActionRefusedError:
    known = [f"{duel.letter}, {duel.score.describe(duel.players)}" for duel in seat_duels(match) if duel.score]
    known += [result.score.describe(match.entries)] if (result := match.result) else []
    words = {"results": "; ".join(known) or gettext("no result")}
    return ActionRefusedError(
        gettext("Not saved: this table changed meanwhile. It now has: %(results)s.") % words, "stale"
    )


def store_seat_results(actor: User | None, match: Match, scores: Mapping[int, Score | None], reason: str = "") -> None:
    """Store duels' results, and make the match's result agree. The caller holds the lock and has checked who may."""
    duels = {duel.position: duel for duel in seat_duels(match)}
    if not duels or not scores.keys() <= duels.keys():
        raise ActionRefusedError(gettext("This match has no such seat."), "no_seat")
    before = team_score(list(duels.values()))
    changed = {position: score for position, score in scores.items() if score != duels[position].score}
    for position, score in changed.items():
        if score:
            check_score(score, seats=2, wins_needed=match.round.stage.wins_needed, may_draw=True)
            seat_result_proposed.send(Match, match=match, position=position, score=score)
        store_seat(actor, match, duels[position], score, reason)
    now, result = seat_duels(match), match.results.filter(is_current=True).first()
    if result is None or result.score == before:
        is_outdated = team_score(now) != (result and result.score)
    else:
        # A result given in one go stays while the seats fit it, and a disqualification whatever they say.
        is_outdated = bool(changed) and result.kind != ScoreKind.PENALTY and not agrees_with_seats(result.score, now)
    if is_outdated:
        _store_team_score(actor, match, team_score(now), reason)
    seat_results_changed.send(Match, match=match)


def _store_team_score(actor: User | None, match: Match, score: Score | None, reason: str) -> None:
    is_current = is_being_played(match)
    if score is None:
        if not is_current:
            why = gettext("This round is over, so the seats must decide the match. Enter those that are missing.")
            raise ActionRefusedError(why, "not_current")
        remove_result(actor, match, reason)
        return
    if Outcome.DRAW in score.outcomes and not may_draw(match):
        raise ActionRefusedError(gettext("An elimination match needs a winner."), "draw_in_elimination")
    if not is_current:
        refuse_to_reroute_bracket(match, score)
    result_proposed.send(Match, match=match, score=score)
    store_result(actor, match, score, reason)


def report_seat_result(actor: User, match: Match, score: Score, *, seen_version: int | None = None) -> ReportStatus:
    """Report one's own duel, or confirm it with the same score. `score` is in the order of the match's teams."""
    event = match.round.event
    with event_locked(event, match):
        player = event.players.filter(user=actor, entry__seats__match=match).first()
        if player is None or match.round.status != Round.Status.PUBLISHED:
            raise PermissionDenied
        duel = own_duel(match, player)
        if duel is None:
            raise ActionRefusedError(gettext("This match has no such seat."), "no_seat")
        if duel.score:
            return status_once_recorded(duel.score, score, duel.players)
        if seen_version not in (None, duel.version):
            raise table_changed()
        if not follows_its_seats(match):
            raise ActionRefusedError(gettext("Only the staff can enter this result."), "staff_only")
        refuse_unless_reportable(match, score)
        check_score(score, seats=2, wins_needed=match.round.stage.wins_needed, may_draw=True)
        seat_result_proposed.send(Match, match=match, position=duel.position, score=score)
        match.seat_reports.update_or_create(player=player, defaults={"entered_by": actor, **score.as_fields()})
        after = logged_score(score, duel.players)
        record(event, actor, SEAT_REPORTED, match, detail=duel.letter, after=after, entries=match.entries)
        status = status_of(match, match.seat_reports.filter(player__position=duel.position))
        if status == ReportStatus.CONFIRMED:
            store_seat_results(actor, match, {duel.position: score})
        return status


def accept_seat_reports(actor: User, round_: Round) -> int:
    """Take every undisputed report as its duel's result, for opponents who have no phone. Returns how many."""

    def accept(matches: MatchQuerySet) -> int:
        accepted = 0
        for reported in reported_duels(round_, matches):
            if reported.in_conflict or reported.reports[0].score.is_unlikely(round_.stage.wins_needed):
                continue
            match = Match.objects.get(pk=reported.match.pk)
            # One that a penalty has overtaken stays on the staff's list, and must not hold up the others.
            with suppress(ActionRefusedError), transaction.atomic():
                store_seat_results(actor, match, {reported.duel.position: reported.reports[0].score})
                accepted += 1
        return accepted

    return accept_in_turns(actor, round_, round_.matches.filter(seat_reports__isnull=False), accept)
