"""Creating, copying, publishing, finishing, cancelling and deleting an event, and naming its staff."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.organisations import open_invitation, role_removed, send_invitation, take_role, unguessable_slug
from accounts.models import Organisation, Role, User
from accounts.permissions import Permission, require
from engine.games import event_game
from notifications.models import Topic
from tournaments import live, webhooks
from tournaments.actions.drops import fill_places
from tournaments.actions.leagues import save_league
from tournaments.actions.profiles import discard_empty_profiles, lock_directory
from tournaments.actions.questions import copy_questions, follow_event_question
from tournaments.actions.repairs import settle_tables
from tournaments.actions.stages import add_default_stages
from tournaments.audit import Change, record, update_fields
from tournaments.confirmations import tell_of_cancellation, tell_of_move
from tournaments.locking import event_locked, event_locked_for, lock, refuse_if_over
from tournaments.models import Entry, EntryClaim, Event, EventRole, League, Picture, Profile, Stage
from tournaments.models.event import new_join_code
from tournaments.placings import store_placings
from tournaments.queries.consistency import refuse_if_round_changed, refuse_unless_consistent
from tournaments.queries.rounds import Step, progress_of
from tournaments.queries.stages import current_stage
from tournaments.queries.standings import sharing_first_place
from tournaments.signals import event_copied, event_deleting, event_edited, event_finished, event_rescheduled
from web.errors import ActionRefusedError
from web.pictures import prepare_picture
from web.text import one_line

CREATED = Change("event.created", _("%(actor)s created the event “%(subject)s”."))
PUBLISHED = Change("event.published", _("%(actor)s published the event."), for_everyone=True)
PICTURE_CHANGED = Change("event.picture_changed", _("%(actor)s changed the event’s picture."), for_everyone=True)
EDITED = Change("event.edited", _("%(actor)s changed the event’s settings."), for_everyone=True)
FINISHED = Change("event.finished", _("%(actor)s finished the event."), shows_values=False, for_everyone=True)
WINNER_NAMED = Change("event.winner_named", _("%(actor)s named %(subject)s the winner."))
CANCELLED = Change("event.cancelled", _("%(actor)s cancelled the event."), shows_values=False, for_everyone=True)
REOPENED = Change("event.reopened", _("%(actor)s reopened the event."), shows_values=False, for_everyone=True)
CODE_RENEWED = Change("event.join_code_renewed", _("%(actor)s made a new join code."))

PICTURE_SIDE = 1200

EDITABLE = (
    "name",
    "game_name",
    "starts_at",
    "time_zone",
    "venue",
    "description",
    "is_listed",
    "sorts_by_last_name",
    "level",
    "preset",
    "reporting",
    "lists",
    "list_deadline",
    "lists_each_round",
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
    "requires_prepayment",
    "refund_deadline",
    "question",
    "allows_guests",
)
_OWN_TO_AN_EVENT = {"id", "weekend", "slug", "name", "status", "join_code", "revision", "version", "created_at"}
_OWN_TO_A_STAGE = {"id", "event", "is_open", "building_ends_at", "cut_checked_at", "set_by_attendance"}
INVITED = Change("staff.invited", _("%(actor)s invited somebody to the staff (%(role)s)."))
JOINED = Change("staff.joined", _("%(actor)s joined the staff (%(role)s)."))
REMOVED = Change(
    "staff.removed",
    _("%(actor)s removed %(subject)s from the staff (%(role)s)."),
    own=_("%(actor)s left the staff (%(role)s)."),
)

EVENT_ROLES = [role for role in Role if role != Role.OWNER]


@transaction.atomic
def create_event(
    actor: User,
    organisation: Organisation,
    *,
    name: str,
    game_key: str,
    format_key: str = "",
    rounds: int | None = None,
    minutes: int | None = None,
    cut: int | None = None,
    league: League | None = None,
    **details: Any,
) -> Event:
    """Create an event of Swiss rounds, then a cut.

    `rounds`, `minutes` and `cut` follow the game's policy unless given.
    """
    require(actor, Permission.CREATE_EVENTS, organisation)
    game = event_game(game_key)
    if not game.has_cards:
        format_key = format_key or game.formats[0].key
        details.setdefault("lists", Event.Lists.NONE)
    details.setdefault("team_size", game.format(format_key).team_size)
    details.setdefault("time_zone", organisation.time_zone or "UTC")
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
    if event.time_zone != "UTC":
        Organisation.objects.filter(pk=organisation.pk, time_zone="").update(time_zone=event.time_zone)
    if event.question:
        follow_event_question(event)
    add_default_stages(event, rounds=rounds, minutes=minutes, cut=cut)
    if league:
        save_league(actor, organisation, league, events=[*Event.objects.filter(leagues=league), event])
    record(event, actor, CREATED, event, after={"game": game_key, "format": format_key})
    if not event.is_imported:
        webhooks.post_event(event, Topic.EVENT_CREATED)
    return event


def update_event(actor: User, event: Event, **details: Any) -> None:
    if unknown := details.keys() - {*EDITABLE, *REGISTRATION_SETTINGS}:
        raise TypeError(f"Not an event's setting: {', '.join(sorted(unknown))}")
    if "name" in details:
        details["name"] = one_line(details["name"])
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        if changes := update_fields(event, details):
            record(event, actor, EDITED, event, before=changes["before"], after=changes["after"])
            event_edited.send(Event, event=event, changed=changes["after"].keys())
            if "question" in changes["after"]:
                follow_event_question(event)
            if changes["after"].keys() & {"starts_at", "venue"}:
                tell_of_move(event)
            fill_places(event)
            if "sorts_by_last_name" in changes["after"]:
                _sort_entries(event)
            if changes["after"].keys() & {"starts_at", "time_zone"}:
                event_rescheduled.send(Event, event=event)


def publish_event(actor: User, event: Event, *, in_chat: bool = True) -> None:
    """Open a draft to everyone. For webhooks, this is when it is created; without `in_chat`, Discord is not told."""
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        if event.is_draft:
            event.is_draft = False
            event.save(update_fields=["is_draft"])
            record(event, actor, PUBLISHED, event)
            webhooks.post_event(event, Topic.EVENT_CREATED, in_chat=in_chat)


def set_picture(actor: User, event: Event, content: bytes | None) -> None:
    """None removes it."""
    require(actor, Permission.MANAGE_EVENT, event)
    prepared = None if content is None else prepare_picture(content, PICTURE_SIDE, "JPEG")
    with event_locked(event):
        use_picture(actor, event, Picture.objects.create(content=prepared).pk if prepared else None)


def use_picture(actor: User, event: Event, picture_id: int | None) -> None:
    """The caller holds the lock."""
    if picture_id != (former := event.picture_id):
        event.picture_id = picture_id
        event.save(update_fields=["picture"])
        _forget_picture(former)
        record(event, actor, PICTURE_CHANGED, event)


def _forget_picture(picture_id: int | None) -> None:
    if picture_id:
        Picture.objects.filter(pk=picture_id, events=None).delete()


def delete_event(actor: User, event: Event, *, seen_entries: int | None = None) -> None:
    """Delete an event for good. The staff of this event alone may not, since its log goes with it."""
    require(actor, Permission.CREATE_EVENTS, event.organisation)
    with event_locked(event):
        if seen_entries is not None and event.entries.count() > seen_entries:
            raise ActionRefusedError(gettext("Somebody registered meanwhile. Nothing was deleted."), "stale")
        event_deleting.send(Event, event=event)
        live.refresh(event, everyone=True)
        profiles = list(Profile.objects.filter(players__event=event))
        guests = _guests_of(event)
        Event.objects.filter(pk=event.pk).delete()
        # A guest who plays, asks or queues elsewhere still needs the account.
        User.objects.filter(pk__in=guests, players=None, claims=None, tickets=None).delete()
        lock_directory(event.organisation_id)
        discard_empty_profiles(profiles)
        _forget_picture(event.picture_id)


def _guests_of(event: Event) -> list[int]:
    """With those who have lost their entry, which only the log remembers."""
    claims = EntryClaim.objects.filter(player__event=event)
    here = Q(pk__in=event.players.values("user")) | Q(pk__in=claims.values("user"))
    guests = User.objects.filter(here | Q(pk__in=event.log.values("actor")), email=None)
    return list(guests.values_list("pk", flat=True))


def renew_join_code(actor: User, event: Event) -> None:
    """The old code and its poster stop working. Those who came by it stay."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event):
        event.join_code = new_join_code()
        event.save(update_fields=["join_code"])
        record(event, actor, CODE_RENEWED, event)


