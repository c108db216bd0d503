"""Who has a place, who waits, who is here, who claims an entry, and whom a roster would add."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext
from rapidfuzz import fuzz

from accounts.models import User
from accounts.permissions import Actor
from engine.folding import fold
from engine.roster import Column, Note
from tournaments.models import Entry, EntryClaim, Event, Player, Question
from tournaments.queries.questions import players_owing_answers
from tournaments.roster_columns import RosterPlayer, read_players
from web.errors import ActionRefusedError

_ACTIVE = Q(status=Entry.Status.ACTIVE)
_EXPECTED = Q(status__in=[Entry.Status.ACTIVE, Entry.Status.WAITING])

GROUPS = {
    "registered": _ACTIVE,
    "waiting": Q(status=Entry.Status.WAITING),
    "absent": _EXPECTED & Q(checked_in_at=None),
    "unpaid": _ACTIVE & Q(is_paid=False),
    "left": ~_EXPECTED,
}
"""The desk's filters."""
MOST_LOOKALIKES = 5
ALIKE_PERCENT = 85


@dataclass(frozen=True)
class Headcount:
    registered: int
    waiting: int
    absent: int
    unpaid: int
    left: int


def headcount_of(event: Event) -> Headcount:
    return Headcount(**event.entries.aggregate(**{name: Count("pk", filter=rule) for name, rule in GROUPS.items()}))


def places_left(event: Event) -> int | None:
    """Count the free places, or return None when there is no limit."""
    return None if event.capacity is None else max(0, event.capacity - event.entries.active().count())


def place_in_line(entry: Entry) -> int:
    """Return an entry's place in the waiting list, from 1."""
    earlier = Q(registered_at__lt=entry.registered_at) | Q(registered_at=entry.registered_at, number__lte=entry.number)
    return Entry.objects.filter(earlier, event=entry.event_id, status=Entry.Status.WAITING).count()


def find_entries(event: Event, words: str = "", group: str = "") -> QuerySet[Entry]:
    """Search entries for staff: by the words of a public, real or teammate's name, an email, a club or an answer."""
    entries: QuerySet[Entry] = event.entries.filter(GROUPS.get(group, Q()))
    if group == "waiting":
        entries = event.entries.waiting()
    elif group == "unanswered":
        entries = entries.filter(pk__in=entries_owing_answers(event))
    real = event.players.exclude(real_name="").values_list("entry", "real_name")
    for word in words.replace(",", " ").split()[:5]:
        players = event.players.filter(Q(name__icontains=word) | Q(email__iexact=word) | Q(user__email=word.lower()))
        named = Q(folded_name__contains=fold(word)) | Q(club__icontains=word)
        named |= Q(pk__in=[entry for entry, name in real if fold(word) in fold(name)])
        answered = event.players.filter(answers__question__kind=Question.Kind.TEXT, answers__value__iexact=word)
        entries = entries.filter(named | Q(pk__in=players.values("entry")) | Q(pk__in=answered.values("entry")))
    return entries


def entries_owing_answers(event: Event) -> QuerySet[Entry]:
    return event.entries.expected().filter(pk__in=players_owing_answers(event).values("entry"))


def players_without_account(event: Event) -> QuerySet[Player]:
    """Those whom a private link serves, by name. What a deleted account left behind is nobody's to take."""
    players = event.players.filter(user__email=None).exclude(entry__status=Entry.Status.WITHDRAWN)
    players = players.exclude(name__in=event.log.filter(change="player.erased").values("subject"))
    return players.select_related("entry").order_by("entry", "position")


def needs_code(user: User, event: Event) -> bool:
    """A guest was let into one event only: another takes its own join code."""
    return user.is_guest and not event.players.filter(user=user).exists()


@dataclass(frozen=True)
class RosterEntry:
    players: Sequence[RosterPlayer]
    is_known: bool
    """Already in the event, so reading a longer copy of the same file adds only the newcomers."""

    @property
    def has_paid(self) -> bool:
        return all(player.has_paid for player in self.players)


@dataclass(frozen=True)
class RosterPreview:
    entries: list[RosterEntry]
    notes: Sequence[Note]
    columns: Sequence[Column]

    @property
    def newcomers(self) -> list[RosterEntry]:
        return [entry for entry in self.entries if not entry.is_known]


