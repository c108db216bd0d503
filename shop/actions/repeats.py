"""Repeating an event. The organisation's lock guards a repeat, and is taken before any event's."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date

from dateutil.relativedelta import relativedelta
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission, require
from accounts.queries import organisation_locked
from shop.models import Occurrence, Repeat
from shop.queries.repeats import (
    as_first_occurrence,
    following,
    in_step_with,
    is_changeable,
    occurrence_of,
    occurrences_after,
    rules_for,
    start_of,
)
from tournaments.actions.copies import copy_parts, parts_of, refuse_if_begun
from tournaments.actions.events import cancel_event, copy_event, delete_event, publish_event, reopen_event
from tournaments.audit import Change, record
from tournaments.locking import event_locked, lock
from tournaments.models import Event
from web.dates import format_date
from web.errors import ActionRefusedError
from web.pages import reason_for
from web.versions import refuse_if_stale

REPEATED = Change("repeat.set", _("%(actor)s made the event repeat until %(end)s."))
SKIPPED = Change("repeat.skipped", _("%(actor)s skipped the date of %(day)s."))
RESTORED = Change("repeat.restored", _("%(actor)s restored the date of %(day)s."))
APPLIED = Change("repeat.applied", _("%(actor)s changed the following dates too."))
MOST_YEARS = 2


@dataclass
class Applied:
    changed: list[Event] = field(default_factory=list)
    refused: list[tuple[Event, str]] = field(default_factory=list)
    """Each with the reason. Nothing of these was changed."""


@contextmanager
def _repeat_locked(actor: User, event: Event) -> Iterator[None]:
    """A role in `event` alone is not enough, since this changes other events."""
    require(actor, Permission.CREATE_EVENTS, event.organisation)
    with organisation_locked(event.organisation), event_locked(event):
        yield


def _own_occurrence(event: Event) -> Occurrence:
    if own := occurrence_of(event):
        return own
    raise ActionRefusedError(gettext("This event does not repeat."), "no_repeat")


def planned_occurrences(event: Event, every: str, until: date) -> list[Occurrence]:
    """The dates that `repeat_event` would add."""
    first = as_first_occurrence(event)
    if every not in rules_for(first.day):
        raise ActionRefusedError(gettext("The event’s own date does not fit this frequency."), "bad_rule")
    _refuse_if_too_far(event, until)
    if planned := occurrences_after(first, every, until, event):
        return planned
    raise ActionRefusedError(gettext("No upcoming date falls before this end. Choose a later one."), "no_date")


def _refuse_if_too_far(event: Event, until: date) -> None:
    if until > max(event.starts_on, timezone.localdate()) + relativedelta(years=MOST_YEARS):
        why = gettext("A repeat can be planned %(years)s years ahead at most. You can extend it later.")
        raise ActionRefusedError(why % {"years": MOST_YEARS}, "too_far")


def repeat_event(actor: User, event: Event, *, every: str, until: date, skipped: Collection[date] = ()) -> Repeat:
    """Copy `event` to each date to come. The copies are drafts if it is one."""
    with _repeat_locked(actor, event):
        if occurrence_of(event):
            raise ActionRefusedError(gettext("This event already repeats."), "already_repeats")
        planned = planned_occurrences(event, every, until)
        if strays := set(skipped) - {each.day for each in planned}:
            raise _no_such_date(min(strays))
        repeat = Repeat.objects.create(organisation=event.organisation, every=every, until=until)
        for each in (as_first_occurrence(event), *planned):
            each.repeat = repeat
            each.event = each.event or (None if each.day in skipped else _copy_to(actor, event, each))
            each.save()
        record(event, actor, REPEATED, event, after={"end": until})
        return repeat


def _copy_to(actor: User, source: Event, occurrence: Occurrence) -> Event:
    copy = copy_event(actor, source, name=source.name, starts_at=start_of(occurrence, source), is_draft=True)
    for stage in source.stages.all():
        copy.stages.filter(number=stage.number).update(**stage.left_to_attendance)
    if not source.is_draft:
        publish_event(actor, copy, in_chat=False)
    return copy


def set_repeat_end(actor: User, event: Event, until: date, *, seen_until: date | None = None) -> None:
    """Add copies of `event` up to a later end, or delete the dates past an earlier one, if nobody has registered."""
    with _repeat_locked(actor, event):
        own = _own_occurrence(event)
        repeat = own.repeat
        if seen_until and repeat.until not in (seen_until, until):
            raise ActionRefusedError(gettext("Somebody changed this meanwhile. Look at it again."), "stale")
        if until < own.day:
            raise ActionRefusedError(gettext("The end cannot come before this event’s own date."), "bad_end")
        _refuse_if_too_far(event, until)
        for each in repeat.occurrences.filter(day__gt=until).select_related("event"):
            if each.event:
                _delete_unless_used(actor, each.event)
            each.delete()
        for each in occurrences_after(repeat.occurrences.latest("number"), repeat.every, until, event):
            each.repeat, each.event = repeat, _copy_to(actor, event, each)
            each.save()
        record(event, actor, REPEATED, event, before={"end": repeat.until}, after={"end": until})
        repeat.until = until
        repeat.save()


def _delete_unless_used(actor: User, event: Event) -> None:
    """One that has begun or was cancelled stays, outside the repeat."""
    lock(event)
    if is_changeable(event):
        if event.entries.exists():
            why = gettext("Players have registered for %(day)s. Skip that date first, which cancels it.")
            raise ActionRefusedError(why % {"day": format_date(event.starts_on)}, "has_entries")
        delete_event(actor, event)


def skip_date(actor: User, event: Event, day: date) -> None:
    """Delete that date's event, or cancel it if anybody has registered, so that their entries and payments stay."""
    with _repeat_locked(actor, event):
        skipped = _occurrence_on(event, day).event
        if skipped is None:
            return
        lock(skipped)
        if skipped.status == Event.Status.CANCELLED:
            return
        refuse_if_begun(skipped)
        record(event, actor, SKIPPED, day.isoformat())
        (cancel_event if skipped.entries.exists() else delete_event)(actor, skipped)