def finish_event(actor: User, event: Event, *, winner: Entry | None = None, seen_round: int | None = None) -> None:
    """Finish between rounds, even early. If no final decided a bracket, first place is shared or goes to `winner`."""
    with event_locked_for(actor, Permission.RUN_ROUNDS, event):
        refuse_if_over(event)
        refuse_if_round_changed(event, seen_round)
        if not event.has_started or progress_of(event).step in (Step.PLAY, Step.PUBLISH):
            raise ActionRefusedError(
                gettext("An event finishes between rounds, once every result is in."), "not_finished"
            )
        refuse_unless_consistent(event, Step.FINISH)
        if winner:
            if winner not in sharing_first_place(event):
                why = gettext("%(name)s does not share first place, and cannot be named the winner.")
                raise ActionRefusedError(why % {"name": winner}, "not_a_leader")
            current_stage(event).qualifiers.filter(entry=winner).update(is_named_winner=True)
            record(event, actor, WINNER_NAMED, winner)
        _set_status(actor, event, Event.Status.FINISHED, FINISHED)
        event_finished.send(Event, event=event)


def cancel_event(actor: User, event: Event) -> None:
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        refuse_if_over(event)
        _set_status(actor, event, Event.Status.CANCELLED, CANCELLED)
        tell_of_cancellation(event)