def preview_roster(event: Event, source: bytes | str, roles: Sequence[str] = ()) -> RosterPreview:
    players, notes, columns = read_players(event, source, roles)
    known = _already_in(event, players)
    teams = _teams(players, event.team_size)
    entries = [RosterEntry(team, known.issuperset(map(id, team))) for team in teams]
    return RosterPreview(entries, notes, columns)


def _already_in(event: Event, listed: Sequence[RosterPlayer]) -> set[int]:
    """Each player of the event stands for one row at most: by email, or else by name if no two emails disagree."""
    emails_of: defaultdict[str, list[str]] = defaultdict(list)
    name_of_account = {}
    names = {fold(player.name) for player in listed}
    for name, real_name, email, account in event.players.values_list("name", "real_name", "email", "user__email"):
        # A list of real names must not add somebody again, and publish theirs.
        name = real_name if fold(name) not in names and fold(real_name) in names else name
        emails_of[fold(name)].append(email or account or "")
        if account:
            name_of_account[account] = (fold(name), email or account)
    known = set()
    for player in listed:
        name, email = name_of_account.pop(player.email, (fold(player.name), player.email))
        if email and email in emails_of[name]:
            emails_of[name].remove(email)
            known.add(id(player))
    for player in listed:
        emails = emails_of[fold(player.name)]
        if id(player) not in known and emails and (not player.email or "" in emails):
            emails.remove("" if "" in emails else emails[0])
            known.add(id(player))
    return known


def _teams(players: Sequence[RosterPlayer], size: int) -> list[list[RosterPlayer]]:
    """Group players by the team column; without one, by row if a row holds several, or else in the file's order."""
    if size == 1:
        return [[player] for player in players]
    by_row = len({player.line for player in players}) < len(players)
    teams: defaultdict[object, list[RosterPlayer]] = defaultdict(list)
    key: object = None
    for player in players:
        if player.team or by_row:
            key = fold(player.team) or player.line
        elif key is None or len(teams[key]) >= size:
            # Merged cells name a team on its first row only.
            key = player.line
        teams[key].append(player)
    for team in teams.values():
        if len(team) != size:
            words = {"line": team[0].line, "name": team[0].team or team[0].name, "count": len(team), "size": size}
            message = gettext("Line %(line)s, %(name)s: a team has %(size)s players here, not %(count)s.")
            raise ActionRefusedError(message % words, "team_size")
    return list(teams.values())


def claim_of(visitor: Actor, event: Event) -> EntryClaim | None:
    if not isinstance(visitor, User):
        return None
    return visitor.claims.filter(player__event=event).select_related("player__entry").first()


def pending_claims(event: Event) -> QuerySet[EntryClaim]:
    """Return the claims that wait for staff, without those of people who have since got in another way."""
    playing = event.players.filter(user__isnull=False).exclude(entry__status=Entry.Status.WITHDRAWN)
    claims = EntryClaim.objects.filter(player__event=event, is_refused=False).exclude(user__in=playing.values("user"))
    return claims.select_related("player__entry", "user")


def players_named_like(event: Event, name: str) -> list[Player]:
    """Find the players whom this name may mean. A name in use on a phone counts only if it is the very same."""
    players, typed = players_without_account(event), _words(name)
    alike = [
        pk
        for pk, written, user in players.values_list("pk", "name", "user")
        if (_words(written) == typed if user else _are_alike(_words(written), typed))
    ]
    found = players.filter(pk__in=alike[:500])
    return sorted(found, key=lambda player: -fuzz.ratio(_words(player.name), typed))[:MOST_LOOKALIKES]


def _words(name: str) -> list[str]:
    return sorted(re.findall(r"\w+", fold(name))) or [name]


def _are_alike(one: list[str], other: list[str]) -> bool:
    """The desk may have written “Zoé”, “Martin Zoe” or “Zoé M.” for Zoé Martin, or misspelt her."""
    if fuzz.ratio(" ".join(one), " ".join(other)) >= ALIKE_PERCENT:
        return True
    return _shortens(one, other) or _shortens(other, one)


def _shortens(short: list[str], full: list[str]) -> bool:
    return all(any(word.startswith(start) for word in full) for start in short)
