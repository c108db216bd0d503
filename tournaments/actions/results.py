"""Results entered by staff, and the one step that stores a result whoever gave it."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission, require
from tournaments import live, webhooks
from tournaments.audit import Change, logged_score, record
from tournaments.locking import event_locked_for
from tournaments.models import Event, Match, NoShow, Result, Round, Stage
from tournaments.queries.teams import SeatDuel, agrees_with_seats, seat_duels, team_score
from tournaments.scores import Score, ScoreKind, check_score
from tournaments.signals import (
    result_changed,
    result_proposed,
)
from web.database import prepared
from web.errors import ActionRefusedError
from web.text import one_line

ENTERED = Change("result.entered", _("%(subject)s: %(actor)s entered “%(after)s”."), is_score=True)
CORRECTED = Change(
    "result.corrected",
    _("%(subject)s: %(actor)s corrected the result to “%(after)s”."),
    undone=_("%(subject)s: %(actor)s cleared the result."),
)
DOUBTED = Change("result.doubted", _("%(subject)s: %(actor)s marked the result as needing a check."), for_everyone=True)
SEAT_ENTERED = Change(
    "result.seat_entered",
    _("%(subject)s: %(actor)s entered “%(after)s” for this seat."),
    undone=_("%(subject)s: %(actor)s cleared this seat’s result."),
)
CLEARED = Change("result.cleared", _("%(subject)s: %(actor)s cleared the result."))


def enter_result(
    actor: User, match: Match, score: Score, *, seen_version: int | None = None, reason: str = ""
) -> Result:
    """Enter or correct a result. `seen_version` is the match's version when the form was opened."""
    event = match.round.event
    with event_locked_for(actor, Permission.ENTER_RESULTS, event, match):
        refuse_if_match_changed(match, seen_version)
        score = without_no_shows(match, score)
        refuse_unless_may_correct(actor, match, reason)
        if not is_being_played(match):
            refuse_to_reroute_bracket(match, score)
        clear_contrary_seats(actor, match, score)
        propose(match, score)
        _forget_no_shows(match)
        return store_result(actor, match, score, reason)


def is_correction(match: Match) -> bool:
    """Whether entering a result would change a settled one of an earlier round."""
    result = match.result
    return not is_being_played(match) and result is not None and not result.is_in_doubt


def refuse_unless_may_correct(actor: User, match: Match, reason: str) -> None:
    if is_correction(match):
        require(actor, Permission.CORRECT_RESULTS, match.round.event)
        if not reason.strip():
            raise ActionRefusedError(gettext("Give a reason to correct an earlier round."), "reason_needed")


def refuse_if_unlikely(match: Match, score: Score, team_seats: int = 0) -> None:
    """For a score that staff have not confirmed."""
    if score.is_unlikely(match.round.stage.wins_needed, team_seats):
        words = {"score": score, "draws": score.draws}
        why = gettext("%(score)s has %(draws)s drawn games, which is unlikely. Correct it, or confirm it.") % words
        raise ActionRefusedError(why, "unlikely_score")


def clear_result(actor: User, match: Match, *, seen_version: int | None = None, reason: str = "") -> None:
    with event_locked_for(actor, Permission.ENTER_RESULTS, match.round.event, match):
        refuse_if_match_changed(match, seen_version)
        if not is_being_played(match) or match.seats.count() == 1:
            raise ActionRefusedError(
                gettext("Only a table of the current round can be put back in play."), "not_current"
            )
        _forget_no_shows(match)
        if team_score(seat_duels(match)):
            _clear_seats(actor, match)
        remove_result(actor, match, reason)


def is_being_played(match: Match) -> bool:
    """Whether the match is in the current round, with no cut made since. Refuses a match that is not public."""
    round_ = match.round
    if round_.status != Round.Status.PUBLISHED:
        raise ActionRefusedError(gettext("This round is not published."), "not_published")
    is_running = round_.event.status == Event.Status.RUNNING
    return is_running and not _has_moved_on(round_.event_id, round_.number, round_.stage.number)


@prepared
def _has_moved_on(event: int, round_number: int, stage_number: int) -> QuerySet[Event, int]:
    later_rounds = Round.objects.published().filter(event=OuterRef("pk"), number__gt=round_number)
    later_stages = Stage.objects.filter(event=OuterRef("pk"), is_open=True, number__gt=stage_number)
    return Event.objects.filter(Exists(later_rounds) | Exists(later_stages), pk=event).values_list("pk", flat=True)


def may_draw(match: Match) -> bool:
    """Whether the match may be drawn. A playoff pod may, since its best seed then goes on."""
    return not match.round.stage.is_elimination or len(match.entries) > 2


def without_no_shows(match: Match, score: Score) -> Score:
    """Take no-shows out of a pod's draw. In a playoff they keep their seat, and must not go on."""
    if not score.is_pod_draw:
        return score
    absent = set(match.round.no_shows.values_list("entry_id", flat=True))
    return score.without([seat for seat, entry in enumerate(match.entries) if entry.pk in absent])


def propose(match: Match, score: Score) -> None:
    """Refuse a score that the match cannot have, by its own rules or by a penalty's."""
    seats, stage = len(match.entries), match.round.stage
    team_seats = stage.team_seats if seats == 2 else 0
    check_score(score, seats=seats, wins_needed=stage.wins_needed, may_draw=may_draw(match), team_seats=team_seats)
    if score.kind != ScoreKind.NO_SHOW and not agrees_with_seats(score, seat_duels(match)):
        why = gettext("%(score)s does not fit the seats that are already recorded.") % {"score": score}
        raise ActionRefusedError(why, "contradicts_seats")
    result_proposed.send(Match, match=match, score=score)


