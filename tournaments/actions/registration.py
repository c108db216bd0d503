"""Registering for an event, by oneself or by staff, and the names under which one plays."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.core.validators import validate_email
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.people import create_guest
from accounts.models import User
from accounts.permissions import Permission
from accounts.queries import lock_account
from engine.folding import fold
from tournaments import live
from tournaments.actions.drops import set_status
from tournaments.actions.profiles import assign_profiles
from tournaments.actions.questions import Answers, as_text_answer, forget_details, refuse_unanswered, store_answers
from tournaments.actions.rounds import rename_in_snapshots
from tournaments.audit import Change, record, update_fields
from tournaments.confirmations import confirm_registration, is_last_day, tell_of_place
from tournaments.locking import event_locked, event_locked_for
from tournaments.models import Entry, Event, Player, Profile
from tournaments.models.event import MAX_ENTRIES
from tournaments.names import MAX_NAME_LENGTH, folded
from tournaments.queries.bars import refuse_if_barred
from tournaments.queries.questions import asked_by, unanswered_by, usual_names
from tournaments.queries.registration import RosterEntry, needs_code, places_left, preview_roster
from tournaments.signals import paid_marked, player_registered
from web.database import analyze_tables
from web.dates import format_date
from web.errors import ActionRefusedError
from web.text import one_line

REGISTERED = Change(
    "entry.registered", _("%(actor)s registered %(after)s."), own=_("%(actor)s registered."), shows_values=False
)
PLAYER_EDITED = Change(
    "player.edited", _("%(actor)s changed the details of %(subject)s."), own=_("%(actor)s changed their details.")
)


@dataclass(frozen=True)
class Person:
    name: str
    email: str = ""
    user: User | None = None
    real_name: str = field(default="", kw_only=True)
    answers: Answers = field(default_factory=dict, kw_only=True)
    answered_at: Mapping[int, datetime] = field(default_factory=dict, kw_only=True)
    """By question's id, where a roster dates a consent."""
    profile: Profile | None = None
    """Who staff say that this is; an unsaved one for somebody new. Without it, the account or the name decides."""


@dataclass(frozen=True)
class NewEntry:
    people: Sequence[Person]
    team_name: str = ""
    club: str = ""
    is_present: bool = False
    """Standing at the desk, so checked in from the start."""

    @property
    def name(self) -> str:
        joined = " & ".join(one_line(person.name) for person in self.people)
        return one_line(self.team_name) or joined[:MAX_NAME_LENGTH]


@transaction.atomic
def register(
    actor: User,
    event: Event,
    *,
    teammates: Sequence[str] = (),
    team_name: str = "",
    name: str = "",
    real_name: str | None = None,
    answers: Answers | None = None,
    answer: str = "",
    has_code: bool = False,
) -> Entry:
    """With no place left, the entry joins the waiting list. A guest must have given the join code: `has_code`.

    `name` is the public one, and `answer` answers the first text question.
    """
    lock_account(actor)
    with event_locked(event):
        _refuse_outside_hours(event)
        if actor.is_guest and not event.allows_guests:
            raise ActionRefusedError(gettext("This event is for players with an account."), "account_needed")
        if needs_code(actor, event) and not has_code:
            raise ActionRefusedError(gettext("Without an account, you need this event’s join code."), "code_needed")
        name, real_name = names_to_register(actor, event, one_line(name), real_name)
        people = [Person(name, user=actor, real_name=real_name), *map(Person, teammates)]
        team_name = team_name if event.team_size > 1 else ""
        newcomer = NewEntry(people, team_name, is_present=event.takes_check_ins_by_phone)
        earlier = event.players.filter(user=actor).select_related("entry").first()
        if earlier and earlier.entry.status != Entry.Status.WITHDRAWN:
            raise ActionRefusedError(gettext("You are already registered."), "already_registered")
        if earlier and event.team_size == 1:
            entry = _register_again(actor, earlier.entry, newcomer)
        else:
            if earlier:
                forget_details(event.players.filter(pk=earlier.pk))
                event.players.filter(pk=earlier.pk).update(user=None)
            entry = create_entries(actor, event, [newcomer], room=places_left(event))[0]
        _answer_on_registering(entry.players.get(position=0), answers, answer)
        player_registered.send(Entry, entry=entry)
        confirm_registration(entry)
        return entry


@transaction.atomic
def join_as_guest(event: Event, name: str, **details: Any) -> User:
    """Register somebody who gave the event's join code, with `register`'s details. Returns the guest to sign in."""
    check_name(one_line(name))
    guest = create_guest(name)
    register(guest, event, has_code=True, **details)
    return guest


