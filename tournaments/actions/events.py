from typing import Any

from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.organisations import unguessable_slug
from accounts.errors import RefusedError
from accounts.models import Organisation, User
from accounts.permissions import Permission, require
from accounts.wording import one_line
from engine.games import get_game
from tournaments.actions.series import save_series
from tournaments.actions.stages import add_default_stages
from tournaments.actions.waiting import fill_places
from tournaments.audit import Change, record, update_fields
from tournaments.locking import acting, refuse_if_over
from tournaments.models import Entry, Event, Series
from tournaments.models.event import new_join_code
from tournaments.queries.progress import Step, progress_of

CREATED = Change("event.created", _("Event created"))
EDITED = Change("event.edited", _("Settings changed"), for_everyone=True)
FINISHED = Change("event.finished", _("Event finished"), for_everyone=True)
CANCELLED = Change("event.cancelled", _("Event cancelled"), for_everyone=True)
REOPENED = Change("event.reopened", _("Event reopened"), for_everyone=True)
CODE_RENEWED = Change("event.join_code_renewed", _("Join code renewed"))

EDITABLE = (
    "name",
    "starts_at",
    "time_zone",
    "venue",
    "description",
    "is_listed",
    "sorts_by_last_name",
    "level",
    "reporting",
    "lists",
    "list_deadline",
    "lists_public_after",
)
REGISTRATION_SETTINGS = (
    "capacity",
    "registration_opens_at",
    "registration_closes_at",
    "check_in",
    "check_in_minutes",
    "entry_fee",
    "currency",
    "payment_url",
    "question",
    "allows_guests",
)


@transaction.atomic
def create_event(
    actor: User,
    organisation: Organisation,
    *,
    name: str,
    game_key: str,
    format_key: str,
    rounds: int | None = None,
    minutes: int | None = None,
    cut: int | None = None,
    series: Series | None = None,
    **details: Any,
) -> Event:
    """Swiss rounds, then a cut. `rounds`, `minutes` and `cut` follow the game's policy unless given."""
    require(actor, Permission.CREATE_EVENTS, organisation)
    details.setdefault("team_size", get_game(game_key).format(format_key).team_size)
    event = Event(
        organisation=organisation,
        name=one_line(name),
        slug=unguessable_slug(name),
        game_key=game_key,
        format_key=format_key,
        **details,
    )
    event.full_clean()
    event.save()
    add_default_stages(event, rounds=rounds, minutes=minutes, cut=cut)
    if series:
        save_series(actor, organisation, series, events=[*Event.objects.filter(series=series), event])
    record(event, actor, CREATED, event, after={"game": game_key, "format": format_key})
    return event


def update_event(actor: User, event: Event, **details: Any) -> None:
    if unknown := details.keys() - {*EDITABLE, *REGISTRATION_SETTINGS}:
        raise TypeError(f"Not an event's setting: {', '.join(sorted(unknown))}")
    if "name" in details:
        details["name"] = one_line(details["name"])
    with acting(actor, Permission.MANAGE_EVENT, event):
        if changes := update_fields(event, details):
            record(event, actor, EDITED, event, before=changes["before"], after=changes["after"])
            fill_places(event)
            if "sorts_by_last_name" in changes["after"]:
                _sort_entries(event)


def renew_join_code(actor: User, event: Event) -> None:
    """The old code and its poster stop working. Those who came by it stay."""
    with acting(actor, Permission.MANAGE_ENTRIES, event):
        event.join_code = new_join_code()
        event.save(update_fields=["join_code"])
        record(event, actor, CODE_RENEWED, event)


def finish_event(actor: User, event: Event) -> None:
    """Staff may stop before the planned rounds are played, but not in the middle of one."""
    with acting(actor, Permission.RUN_ROUNDS, event):
        refuse_if_over(event)
        if not event.has_started or progress_of(event).step in (Step.PLAY, Step.PUBLISH):
            raise RefusedError(gettext("An event finishes between rounds, once every result is in."), "not_finished")
        _set_status(actor, event, Event.Status.FINISHED, FINISHED)


def cancel_event(actor: User, event: Event) -> None:
    with acting(actor, Permission.MANAGE_EVENT, event):
        refuse_if_over(event)
        _set_status(actor, event, Event.Status.CANCELLED, CANCELLED)


def reopen_event(actor: User, event: Event) -> None:
    with acting(actor, Permission.MANAGE_EVENT, event):
        if event.is_over:
            started = event.rounds.published().exists()
            _set_status(actor, event, Event.Status.RUNNING if started else Event.Status.REGISTRATION, REOPENED)


def _sort_entries(event: Event) -> None:
    entries = list(event.entries.all())
    for entry in entries:
        entry.set_name(entry.name)
    Entry.objects.bulk_update(entries, ["sort_name"], batch_size=500)


def _set_status(actor: User, event: Event, status: Event.Status, change: Change) -> None:
    before, event.status = event.status, status
    event.save(update_fields=["status"])
    record(event, actor, change, event, before={"status": before}, after={"status": status})
