"""Getting into an event."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.validators import validate_email
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.profile import create_guest
from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from accounts.wording import one_line
from engine.folding import fold
from tournaments.actions.drops import set_status
from tournaments.actions.waiting import tell_of_place
from tournaments.audit import Change, record
from tournaments.locking import acting, changing
from tournaments.models import Entry, Event, Player
from tournaments.models.entry import MAX_ANSWER_LENGTH
from tournaments.models.event import MAX_ENTRIES
from tournaments.names import MAX_NAME_LENGTH, folded
from tournaments.planner import tell_planner
from tournaments.queries.registration import places_left

REGISTERED = Change("entry.registered", _("Player registered"))


@dataclass(frozen=True)
class Person:
    name: str
    email: str = ""
    user: User | None = None


@dataclass(frozen=True)
class NewEntry:
    people: Sequence[Person]
    team_name: str = ""
    club: str = ""
    is_present: bool = False
    """Standing at the desk, so checked in from the start."""
    answer: str = ""

    @property
    def name(self) -> str:
        joined = " & ".join(one_line(person.name) for person in self.people)
        return one_line(self.team_name) or joined[:MAX_NAME_LENGTH]


def register(
    actor: User, event: Event, *, teammates: Sequence[str] = (), team_name: str = "", answer: str = ""
) -> Entry:
    """With no place left, the entry joins the waiting list."""
    with changing(event):
        _refuse_outside_hours(event)
        if actor.is_guest and not event.allows_guests:
            raise RefusedError(gettext("This event is for players with an account."), "account_needed")
        people = [Person(actor.name, user=actor), *map(Person, teammates)]
        team_name = team_name if event.team_size > 1 else ""
        newcomer = NewEntry(people, team_name, is_present=event.takes_check_ins_by_phone, answer=answer)
        earlier = event.players.filter(user=actor).select_related("entry").first()
        if earlier and earlier.entry.status != Entry.Status.WITHDRAWN:
            raise RefusedError(gettext("You are already registered."), "already_registered")
        if earlier and event.team_size == 1:
            return _register_again(actor, earlier.entry, newcomer)
        if earlier:
            event.players.filter(pk=earlier.pk).update(user=None)
        return create_entries(actor, event, [newcomer], room=places_left(event))[0]


@transaction.atomic
def join_as_guest(
    event: Event, name: str, *, teammates: Sequence[str] = (), team_name: str = "", answer: str = ""
) -> User:
    """For somebody who gave the event's join code. Returns the guest to sign in."""
    check_name(one_line(name))
    guest = create_guest(name)
    register(guest, event, teammates=teammates, team_name=team_name, answer=answer)
    return guest


def add_entries(actor: User, event: Event, newcomers: Sequence[NewEntry]) -> list[Entry]:
    """Opening and closing times do not bind staff. Those past the capacity wait; `admit_entry` lets one in."""
    with acting(actor, Permission.MANAGE_ENTRIES, event):
        refuse_after_registration(event)
        return create_entries(actor, event, newcomers, room=places_left(event))


def add_walk_ins(actor: User, event: Event, names: Sequence[str]) -> list[Entry]:
    """Players without an account, by name alone."""
    return add_entries(actor, event, [NewEntry([Person(name)], is_present=True) for name in names])


def admit_entry(actor: User, entry: Entry) -> None:
    """Give a place to somebody on the waiting list, out of turn and even past the capacity."""
    event = entry.event
    with acting(actor, Permission.MANAGE_ENTRIES, event, entry):
        refuse_after_registration(event)
        if entry.status != Entry.Status.WAITING:
            raise RefusedError(gettext("%(name)s is not on the waiting list.") % {"name": entry}, "not_waiting")
        set_status(actor, entry, Entry.Status.ACTIVE)
        tell_of_place(event, [entry])