def add_entries(actor: User, event: Event, newcomers: Sequence[NewEntry]) -> list[Entry]:
    """Add entries for staff, at any time. Those past the capacity wait; `admit_entry` lets one in."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event):
        refuse_after_registration(event)
        return create_entries(actor, event, newcomers, room=places_left(event))


def add_walk_ins(actor: User, event: Event, names: Sequence[str]) -> list[Entry]:
    """Add players without an account, by name alone."""
    return add_entries(actor, event, [NewEntry([Person(name)], is_present=True) for name in names])


def admit_entry(actor: User, entry: Entry) -> None:
    """Give a place to somebody on the waiting list, out of turn and even past the capacity."""
    event = entry.event
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event, entry):
        refuse_after_registration(event)
        if entry.status != Entry.Status.WAITING:
            raise ActionRefusedError(gettext("%(name)s is not on the waiting list.") % {"name": entry}, "not_waiting")
        set_status(actor, entry, Entry.Status.ACTIVE)
        live.refresh(event, entries=event.entries.waiting())
        tell_of_place(event, [entry])


def create_entries(
    actor: User | None, event: Event, newcomers: Sequence[NewEntry], *, room: int | None = None
) -> list[Entry]:
    """Create entries, of which those past `room` wait. The caller holds the lock and has checked who may."""
    last = event.entries.aggregate(last=Max("number"))["last"] or 0
    if last + len(newcomers) > MAX_ENTRIES:
        raise ActionRefusedError(
            gettext("An event holds at most %(limit)s entries.") % {"limit": MAX_ENTRIES}, "too_many"
        )
    namesakes = event.entries.values_list("folded_name").annotate(last=Max("namesake")).order_by()
    taken = dict(namesakes.filter(folded_name=folded(newcomers[0].name)) if len(newcomers) == 1 else namesakes)
    entries, now = [], timezone.now()
    for index, newcomer in enumerate(newcomers):
        _check(event, newcomer)
        entry = Entry(event=event, number=last + 1 + index)
        entry.set_name(newcomer.name)
        entry.namesake = taken[entry.folded_name] = taken.get(entry.folded_name, 0) + 1
        entry.club = one_line(newcomer.club)[:MAX_NAME_LENGTH]
        entry.reminded_for = event.starts_at if newcomer.is_present and is_last_day(event) else None
        entry.status = Entry.Status.ACTIVE if room is None or index < room else Entry.Status.WAITING
        entry.checked_in_at = now if newcomer.is_present and event.takes_check_ins else None
        entries.append(entry)
    Entry.objects.bulk_create(entries)
    players = [
        Player(
            event=event,
            entry=entry,
            position=at,
            name=one_line(person.name),
            real_name=one_line(person.real_name),
            email=person.email,
            user=person.user,
            profile=person.profile,
        )
        for entry, newcomer in zip(entries, newcomers, strict=True)
        for at, person in enumerate(newcomer.people)
    ]
    refuse_if_barred(actor, event, players)
    assign_profiles(event, players)
    Player.objects.bulk_create(players)
    people = list(zip(players, (person for newcomer in newcomers for person in newcomer.people), strict=True))
    dates = {(player.pk, pk): at for player, person in people for pk, at in person.answered_at.items()}
    store_answers(event, [(player, person.answers) for player, person in people], by_staff=True, dates=dates)
    analyze_tables(len(entries), Entry, Player, Profile)
    if entries:
        labels = [entry.label for entry in entries]
        record(event, actor, REGISTERED, ", ".join(labels[:10]), after=labels)
    return entries


def rename_entry(entry: Entry, name: str) -> None:
    """Rename the entry, numbering it after its new namesakes. The caller holds the lock and has checked who may."""
    if folded(name) != entry.folded_name:
        namesakes = entry.event.entries.filter(folded_name=folded(name))
        entry.namesake = (namesakes.aggregate(last=Max("namesake"))["last"] or 0) + 1
    entry.set_name(name)
    entry.save(update_fields=["name", "folded_name", "sort_name", "namesake"])


def check_name(name: str) -> None:
    if not fold(name) or len(name) > MAX_NAME_LENGTH:
        words = {"name": name[:30], "limit": MAX_NAME_LENGTH}
        raise ActionRefusedError(gettext("A name has 1 to %(limit)s characters: “%(name)s”.") % words, "bad_name")


def refuse_after_registration(event: Event) -> None:
    if event.status != Event.Status.REGISTRATION:
        raise ActionRefusedError(gettext("Registration is closed."), "registration_closed")


def names_to_register(actor: User, event: Event, name: str, real_name: str | None) -> tuple[str, str]:
    """Somebody who takes another public name is known to the desk by their account's, unless they give a third."""
    usual_name, usual_real_name = usual_names(actor, event)
    name, real_name = name or usual_name, one_line(usual_real_name if real_name is None else real_name)
    return name, real_name or (actor.name if name != actor.name else "")


