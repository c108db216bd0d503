"""Giving an event that has not begun the settings of another, without losing anything that its players did."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from tournaments.actions.events import EDITABLE, REGISTRATION_SETTINGS, stage_settings, update_event, use_picture
from tournaments.actions.questions import copy_questions
from tournaments.audit import Change, record
from tournaments.locking import event_locked_for
from tournaments.models import DraftSeat, Entry, Event, League, Stage
from tournaments.queries.stages import draft_round
from tournaments.signals import deadlines_shifted, event_copied_again
from web.errors import ActionRefusedError

STRUCTURE_COPIED = Change(
    "event.structure_copied", _("%(actor)s took the structure from another date."), for_everyone=True
)
EXTRAS_COPIED = Change(
    "event.extras_copied", _("%(actor)s took the prices, prizes and questions from another date."), for_everyone=True
)

# `question` only mirrors one of the questions, which go with the extras.
SETTINGS = tuple(name for name in (*EDITABLE, *REGISTRATION_SETTINGS) if name != "question")
PICTURE, STRUCTURE, EXTRAS = "picture", "structure", "extras"
PARTS = (*SETTINGS, PICTURE, STRUCTURE, EXTRAS)


def refuse_if_begun(event: Event) -> None:
    if event.has_started or event.starts_at <= timezone.now():
        raise ActionRefusedError(gettext("This event has begun."), "event_begun")


def parts_of(event: Event) -> dict[str, Any]:
    """Its values, but for the extras. A deadline is given as its distance from the start, on the wall clock."""
    start = event.starts_at.astimezone(event.zone)
    parts = {name: getattr(event, name) for name in SETTINGS}
    parts |= {name: at.astimezone(event.zone) - start for name, at in parts.items() if isinstance(at, datetime)}
    # As if every event started on the same day, so that the starts of their stages can be compared.
    stages = [_as_planned(stage, datetime(2000, 1, 1, tzinfo=event.zone) - start) for stage in event.stages.all()]
    structure = (event.format_key, event.team_size, stages)
    return parts | {"starts_at": start, PICTURE: event.picture_id, STRUCTURE: structure}


def _as_planned(stage: Stage, shift: timedelta) -> dict[str, Any]:
    return stage_settings(stage, shift) | stage.left_to_attendance


def copy_parts(actor: User, source: Event, event: Event, names: Collection[str], start: datetime) -> None:
    """Give `event` these parts of `source`. With `starts_at` among them, it moves to `start`, deadlines and all."""
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        refuse_if_begun(event)
        own, theirs = parts_of(event), parts_of(source) | {"starts_at": start}
        wanted = own | {name: theirs[name] for name in theirs if name in names}
        if wanted["starts_at"] <= timezone.now():
            raise ActionRefusedError(gettext("It would move into the past."), "in_the_past")
        settings = {name: wanted[name] for name in SETTINGS}
        settings |= {name: wanted["starts_at"] + gap for name, gap in settings.items() if isinstance(gap, timedelta)}
        update_event(actor, event, **settings)
        shift = wanted["starts_at"] - own["starts_at"]
        for stage in event.stages.exclude(starts_at=None):
            stage.starts_at = stage_settings(stage, shift)["starts_at"]
            stage.save(update_fields=["starts_at"])
        deadlines_shifted.send(Event, event=event, shift=shift)
        use_picture(actor, event, wanted[PICTURE])
        if wanted[STRUCTURE] != own[STRUCTURE]:
            _copy_structure(actor, source, event)
        if EXTRAS in names:
            _copy_extras(actor, source, event)


def _copy_structure(actor: User, source: Event, event: Event) -> None:
    if draft_round(event) or DraftSeat.objects.filter(stage__event=event).exists():
        raise ActionRefusedError(gettext("Its players are already seated."), "event_begun")
    if source.team_size != event.team_size and event.entries.exclude(status=Entry.Status.WITHDRAWN).exists():
        raise ActionRefusedError(gettext("The size of teams cannot change once somebody is registered."), "has_entries")
    event.format_key, event.team_size = source.format_key, source.team_size
    event.save(update_fields=["format_key", "team_size"])
    stages = list(source.stages.all())
    shift = event.starts_at.astimezone(source.zone) - source.starts_at.astimezone(source.zone)
    event.stages.filter(number__gt=len(stages)).delete()
    for stage in stages:
        event.stages.update_or_create(number=stage.number, defaults=_as_planned(stage, shift))
    record(event, actor, STRUCTURE_COPIED, event)


def _copy_extras(actor: User, source: Event, event: Event) -> None:
    event.table_ranges, event.mails_players = source.table_ranges, source.mails_players
    event.save(update_fields=["table_ranges", "mails_players"])
    event.leagues.add(*League.objects.filter(events=source))
    copy_questions(source, event)
    event_copied_again.send(Event, source=source, event=event, actor=actor)
    record(event, actor, EXTRAS_COPIED, event)