def clear_contrary_seats(actor: User | None, match: Match, score: Score) -> None:
    """Let a team result given in one go replace the seats' results, if the two disagree."""
    if len(score.wins) == 2 and not agrees_with_seats(score, seat_duels(match)):
        _clear_seats(actor, match)


def _clear_seats(actor: User | None, match: Match) -> None:
    """Those that a penalty decided stay."""
    for duel in seat_duels(match):
        if duel.score and duel.score.kind != ScoreKind.PENALTY:
            store_seat(actor, match, duel, None, "")


def store_seat(actor: User | None, match: Match, duel: SeatDuel, score: Score | None, reason: str) -> None:
    """Add a version of one duel's result, or clear it. The caller holds the lock and has checked the score."""
    match.seat_results.filter(position=duel.position).update(is_current=False)
    match.seat_reports.filter(player__position=duel.position).delete()
    if score:
        match.seat_results.create(position=duel.position, entered_by=actor, **score.as_fields())
    before, after = (logged_score(each, duel.players) if each else None for each in (duel.score, score))
    event, letter, entries = match.round.event, duel.letter, match.entries
    record(event, actor, SEAT_ENTERED, match, detail=letter, before=before, after=after, reason=reason, entries=entries)


def store_result(actor: User | None, match: Match, score: Score, reason: str = "") -> Result:
    """Add a version of the result. The caller holds the lock and has checked who may, and the score."""
    previous = _retire_result(match)
    result = match.results.create(
        version=match.version, entered_by=actor, reason=one_line(reason)[:500], **score.as_fields()
    )
    _announce(actor, match, CORRECTED if previous else ENTERED, previous, result, reason)
    return result


def remove_result(actor: User | None, match: Match, reason: str = "") -> None:
    """Put the match back in play. The caller holds the lock and has checked who may."""
    if previous := _retire_result(match):
        _announce(actor, match, CLEARED, previous, None, reason)


def ask_for_true_result(actor: User | None, match: Match, reason: str) -> None:
    """Withdraw trust from a result: put its table back in play or, once that round is over, mark it as in doubt.

    The caller holds the lock and has checked who may.
    """
    if is_being_played(match):
        remove_result(actor, match, reason)
    elif match.results.filter(is_current=True, is_in_doubt=False).update(is_in_doubt=True):
        event, entries = match.round.event, match.entries
        record(event, actor, DOUBTED, match, detail=" / ".join(map(str, entries)), reason=reason, entries=entries)


def _retire_result(match: Match) -> Result | None:
    previous = match.results.filter(is_current=True).first()
    if previous:
        previous.is_current, previous.replaced_at = False, timezone.now()
        previous.save(update_fields=["is_current", "replaced_at"])
    match.reports.all().delete()
    match.version += 1
    match.save(update_fields=["version"])
    return previous


def _announce(
    actor: User | None, match: Match, change: Change, previous: Result | None, result: Result | None, reason: str
) -> None:
    entries = match.entries
    before, after = (logged_score(version.score, entries) if version else None for version in (previous, result))
    event, names = match.round.event, " / ".join(map(str, entries))
    record(event, actor, change, match, detail=names, before=before, after=after, reason=reason, entries=entries)
    if match.round.status == Round.Status.PUBLISHED and not is_being_played(match):
        live.refresh(match.round.event, everyone=True)
    webhooks.post_result(match)
    result_changed.send(Match, match=match, result=result, actor=actor)


def reroutes_bracket(match: Match, score: Score) -> bool:
    """Whether `score` changes who went on from a match, although a later round of the bracket is published."""
    round_, result = match.round, match.result
    if not round_.stage.is_elimination or result is None or result.score.outcomes == score.outcomes:
        return False
    return round_.stage.rounds.published().filter(number__gt=round_.number).exists()


def refuse_to_reroute_bracket(match: Match, score: Score) -> None:
    if reroutes_bracket(match, score):
        why = gettext("The bracket went on with this winner. Take back the later rounds first.")
        raise ActionRefusedError(why, "bracket")


def _forget_no_shows(match: Match) -> None:
    """Delete the table's no-shows: once staff have settled it by hand, there is nothing to undo."""
    if absent := _no_shows(match.round_id, match.pk):
        NoShow.objects.filter(pk__in=absent).delete()


@prepared
def _no_shows(round_: int, match: int) -> QuerySet[NoShow, int]:
    return NoShow.objects.filter(round=round_, entry__seats__match=match).values_list("pk", flat=True)


def refuse_if_match_changed(match: Match, seen_version: int | None) -> None:
    """Refuse a form that showed another version of the match, and say what changed."""
    if seen_version is None or seen_version == match.version:
        return
    result = match.result
    if result is None:
        if not match.results.filter(version=match.version - 1).exists():
            raise ActionRefusedError(
                gettext("Not saved: this table’s players or penalties changed meanwhile."), "stale"
            )
        raise ActionRefusedError(gettext("Not saved: this table’s result was cleared meanwhile."), "stale")
    words = {"name": result.entered_by or "Ronde", "result": result.score.describe(match.entries)}
    raise ActionRefusedError(gettext("Not saved: meanwhile, %(name)s entered “%(result)s”.") % words, "stale")
