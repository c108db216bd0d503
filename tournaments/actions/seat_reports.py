"""Between teams that play seat against seat, each player reports their own duel, and the one opposite confirms."""

from contextlib import suppress

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from tournaments.actions.reports import (
    ReportStatus,
    accept_in_turns,
    refuse_unless_reportable,
    status_of,
    status_once_recorded,
)
from tournaments.actions.teams import store_seat_results
from tournaments.audit import Change, record
from tournaments.locking import changing
from tournaments.models import Match, Round
from tournaments.models.match import MatchQuerySet
from tournaments.queries.seat_reports import follows_its_seats, own_duel, reported_duels
from tournaments.scores import Score, check_score
from tournaments.signals import seat_result_proposed

SEAT_REPORTED = Change("result.seat_reported", _("Seat result reported"))


def report_seat_result(actor: User, match: Match, score: Score) -> ReportStatus:
    """`score` is in the order of the teams in the match. To confirm is to report the same score."""
    event = match.round.event
    with changing(event, match):
        player = event.players.filter(user=actor, entry__seats__match=match).first()
        if player is None or match.round.status != Round.Status.PUBLISHED:
            raise PermissionDenied
        duel = own_duel(match, player)
        if duel is None:
            raise RefusedError(gettext("This match has no such seat."), "no_seat")
        if duel.score:
            return status_once_recorded(duel.score, score, duel.players)
        if not follows_its_seats(match):
            raise RefusedError(gettext("Only the staff can enter this result."), "staff_only")
        refuse_unless_reportable(match, score)
        check_score(score, seats=2, wins_needed=match.round.stage.wins_needed, may_draw=True)
        seat_result_proposed.send(Match, match=match, position=duel.position, score=score)
        match.seat_reports.update_or_create(player=player, defaults={"entered_by": actor, **score.as_fields()})
        subject, words = f"{match} · {duel.letter}", score.describe(duel.players)
        record(event, actor, SEAT_REPORTED, subject, after=words, entries=match.entries)
        status = status_of(event, match.seat_reports.filter(player__position=duel.position))
        if status == ReportStatus.CONFIRMED:
            store_seat_results(actor, match, {duel.position: score})
        return status


def accept_seat_reports(actor: User, round_: Round) -> int:
    """Take every undisputed report as its duel's result, for opponents who have no phone. Returns how many."""

    def accept(matches: MatchQuerySet) -> int:
        accepted = 0
        for reported in reported_duels(round_, matches):
            if reported.in_conflict:
                continue
            match = Match.objects.get(pk=reported.match.pk)
            # One that a penalty has overtaken stays on the staff's list, and must not hold up the others.
            with suppress(RefusedError), transaction.atomic():
                store_seat_results(actor, match, {reported.duel.position: reported.reports[0].score})
                accepted += 1
        return accepted

    return accept_in_turns(actor, round_, round_.matches.filter(seat_reports__isnull=False), accept)