def reopen_event(actor: User, event: Event) -> None:
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        if event.is_imported:
            why = gettext("An event played elsewhere cannot be reopened. Correct its standings instead.")
            raise ActionRefusedError(why, "imported")
        if event.is_over:
            current_stage(event).qualifiers.update(is_named_winner=False)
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
    store_placings(event)
    record(event, actor, change, event, before={"status": before}, after={"status": status})
    settle_tables(actor, event)
    webhooks.post_event(event, Topic(change.code))


@transaction.atomic
def copy_event(actor: User, source: Event, *, name: str, starts_at: datetime, is_draft: bool = False) -> Event:
    """Copy an event's settings, structure and leagues. Every deadline keeps its distance from the start.

    A draft's copy is always a draft.
    """
    require(actor, Permission.CREATE_EVENTS, source.organisation)
    if source.is_imported:
        raise ActionRefusedError(gettext("An event played elsewhere has no settings to copy."), "imported")
    lock(source)
    event = Event(name=one_line(name), slug=unguessable_slug(name), **_settings_of(source, _OWN_TO_AN_EVENT))
    event.is_draft |= is_draft
    # On the wall clock, so that 19:00 stays 19:00 across a change of summer time.
    shift = starts_at.astimezone(source.zone) - source.starts_at.astimezone(source.zone)
    for field, value in _settings_of(source, _OWN_TO_AN_EVENT).items():
        if isinstance(value, datetime):
            setattr(event, field, value.astimezone(source.zone) + shift)
    event.full_clean()
    event.save()
    for stage in source.stages.all():
        # A preset sizes each evening for its own attendance.
        settings = stage_settings(stage, shift) | (stage.left_to_attendance if source.preset else {})
        Stage.objects.create(event=event, is_open=stage.number == 1, **settings)
    copy_questions(source, event)
    event.leagues.set(League.objects.filter(events=source))
    for each in source.league_weights.all():
        event.league_weights.create(league_id=each.league_id, weight=each.weight)
    record(
        event, actor, CREATED, event, after={"game": event.game_key, "format": event.format_key, "from": source.name}
    )
    webhooks.post_event(event, Topic.EVENT_CREATED)
    event_copied.send(Event, source=source, event=event, actor=actor)
    return event


def stage_settings(stage: Stage, shift: timedelta) -> dict[str, Any]:
    """What a copy that starts `shift` later takes."""
    settings = _settings_of(stage, _OWN_TO_A_STAGE)
    settings["starts_at"] = stage.starts_at and stage.starts_at.astimezone(stage.event.zone) + shift
    return settings


def _settings_of(row: Event | Stage, left_out: set[str]) -> dict[str, object]:
    return {field.attname: getattr(row, field.attname) for field in row._meta.fields if field.name not in left_out}


def invite_staff(actor: User, event: Event, role: str, email: str = "") -> str:
    """Return the invitation's link, which cannot be shown again."""
    with event_locked_for(actor, Permission.MANAGE_STAFF, event):
        if role not in EVENT_ROLES:
            raise ActionRefusedError(gettext("An event has no such role."), "bad_role")
        grant = EventRole(event=event, role=role, invited_email=email)
        link = send_invitation(actor, grant, event.name, "tournaments:invitation")
        record(event, actor, INVITED, after={"role": role})
        return link


@transaction.atomic
def accept_event_role(actor: User, token: str) -> EventRole:
    grant = open_invitation(EventRole.objects.select_for_update(), token)
    take_role(actor, grant, grant.event.staff.all())
    record(grant.event, actor, JOINED, actor, after={"role": grant.role})
    return grant


def remove_staff(actor: User, grant: EventRole) -> None:
    event = grant.event
    with event_locked_for(actor, Permission.MANAGE_STAFF, event, grant):
        record(event, actor, REMOVED, grant.user or "", before={"role": grant.role})
        grant.delete()
        role_removed.send(EventRole, user=grant.user)
