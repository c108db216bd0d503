"""Getting into an event."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Max
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from accounts.wording import one_line
from engine.folding import fold
from tournaments.audit import Change, record
from tournaments.locking import acting, changing
from tournaments.models import Entry, Event, Player

REGISTERED = Change("entry.registered", _("Player registered"))

MAX_ENTRIES = 20_000
MAX_NAME_LENGTH = 100


@dataclass(frozen=True)
class Person:
    name: str
    email: str = ""
    user: User | None = None


@dataclass(frozen=True)
class NewEntry:
    people: Sequence[Person]
    team_name: str = ""

    @property
    def name(self) -> str:
        joined = " & ".join(one_line(person.name) for person in self.people)
        return one_line(self.team_name) or joined[:MAX_NAME_LENGTH]


def register(actor: User, event: Event, *, teammates: Sequence[str] = (), team_name: str = "") -> Entry:
    with changing(event):
        _refuse_unless_open(event)
        earlier = event.players.filter(user=actor).select_related("entry").first()
        if earlier and earlier.entry.status != Entry.Status.WITHDRAWN:
            raise RefusedError(gettext("You are already registered."), "already_registered")
        if earlier:
            earlier.entry.delete()
        people = [Person(actor.name, user=actor), *map(Person, teammates)]
        return create_entries(actor, event, [NewEntry(people, team_name)])[0]


def add_entries(actor: User, event: Event, newcomers: Sequence[NewEntry]) -> list[Entry]:
    with acting(actor, Permission.MANAGE_ENTRIES, event):
        _refuse_unless_open(event)
        return create_entries(actor, event, newcomers)


def add_walk_ins(actor: User, event: Event, names: Sequence[str]) -> list[Entry]:
    """Players without an account, by name alone."""
    return add_entries(actor, event, [NewEntry([Person(name)]) for name in names])


def create_entries(actor: User | None, event: Event, newcomers: Sequence[NewEntry]) -> list[Entry]:
    """The step that every way in shares. The caller holds the lock and has checked who may."""
    last = event.entries.aggregate(last=Max("number"))["last"] or 0
    if last + len(newcomers) > MAX_ENTRIES:
        raise RefusedError(gettext("An event holds at most %(limit)s entries.") % {"limit": MAX_ENTRIES}, "too_many")
    namesakes = event.entries.values_list("folded_name").annotate(last=Max("namesake")).order_by()
    taken = dict(namesakes.filter(folded_name=fold(newcomers[0].name)) if len(newcomers) == 1 else namesakes)
    entries = []
    for number, newcomer in enumerate(newcomers, last + 1):
        _check(event, newcomer)
        folded = fold(newcomer.name)[:300]
        taken[folded] = taken.get(folded, 0) + 1
        entries.append(
            Entry(event=event, number=number, name=newcomer.name, folded_name=folded, namesake=taken[folded])
        )
    Entry.objects.bulk_create(entries)
    Player.objects.bulk_create(
        Player(event=event, entry=entry, position=at, name=one_line(person.name), email=person.email, user=person.user)
        for entry, newcomer in zip(entries, newcomers, strict=True)
        for at, person in enumerate(newcomer.people)
    )
    if entries:
        labels = [entry.label for entry in entries]
        record(event, actor, REGISTERED, ", ".join(labels[:10]), after=labels)
    return entries


def _check(event: Event, newcomer: NewEntry) -> None:
    if len(newcomer.people) != event.team_size:
        raise RefusedError(gettext("Players in a team here: %(size)s.") % {"size": event.team_size}, "team_size")
    for name in (newcomer.name, *(one_line(person.name) for person in newcomer.people)):
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            words = {"name": name[:30], "limit": MAX_NAME_LENGTH}
            raise RefusedError(gettext("A name has 1 to %(limit)s characters: “%(name)s”.") % words, "bad_name")


def _refuse_unless_open(event: Event) -> None:
    if event.status != Event.Status.REGISTRATION:
        raise RefusedError(gettext("Registration is closed."), "registration_closed")
