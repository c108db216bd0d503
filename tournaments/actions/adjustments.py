"""Points that staff give to an entry, or take from it, for a reason that everyone reads."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from tournaments.audit import Change, record
from tournaments.locking import event_locked_for
from tournaments.models import Adjustment, Entry, Event, Stage
from tournaments.models.standings import MAX_ADJUSTMENT, AdjustmentFields
from tournaments.queries.standings import last_complete_round
from web.errors import ActionRefusedError
from web.text import one_line

MADE = Change("adjustment.made", _("%(actor)s adjusted the points of %(subject)s: %(points)s."), for_everyone=True)
TAKEN_BACK = Change(
    "adjustment.taken_back",
    _("%(actor)s took back an adjustment to the points of %(subject)s: %(points)s."),
    for_everyone=True,
)

MOST_FOR_ONE_PLAYER = 100


def adjust_points(actor: User, entry: Entry, points: int, reason: str, *, seen_last: int | None = None) -> Adjustment:
    """Add `points`, which may be negative. `seen_last` is the id of the last adjustment that the form showed.

    If that changes who made a cut, the event has no champion until staff make the cut again or keep it.
    """
    event = entry.event
    with event_locked_for(actor, Permission.CORRECT_RESULTS, event, entry):
        _refuse_unless_adjustable(event)
        if not event.entries.taking_part().filter(pk=entry.pk).exists():
            raise ActionRefusedError(gettext("%(name)s has no place in this event.") % {"name": entry}, "not_playing")
        adjustment = Adjustment(event=event, entry=entry, points=points, reason=one_line(reason))
        adjustment.stage, adjustment.after_round = _scored_stage(entry), last_complete_round(event)
        check_adjustment(adjustment, entry.adjustments.all(), seen_last)
        adjustment.save()
        record(event, actor, MADE, entry, after={"points": str(adjustment)}, reason=reason, entries=[entry])
        return adjustment


def take_back_adjustment(actor: User, adjustment: Adjustment, reason: str = "") -> None:
    event = adjustment.event
    with event_locked_for(actor, Permission.CORRECT_RESULTS, event, adjustment):
        _refuse_unless_adjustable(event)
        mark_taken_back(adjustment)
        entry = adjustment.entry
        record(event, actor, TAKEN_BACK, entry, before={"points": str(adjustment)}, reason=reason, entries=[entry])


def check_adjustment(adjustment: AdjustmentFields, earlier: QuerySet[Any], seen_last: int | None) -> None:
    """Refuse an unusable adjustment, in an event or a league. `earlier` are those of the same player."""
    if not 0 < abs(adjustment.points) <= MAX_ADJUSTMENT:
        why = gettext("Give from 1 to %(limit)s points, with a minus sign to take them away.")
        raise ActionRefusedError(why % {"limit": MAX_ADJUSTMENT}, "bad_points")
    if not adjustment.reason:
        raise ActionRefusedError(gettext("Give a reason: it is shown with the standings."), "reason_needed")
    if seen_last is not None and earlier.filter(pk__gt=seen_last).exists():
        raise ActionRefusedError(gettext("Not saved: this player’s points were adjusted meanwhile."), "stale")
    if earlier.count() >= MOST_FOR_ONE_PLAYER:
        why = gettext("A player has at most %(limit)s adjustments.")
        raise ActionRefusedError(why % {"limit": MOST_FOR_ONE_PLAYER}, "too_many")
    adjustment.full_clean()


def mark_taken_back(adjustment: AdjustmentFields) -> None:
    if adjustment.taken_back_at:
        raise ActionRefusedError(gettext("This adjustment was already taken back."), "already_taken_back")
    adjustment.taken_back_at = timezone.now()
    adjustment.save(update_fields=["taken_back_at"])


def _refuse_unless_adjustable(event: Event) -> None:
    if event.status == Event.Status.CANCELLED:
        raise ActionRefusedError(gettext("This event is cancelled."), "event_over")
    if event.is_imported:
        why = gettext("This event was played elsewhere. Correct its standings, or adjust points in the league.")
        raise ActionRefusedError(why, "imported")


def _scored_stage(entry: Entry) -> Stage:
    """Return the last stage in which the entry has played for points, or else the first. A playoff gives none."""
    stages = entry.event.stages
    played = stages.filter(pk__in=entry.event.rounds.published().filter(seats__entry=entry).values("stage"))
    return next((stage for stage in played.reverse() if not stage.is_elimination), None) or stages.earliest("number")
