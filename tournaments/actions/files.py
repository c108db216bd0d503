"""Taking an event away, even in mid-round, to go on with it on another Ronde."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, transaction
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Organisation, User
from accounts.permissions import Permission, require
from engine.errors import InputError
from tournaments.actions.profiles import link_profiles
from tournaments.actions.rounds import take_snapshots
from tournaments.audit import Change, record
from tournaments.locking import event_locked_for
from tournaments.models import Event
from tournaments.placings import store_placings
from tournaments.queries.events import is_competing
from tournaments.queries.rounds import progress_of
from tournaments.queries.standings import final_standings
from tournaments.signals import event_imported
from tournaments.transfer.lines import damaged, pack, unpack, verify
from tournaments.transfer.parts import all_parts
from tournaments.transfer.rows import Loader, rows_of
from web.errors import ActionRefusedError
from web.text import localise

EXPORTED = Change("event.exported", _("%(actor)s exported the event’s file."))
IMPORTED = Change("event.imported", _("%(actor)s imported the event from a file."))


def export_event(actor: User, event: Event) -> bytes:
    """Write an event file.

    It holds hidden lists and judges' notes, so the log says who took it. The lock makes it one instant's state.
    """
    with event_locked_for(actor, Permission.EXPORT_EVENT, event):
        lists = (part.rows_of(event) for part in all_parts().values() if part.shows_lists)
        if is_competing(actor, event) and any(rows.exists() for rows in lists):
            why = gettext(
                "You play in this event, and its file holds every list. Ask another organiser, or wait for its end."
            )
            raise ActionRefusedError(why, "staff_playing")
        record(event, actor, EXPORTED, event)
        return pack(rows_of(event), {"exported_at": timezone.now().isoformat()})


def import_event(actor: User, organisation: Organisation, data: bytes) -> Event:
    """Import an event file as a new event of `organisation`. It grants no role and links no account."""
    require(actor, Permission.CREATE_EVENTS, organisation)
    verify(data)
    with transaction.atomic():
        event = Loader(organisation).load(unpack(data))
        for part in all_parts().values():
            if part.check:
                with _trying(part.label):
                    for row in part.rows_of(event).iterator(500):
                        part.check(row)
            if part.resume:
                for row in part.rows_of(event):
                    part.resume(row)
        with _trying(Event._meta.label_lower):
            event.save()
            progress_of(event)
            final_standings(event)
            store_placings(event)
            take_snapshots(list(event.rounds.published()))
        link_profiles(event)
        event_imported.send(Event, event=event)
        record(event, actor, IMPORTED, event)
        return event


@contextmanager
def _trying(table: str) -> Iterator[None]:
    """Turn any failure into a refusal of the file.

    Rows that are each well formed can still make no sense together, and then fail with any exception at all.
    """
    try:
        yield
    except OperationalError:
        raise
    except InputError as error:
        raise damaged(localise(error.text)) from error
    except Exception as error:
        raise damaged(gettext("rows of %(table)s contradict each other.") % {"table": table}) from error
