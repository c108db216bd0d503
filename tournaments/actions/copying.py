"""A new event with the settings of an earlier one."""

from datetime import datetime

from django.db import transaction

from accounts.actions.organisations import unguessable_slug
from accounts.models import User
from accounts.permissions import Permission, require
from accounts.wording import one_line
from tournaments.actions.events import CREATED
from tournaments.audit import record
from tournaments.models import Event, Series, Stage
from tournaments.signals import event_copied

_OWN_TO_AN_EVENT = {"id", "slug", "name", "status", "join_code", "revision", "created_at"}
_OWN_TO_A_STAGE = {"id", "event", "is_open", "building_ends_at"}


@transaction.atomic
def copy_event(actor: User, source: Event, *, name: str, starts_at: datetime) -> Event:
    """Settings, structure and leagues, without players or staff. Every deadline keeps its distance from the start."""
    require(actor, Permission.CREATE_EVENTS, source.organisation)
    event = Event(name=one_line(name), slug=unguessable_slug(name), **_settings_of(source, _OWN_TO_AN_EVENT))
    # On the wall clock, so that 19:00 stays 19:00 across a change of summer time.
    shift = starts_at.astimezone(source.zone) - source.starts_at.astimezone(source.zone)
    for field, value in _settings_of(source, _OWN_TO_AN_EVENT).items():
        if isinstance(value, datetime):
            setattr(event, field, value.astimezone(source.zone) + shift)
    event.full_clean()
    event.save()
    for stage in source.stages.all():
        Stage.objects.create(event=event, is_open=stage.number == 1, **_settings_of(stage, _OWN_TO_A_STAGE))
    event.series.set(Series.objects.filter(events=source))
    record(
        event, actor, CREATED, event, after={"game": event.game_key, "format": event.format_key, "from": source.name}
    )
    event_copied.send(Event, source=source, event=event, actor=actor)
    return event


def _settings_of(row: Event | Stage, left_out: set[str]) -> dict[str, object]:
    return {field.attname: getattr(row, field.attname) for field in row._meta.fields if field.name not in left_out}
