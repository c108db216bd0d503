"""A weekend, the events that it groups, and its staff."""

from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.organisations import open_invitation, role_removed, send_invitation, take_role, unguessable_slug
from accounts.links import new_token
from accounts.models import Organisation, Role, User
from accounts.permissions import Permission, require
from engine.pairing.tables import tidy_ranges
from tournaments.actions import events
from tournaments.actions.hall import hold_tables, lock_hall
from tournaments.actions.repairs import settle_tables
from tournaments.audit import Change, record, record_in_weekend, update_fields
from tournaments.locking import event_locked_for
from tournaments.models import Event, Match, Result, Weekend, WeekendRole
from tournaments.signals import result_changed, tables_freed
from web.errors import ActionRefusedError
from web.text import one_line

JOINED = Change("event.weekend_joined", _("%(actor)s added the event to the weekend “%(subject)s”."), for_everyone=True)
LEFT = Change("event.weekend_left", _("%(actor)s took the event out of the weekend “%(subject)s”."), for_everyone=True)
CREATED = Change("weekend.created", _("%(actor)s created the weekend."))
EDITED = Change("weekend.edited", _("%(actor)s changed the weekend’s settings."))
EVENT_ADDED = Change("weekend.event_added", _("%(actor)s added the event “%(subject)s”."))
EVENT_REMOVED = Change("weekend.event_removed", _("%(actor)s took out the event “%(subject)s”."))

SETTINGS = ("name", "venue", "time_zone", "tables")
WEEKEND_ROLES = [role for role in Role if role != Role.OWNER]


@transaction.atomic
def create_weekend(actor: User, organisation: Organisation, **settings: Any) -> Weekend:
    require(actor, Permission.CREATE_EVENTS, organisation)
    settings = {"time_zone": organisation.time_zone or "UTC", **_tidy(settings)}
    weekend = Weekend(organisation=organisation, slug=unguessable_slug(settings["name"]), **settings)
    weekend.full_clean()
    weekend.save()
    record_in_weekend(weekend, actor, CREATED, weekend, after={"tables": weekend.tables})
    return weekend


@transaction.atomic
def update_weekend(actor: User, weekend: Weekend, **settings: Any) -> None:
    """A table that leaves the hall stays with its event until that one's next round."""
    require(actor, Permission.MANAGE_EVENT, weekend)
    lock_hall(weekend.pk)
    weekend.refresh_from_db()
    if changes := update_fields(weekend, _tidy(settings)):
        record_in_weekend(weekend, actor, EDITED, weekend, before=changes["before"], after=changes["after"])
        tables_freed.send(Weekend, weekend=weekend)


def _tidy(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: tidy_ranges(value) if name == "tables" else one_line(value) for name, value in settings.items()}


@transaction.atomic
def renew_weekend_code(actor: User, weekend: Weekend) -> None:
    """The desk's QR code stops working, and a new one takes its place."""
    require(actor, Permission.MANAGE_ENTRIES, weekend)
    weekend.join_code = new_token()
    weekend.save(update_fields=["join_code"])
    record_in_weekend(weekend, actor, events.CODE_RENEWED, weekend)


@transaction.atomic
def delete_weekend(actor: User, weekend: Weekend) -> None:
    """Its events stay, each by itself."""
    require(actor, Permission.CREATE_EVENTS, weekend.organisation)
    for event in weekend.events.order_by("pk").select_for_update(no_key=True):
        record(event, actor, LEFT, weekend)
    staff = [grant.user for grant in lock_hall(weekend.pk).staff.select_related("user")]
    if weekend.held_tables.exists():
        why = gettext("Events are still playing in this hall. Finish them, or take them out of the weekend.")
        raise ActionRefusedError(why, "hall_in_use")
    weekend.delete()
    for user in staff:
        role_removed.send(WeekendRole, user=user)


def add_to_weekend(actor: User, weekend: Weekend, event: Event) -> None:
    """An event under way keeps its tables. Its matches at another event's move, and their players are told."""
    require(actor, Permission.MANAGE_EVENT, weekend)
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        if event.organisation_id != weekend.organisation_id:
            raise ActionRefusedError(gettext("A weekend holds only its own organisation’s events."), "foreign_event")
        if event.weekend_id == weekend.pk:
            return
        if event.weekend_id:
            why = gettext("%(event)s is already part of %(weekend)s.") % {"event": event, "weekend": event.weekend}
            raise ActionRefusedError(why, "in_other_weekend")
        event.weekend = lock_hall(weekend.pk)
        event.save(update_fields=["weekend"])
        record(event, actor, JOINED, weekend)
        record_in_weekend(weekend, actor, EVENT_ADDED, event)
        settle_tables(actor, event)


def remove_from_weekend(actor: User, weekend: Weekend, event: Event) -> None:
    """The hall counts its tables as free at once, whoever still sits there."""
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        require(actor, Permission.MANAGE_EVENT, weekend)
        if event.weekend_id != weekend.pk:
            return
        lock_hall(weekend.pk)
        event.held_tables.all().delete()
        event.weekend = None
        event.save(update_fields=["weekend"])
        record(event, actor, LEFT, weekend)
        record_in_weekend(weekend, actor, EVENT_REMOVED, event)
        tables_freed.send(Weekend, weekend=weekend)
        for grant in weekend.staff.exclude(user=None).select_related("user"):
            role_removed.send(WeekendRole, user=grant.user)


@receiver(result_changed)
def follow_result(match: Match, result: Result | None, actor: User | None, **_sent: object) -> None:
    """An event's last result frees its tables, and a match that loses its result needs one again."""
    event = match.round.event
    if result is None:
        settle_tables(actor, event)
    elif event.weekend_id and not match.round.matches.outstanding().exists():
        hold_tables(event)


@transaction.atomic
def invite_weekend_staff(actor: User, weekend: Weekend, role: str, email: str = "") -> str:
    """Return the invitation's link, which cannot be shown again."""
    require(actor, Permission.MANAGE_STAFF, weekend)
    if role not in WEEKEND_ROLES:
        raise ActionRefusedError(gettext("An event has no such role."), "bad_role")
    grant = WeekendRole(weekend=weekend, role=role, invited_email=email)
    record_in_weekend(weekend, actor, events.INVITED, after={"role": role})
    return send_invitation(actor, grant, weekend.name, "weekends:invitation")


@transaction.atomic
def accept_weekend_role(actor: User, token: str) -> WeekendRole:
    grant = open_invitation(WeekendRole.objects.select_for_update(), token)
    record_in_weekend(grant.weekend, actor, events.JOINED, actor, person=actor, after={"role": grant.role})
    return take_role(actor, grant, grant.weekend.staff.all())


@transaction.atomic
def remove_weekend_staff(actor: User, grant: WeekendRole) -> None:
    require(actor, Permission.MANAGE_STAFF, grant.weekend)
    user, before = grant.user, {"role": grant.role}
    record_in_weekend(grant.weekend, actor, events.REMOVED, user or "", person=user, before=before)
    grant.delete()
    role_removed.send(WeekendRole, user=grant.user)
