"""Results as players give them: one reports, another confirms, and a conflict goes to staff."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission, require
from tournaments.actions.drops import drop_entry
from tournaments.actions.results import is_being_played, propose, store_result, without_no_shows
from tournaments.audit import Change, logged_score, record
from tournaments.locking import event_locked
from tournaments.models import Entry, Event, Match, Report, Round
from tournaments.models.match import MatchQuerySet, StoredScore
from tournaments.scores import Score, ScoreKind
from web.database import prepared
from web.errors import ActionRefusedError

REPORTED = Change("result.reported", _("%(subject)s: %(actor)s reported “%(after)s”."), is_score=True)
TABLES_A_TURN = 10


class ReportStatus(StrEnum):
    WAITING = "waiting"
    CONFIRMED = "confirmed"
    CONFLICT = "conflict"


def report_result(
    actor: User, match: Match, score: Score, *, drop: bool = False, seen_version: int | None = None
) -> ReportStatus:
    """Report a result, or confirm it with the same score. `seen_version` is the version that the form showed."""
    event = match.round.event
    with event_locked(event, match):
        entry = next(iter(_own_entry(match.pk, actor.pk)), None)
        if entry is None or match.round.status != Round.Status.PUBLISHED:
            raise PermissionDenied
        score = without_no_shows(match, score)
        if result := match.result:
            status = status_once_recorded(result.score, score, match.entries)
        elif seen_version in (None, match.version):
            status = _file_report(actor, entry, match, score)
        else:
            raise table_changed()
        if drop and entry.is_active:
            if not is_being_played(match):
                why = gettext("That round is over, and you are still in the event. To drop, leave it now.")
                raise ActionRefusedError(why, "not_current")
            drop_entry(actor, entry)
        return status


@prepared
def _own_entry(match: int, user: int) -> QuerySet[Entry]:
    return Entry.objects.filter(seats__match=match, players__user=user)


def table_changed() -> ActionRefusedError:
    return ActionRefusedError(gettext("Not saved: the staff changed this table meanwhile. Report again."), "stale")


def accept_reports(actor: User, round_: Round) -> int:
    """Take every undisputed report as the result, for opponents who have no phone. Returns how many."""

    def accept(matches: MatchQuerySet) -> int:
        return sum(_accept_report(actor, match) for match in matches.with_details())

    return accept_in_turns(actor, round_, round_.matches.filter(reports__isnull=False), accept)


def accept_in_turns(actor: User, round_: Round, reported: MatchQuerySet, accept: Callable[[MatchQuerySet], int]) -> int:
    """Call `accept` on a few tables at a time, so that other results get the event's lock in between."""
    event = round_.event
    require(actor, Permission.ENTER_RESULTS, event)
    waiting, accepted = list(reported.distinct().values_list("pk", flat=True)), 0
    for start in range(0, len(waiting), TABLES_A_TURN):
        with event_locked(event, round_):
            matches = round_.matches.filter(pk__in=waiting[start : start + TABLES_A_TURN])
            if (first := matches.first()) and is_being_played(first):
                accepted += accept(matches)
    return accepted


def _accept_report(actor: User, match: Match) -> bool:
    reports = match.reports.all()
    stage = match.round.stage
    if not reports or match.in_conflict or reports[0].score.is_unlikely(stage.wins_needed, stage.team_seats):
        return False
    score = without_no_shows(match, reports[0].score)
    try:
        propose(match, score)
    except ActionRefusedError:
        # It stays on the staff's list, and must not hold up the others.
        return False
    store_result(actor, match, score)
    return True


def status_once_recorded(recorded: Score, reported: Score, names: Sequence[object]) -> ReportStatus:
    if recorded != reported:
        words = {"result": recorded.describe(names)}
        raise ActionRefusedError(
            gettext("“%(result)s” is already recorded. Ask the staff to change it.") % words, "recorded"
        )
    return ReportStatus.CONFIRMED


def refuse_unless_reportable(match: Match, score: Score) -> None:
    if match.round.event.reporting == Event.Reporting.STAFF:
        raise ActionRefusedError(gettext("In this event, give your result to the staff."), "staff_only")
    playable = score.kind in (ScoreKind.PLAYED, ScoreKind.INTENTIONAL_DRAW)
    by_games = Score.of(score.wins, score.draws, score.kind).without(score.out_of_draw)
    if not playable or score != by_games or not is_being_played(match):
        raise ActionRefusedError(gettext("Only the staff can enter this result."), "staff_only")


def status_of(match: Match, reports: Iterable[StoredScore]) -> ReportStatus:
    """An unlikely score waits for the opponent, even where one report is enough."""
    scores = [report.score for report in reports]
    if len({(score.wins, score.draws, score.outcomes) for score in scores}) > 1:
        return ReportStatus.CONFLICT
    is_unlikely = any(score.is_unlikely(match.round.stage.wins_needed) for score in scores)
    needed = 2 if is_unlikely or match.round.event.reporting == Event.Reporting.CONFIRMED else 1
    return ReportStatus.CONFIRMED if len(scores) >= needed else ReportStatus.WAITING


def _file_report(actor: User, entry: Entry, match: Match, score: Score) -> ReportStatus:
    refuse_unless_reportable(match, score)
    propose(match, score)
    event, entries = match.round.event, match.entries
    reports = {report.entry_id: report for report in match.filed_reports}
    earlier = reports.get(entry.pk)
    kept = {"pk": earlier.pk, "entered_at": earlier.entered_at} if earlier else {}
    reports[entry.pk] = Report(match=match, entry=entry, entered_by=actor, **kept, **score.as_fields())
    reports[entry.pk].save()
    before = logged_score(earlier.score, entries) if earlier else None
    record(event, actor, REPORTED, match, before=before, after=logged_score(score, entries), entries=entries)
    status = status_of(match, reports.values())
    if status == ReportStatus.CONFIRMED:
        store_result(actor, match, score)
    return status
