"""The one guard against races: whoever changes an event holds its row until the transaction ends."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ObjectDoesNotExist
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.permissions import Actor, Permission, require
from tournaments.models import Event, Match
from tournaments.placings import store_placings
from web.errors import ActionRefusedError


def lock(event: Event) -> None:
    # NO KEY, so that rows which only refer to the event can still be inserted.
    try:
        event.refresh_from_db(from_queryset=Event.objects.select_for_update(no_key=True))
    except Event.DoesNotExist:
        raise ActionRefusedError(_("This event has been deleted."), "gone") from None


@contextmanager
def event_locked(event: Event, *rows: models.Model) -> Iterator[None]:
    """Open a transaction, lock the event, and reload it and `rows`, which were read before the lock.

    Whatever the block changes in a finished event, its stored placings follow.
    """
    with transaction.atomic():
        lock(event)
        for row in rows:
            reload(row)
            _share_event(row, event)
        finished_version = event.version if event.status == Event.Status.FINISHED else None
        with timezone.override(event.zone):
            yield
        if finished_version is not None:
            # Read again: the block may have changed the event through another instance, or deleted it.
            for changed in Event.objects.filter(pk=event.pk).exclude(version=finished_version):
                store_placings(changed)


@contextmanager
def event_locked_for(actor: Actor, permission: Permission, event: Event, *rows: models.Model) -> Iterator[None]:
    """As `event_locked`, for staff who need a permission."""
    require(actor, permission, event)
    with event_locked(event, *rows):
        yield


def reload(row: models.Model) -> None:
    with_round = Match.objects.select_related("round__stage") if isinstance(row, Match) else None
    try:
        row.refresh_from_db(from_queryset=with_round)
    except ObjectDoesNotExist:
        raise ActionRefusedError(_("Somebody changed this meanwhile. Look at it again."), "gone") from None


def _share_event(row: models.Model, event: Event) -> None:
    """A reloaded match would fetch its event again, through its round and through its stage."""
    if isinstance(row, Match) and row.round.event_id == event.pk:
        row.round.event = row.round.stage.event = event


def refuse_if_over(event: Event) -> None:
    if event.is_over:
        raise ActionRefusedError(_("This event is over."), "event_over")