def create_entries(
    actor: User | None, event: Event, newcomers: Sequence[NewEntry], *, room: int | None = None
) -> list[Entry]:
    """The step that every way in shares; those past `room` wait. The caller holds the lock and has checked who may."""
    last = event.entries.aggregate(last=Max("number"))["last"] or 0
    if last + len(newcomers) > MAX_ENTRIES:
        raise RefusedError(gettext("An event holds at most %(limit)s entries.") % {"limit": MAX_ENTRIES}, "too_many")
    namesakes = event.entries.values_list("folded_name").annotate(last=Max("namesake")).order_by()
    taken = dict(namesakes.filter(folded_name=folded(newcomers[0].name)) if len(newcomers) == 1 else namesakes)
    entries, now = [], timezone.now()
    for index, newcomer in enumerate(newcomers):
        _check(event, newcomer)
        entry = Entry(event=event, number=last + 1 + index)
        entry.set_name(newcomer.name)
        entry.namesake = taken[entry.folded_name] = taken.get(entry.folded_name, 0) + 1
        entry.club = one_line(newcomer.club)[:MAX_NAME_LENGTH]
        entry.answer = one_line(newcomer.answer)[:MAX_ANSWER_LENGTH]
        entry.status = Entry.Status.ACTIVE if room is None or index < room else Entry.Status.WAITING
        entry.checked_in_at = now if newcomer.is_present and event.takes_check_ins else None
        entries.append(entry)
    Entry.objects.bulk_create(entries)
    Player.objects.bulk_create(
        Player(event=event, entry=entry, position=at, name=one_line(person.name), email=person.email, user=person.user)
        for entry, newcomer in zip(entries, newcomers, strict=True)
        for at, person in enumerate(newcomer.people)
    )
    tell_planner(len(entries), Entry, Player)
    if entries:
        labels = [entry.label for entry in entries]
        record(event, actor, REGISTERED, ", ".join(labels[:10]), after=labels)
    return entries


def rename_entry(entry: Entry, name: str) -> None:
    """It comes after any other entry of that name. The caller holds the lock and has checked who may."""
    if folded(name) != entry.folded_name:
        namesakes = entry.event.entries.filter(folded_name=folded(name))
        entry.namesake = (namesakes.aggregate(last=Max("namesake"))["last"] or 0) + 1
    entry.set_name(name)
    entry.save(update_fields=["name", "folded_name", "sort_name", "namesake"])


def check_name(name: str) -> None:
    if not fold(name) or len(name) > MAX_NAME_LENGTH:
        words = {"name": name[:30], "limit": MAX_NAME_LENGTH}
        raise RefusedError(gettext("A name has 1 to %(limit)s characters: “%(name)s”.") % words, "bad_name")


def refuse_after_registration(event: Event) -> None:
    if event.status != Event.Status.REGISTRATION:
        raise RefusedError(gettext("Registration is closed."), "registration_closed")


def _register_again(actor: User, entry: Entry, newcomer: NewEntry) -> Entry:
    """The entry keeps its list and its paid mark, but not its turn."""
    entry.registered_at = timezone.now()
    entry.checked_in_at = entry.registered_at if newcomer.is_present else None
    entry.answer = one_line(newcomer.answer)[:MAX_ANSWER_LENGTH] or entry.answer
    entry.save(update_fields=["registered_at", "checked_in_at", "answer"])
    set_status(actor, entry, Entry.Status.WAITING if places_left(entry.event) == 0 else Entry.Status.ACTIVE)
    return entry


def _check(event: Event, newcomer: NewEntry) -> None:
    if len(newcomer.people) != event.team_size:
        raise RefusedError(gettext("Players in a team here: %(size)s.") % {"size": event.team_size}, "team_size")
    check_name(newcomer.name)
    for person in newcomer.people:
        check_name(one_line(person.name))
        if person.email:
            validate_email(person.email)


def _refuse_outside_hours(event: Event) -> None:
    refuse_after_registration(event)
    if event.registration_opens_at and event.opens_later:
        when = date_format(timezone.localtime(event.registration_opens_at), "j F Y, H:i (T)")
        raise RefusedError(gettext("Registration opens on %(when)s.") % {"when": when}, "registration_not_open")
    if not event.takes_registrations:
        raise RefusedError(gettext("Registration is closed."), "registration_closed")
