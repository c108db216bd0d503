"""Results as players give them: one reports, another confirms, and a conflict goes to staff."""

from enum import StrEnum

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from tournaments.actions.drops import drop_entry
from tournaments.actions.results import is_being_played, propose, store_result, without_no_shows
from tournaments.audit import Change, record
from tournaments.locking import acting, changing
from tournaments.models import Entry, Event, Match, Round
from tournaments.scores import Score, ScoreKind

REPORTED = Change("result.reported", _("Result reported"))


class ReportStatus(StrEnum):
    WAITING = "waiting"
    CONFIRMED = "confirmed"
    CONFLICT = "conflict"


def report_result(actor: User, match: Match, score: Score, *, drop: bool = False) -> ReportStatus:
    """To confirm is to report the same score."""
    event = match.round.event
    with changing(event, match):
        entry = Entry.objects.filter(seats__match=match, players__user=actor).first()
        if entry is None or match.round.status != Round.Status.PUBLISHED:
            raise PermissionDenied
        status = _file_report(actor, event, entry, match, without_no_shows(match, score))
        if drop and entry.is_active:
            drop_entry(actor, entry)
        return status


def accept_reports(actor: User, round_: Round) -> int:
    """Take every undisputed report as the result, for opponents who have no phone. Returns how many."""
    with acting(actor, Permission.ENTER_RESULTS, round_.event, round_):
        reported = round_.matches.filter(reports__isnull=False).distinct().with_details()
        undisputed = [match for match in reported if not match.in_conflict and is_being_played(match)]
        for match in undisputed:
            score = without_no_shows(match, match.reports.all()[0].score)
            propose(match, score)
            store_result(actor, match, score)
        return len(undisputed)


def _file_report(actor: User, event: Event, entry: Entry, match: Match, score: Score) -> ReportStatus:
    if event.reporting == Event.Reporting.STAFF:
        raise RefusedError(gettext("In this event, give your result to the staff."), "staff_only")
    if result := match.result:
        if result.score == score:
            return ReportStatus.CONFIRMED
        words = {"result": result.score.describe(match.entries)}
        raise RefusedError(gettext("“%(result)s” is already recorded. Ask the staff to change it.") % words, "recorded")
    playable = score.kind in (ScoreKind.PLAYED, ScoreKind.INTENTIONAL_DRAW)
    by_games = Score.of(score.wins, score.draws, score.kind).without(score.out_of_draw)
    if not playable or score != by_games or not is_being_played(match):
        raise RefusedError(gettext("Only the staff can enter this result."), "staff_only")
    propose(match, score)
    entries = match.entries
    earlier = match.reports.filter(entry=entry).first()
    match.reports.update_or_create(entry=entry, defaults={"entered_by": actor, **score.as_fields()})
    before = earlier.score.describe(entries) if earlier else None
    record(event, actor, REPORTED, match, before=before, after=score.describe(entries), entries=entries)
    if match.in_conflict:
        return ReportStatus.CONFLICT
    if event.reporting == Event.Reporting.CONFIRMED and match.reports.count() < 2:
        return ReportStatus.WAITING
    store_result(actor, match, score)
    return ReportStatus.CONFIRMED