def _answer_on_registering(player: Player, answers: Answers | None, answer: str) -> None:
    event = player.event
    given = {**(as_text_answer(event, answer) if answer else {}), **(answers or {})}
    store_answers(event, [(player, given)], by_staff=False)
    # The API has always let a caller leave a lone text question unanswered.
    if answers is not None or [each.label for each in asked_by(event)] != [event.question]:
        refuse_unanswered(unanswered_by(player))


def _register_again(actor: User, entry: Entry, newcomer: NewEntry) -> Entry:
    """The entry keeps its list and its paid mark, but not its turn."""
    entry.registered_at = timezone.now()
    entry.checked_in_at = entry.registered_at if newcomer.is_present else None
    entry.save(update_fields=["registered_at", "checked_in_at"])
    entry.players.update(real_name=newcomer.people[0].real_name)
    if entry.name != newcomer.name:
        rename_own_player(actor, entry.players.get(), newcomer.name)
        entry.refresh_from_db()
    set_status(actor, entry, Entry.Status.WAITING if places_left(entry.event) == 0 else Entry.Status.ACTIVE)
    return entry


def _check(event: Event, newcomer: NewEntry) -> None:
    if len(newcomer.people) != event.team_size:
        raise ActionRefusedError(gettext("Players in a team here: %(size)s.") % {"size": event.team_size}, "team_size")
    check_name(newcomer.name)
    for person in newcomer.people:
        check_name(one_line(person.name))
        if person.real_name:
            check_name(one_line(person.real_name))
        if person.email:
            validate_email(person.email)


def _refuse_outside_hours(event: Event) -> None:
    refuse_after_registration(event)
    if event.registration_opens_at and event.opens_later:
        when = format_date(timezone.localtime(event.registration_opens_at), "j F Y, H:i (T)")
        raise ActionRefusedError(gettext("Registration opens on %(when)s.") % {"when": when}, "registration_not_open")
    if not event.takes_registrations:
        raise ActionRefusedError(gettext("Registration is closed."), "registration_closed")


def import_roster(
    actor: User, event: Event, source: bytes | str, roles: Sequence[str] = (), unticked: Collection[int] = ()
) -> list[Entry]:
    """Add those who are not in the event yet, but for the `unticked` indexes of the preview's entries.

    An email only receives the private link: it links no account.
    """
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event):
        entries = enumerate(preview_roster(event, source, roles).entries)
        wanted = [entry for index, entry in entries if not entry.is_known and index not in unticked]
        added = add_entries(actor, event, [_new_entry(entry) for entry in wanted])
        if paid := [entry for entry, listed in zip(added, wanted, strict=True) if listed.has_paid]:
            paid_marked.send(Event, event=event, entries=paid, paid=True, actor=actor)
        return added


def _new_entry(entry: RosterEntry) -> NewEntry:
    first = entry.players[0]
    people = [
        Person(each.name, each.email, real_name=each.real_name, answers=each.answers, answered_at=each.answered_at)
        for each in entry.players
    ]
    # Between single players, a team is what they train with.
    return NewEntry(people, first.team, first.club) if people[1:] else NewEntry(people, club=first.club or first.team)


def rename_own_player(user: User, player: Player, name: str) -> None:
    """A team that is named after its players follows. The caller holds the lock."""
    entry = player.entry
    check_name(name)
    is_named_after_players = entry.name == NewEntry([Person(each.name) for each in entry.players.all()]).name
    before, after = {"name": player.name}, {"name": name}
    update_fields(player, after)
    record(entry.event, user, PLAYER_EDITED, entry, before=before, after=after, entries=[entry])
    if is_named_after_players:
        rename_entry(entry, NewEntry([Person(each.name) for each in entry.players.all()]).name)
        show_new_name(entry)
    elif entry.event.has_started:
        live.refresh(entry.event, everyone=True)


def show_new_name(entry: Entry) -> None:
    event = entry.event
    if event.team_size == 1:
        entry.players.update(name=entry.name)
    rename_in_snapshots(entry)
    live.refresh(event, everyone=True)