def restore_date(actor: User, event: Event, day: date) -> None:
    """Reopen that date's event, or copy `event` to it."""
    with _repeat_locked(actor, event):
        occurrence = _occurrence_on(event, day)
        if not occurrence.is_skipped:
            return
        if start_of(occurrence, event) <= timezone.now():
            raise ActionRefusedError(gettext("This date has passed."), "in_the_past")
        if occurrence.event:
            reopen_event(actor, occurrence.event)
        else:
            occurrence.event = _copy_to(actor, event, occurrence)
            occurrence.save()
        record(event, actor, RESTORED, day.isoformat())


def _occurrence_on(event: Event, day: date) -> Occurrence:
    if found := _own_occurrence(event).repeat.occurrences.filter(day=day).last():
        return found
    raise _no_such_date(day)


def _no_such_date(day: date) -> ActionRefusedError:
    why = gettext("%(day)s is not one of this repeat’s dates.")
    return ActionRefusedError(why % {"day": format_date(day)}, "no_date")


def publish_repeat(actor: User, event: Event) -> None:
    """Publish every date that is not skipped. Discord hears only of the first."""
    with _repeat_locked(actor, event):
        occurrences = _own_occurrence(event).repeat.occurrences.filter(event__is_draft=True).select_related("event")
        for index, draft in enumerate(each.event for each in occurrences if each.event and not each.is_skipped):
            publish_event(actor, draft, in_chat=index == 0)


def change_following(
    actor: User,
    event: Event,
    parts: Collection[str],
    *,
    except_days: Collection[date] = (),
    seen_version: str | None = None,
) -> Applied:
    """Give these parts of `event` to its following dates. Those that have begun or are skipped stay as they are."""
    with _repeat_locked(actor, event):
        own, applied = _own_occurrence(event), Applied()
        refuse_if_stale(seen_version, parts_of(event))
        later = following(own)
        if strays := set(except_days) - {each.day for each in later}:
            raise _no_such_date(min(strays))
        for each in (each for each in later if each.day not in except_days):
            moved = in_step_with(event, own, each)
            if each.event and is_changeable(each.event):
                try:
                    copy_parts(actor, event, each.event, parts, start_of(moved, event))
                except (ActionRefusedError, ValidationError) as refusal:
                    each.event.refresh_from_db()
                    applied.refused.append((each.event, reason_for(refusal)))
                    continue
                applied.changed.append(each.event)
            if "starts_at" in parts and (each.event is None or each.event in applied.changed):
                _move(each, moved)
        if "starts_at" in parts:
            _move(own, as_first_occurrence(event))
            own.repeat.until = max(own.repeat.until, *(each.day for each in (own, *later)))
            own.repeat.save()
        record(event, actor, APPLIED, event, after={"dates": len(applied.changed)})
        return applied


def _move(occurrence: Occurrence, to: Occurrence) -> None:
    occurrence.day, occurrence.time = to.day, to.time
    occurrence.save(update_fields=["day", "time"])
