"""What players are told before an event: their confirmation, a reminder the day before, a move or a cancellation.

Each message says when and where, and what the apps above have to add. It replaces the last one, if that has not left.
"""

from collections.abc import Callable, Iterable
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone, translation
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from accounts.models import Role
from tournaments.alerts import Wording, alert, withdraw_alerts
from tournaments.locking import event_locked
from tournaments.models import Entry, Event, Player
from tournaments.queries.questions import players_owing_answers
from web.dates import format_date

TAG = "place"
REMINDER_NOTICE = timedelta(days=1)

Lines = Callable[[Player], Iterable[str]]
"""A player's sentences, in the active language."""
Contributor = Callable[[Event, QuerySet[Player]], Lines]

_contributors: list[Contributor] = []


def adds_to_confirmation(contributor: Contributor) -> Contributor:
    """Register an app's sentences. It reads what it needs once, for all the players."""
    _contributors.append(contributor)
    # Whatever the order of imports: the shop's address follows the place, then come payments and lists.
    _contributors.sort(key=lambda each: each.__module__, reverse=True)
    return contributor


def confirm_registration(entry: Entry) -> None:
    """For a player who has just registered, and so needs no push. The caller holds the lock."""
    event = entry.event

    def wording(_player: Player) -> tuple[str, str]:
        if entry.is_active:
            return _("Registration confirmed"), _("You are registered.")
        return _("Waiting list"), _("The event is full: you are on the waiting list.")

    _tell(event, event.entries.filter(pk=entry.pk), wording, by_push=False)


def tell_of_place(event: Event, entries: list[Entry]) -> None:
    def wording(_player: Player) -> tuple[str, str]:
        return _("You have a place"), _("A place came free and it is yours. Withdraw if you cannot come.")

    _tell(event, event.entries.filter(pk__in=[entry.pk for entry in entries]), wording)


def tell_of_move(event: Event) -> None:
    """Its time or its venue has changed."""

    def wording(_player: Player) -> tuple[str, str]:
        return _("New time or place"), _("This event has moved. Withdraw if you cannot come.")

    if event.status == Event.Status.REGISTRATION and event.starts_at > timezone.now():
        _tell(event, event.entries.expected(), wording)
    else:
        take_back_messages(event, event.players.all())


def tell_of_cancellation(event: Event) -> None:
    def wording(_player: Player) -> tuple[str, str]:
        return _("Event cancelled"), _("This event is cancelled.")

    if event.starts_at > timezone.now() and not event.has_started:
        _tell(event, event.entries.expected(), wording)
        # If it is reopened, a reminder must follow.
        event.entries.update(reminded_for=None)


def take_back_messages(event: Event, players: QuerySet[Player]) -> None:
    withdraw_alerts(event, players, TAG)


def send_reminders() -> None:
    """Remind those who have a place, once for each start time, in the last day before it."""

    def wording(_player: Player) -> tuple[str, str]:
        return _("Reminder"), _("You are registered. Withdraw if you cannot come.")

    for event in _imminent().filter(
        Exists(_not_reminded(Entry.objects.filter(event=OuterRef("pk")), OuterRef("starts_at")))
    ):
        # A player without an account has no language of their own.
        owners = event.organisation.staff.filter(role=Role.OWNER, user__isnull=False)
        language = owners.values_list("user__language", flat=True).first() or settings.LANGUAGE_CODE
        with event_locked(event), translation.override(language):
            if _imminent().filter(pk=event.pk).exists():
                _tell(event, _not_reminded(event.entries.all(), event.starts_at), wording)


def is_last_day(event: Event) -> bool:
    """Whoever is told of the event now needs no other reminder."""
    return event.starts_at - REMINDER_NOTICE <= timezone.now()


def _imminent() -> QuerySet[Event]:
    now = timezone.now()
    upcoming = Event.objects.filter(status=Event.Status.REGISTRATION, is_draft=False)
    return upcoming.filter(starts_at__gt=now, starts_at__lte=now + REMINDER_NOTICE)


def _not_reminded(entries: QuerySet[Entry], start: object) -> QuerySet[Entry]:
    is_due = Q(reminded_for=None) | Q(reminded_for__lt=start) | Q(reminded_for__gt=start)
    return entries.filter(is_due, status=Entry.Status.ACTIVE)


def _tell(event: Event, entries: QuerySet[Entry], wording: Wording, *, by_push: bool = True) -> None:
    if event.is_draft:
        return
    players = event.players.filter(entry__in=entries)
    readers: list[Lines] = []

    def details(player: Player) -> str:
        if not readers:
            readers.extend(contribute(event, players) for contribute in (_when_and_where, *_contributors, _left_to_do))
        return "\n".join(line for lines in readers for line in lines(player))

    until = int(event.starts_at.timestamp()) if event.starts_at > timezone.now() else None
    alert(event, players, wording, tag=TAG, by_push=by_push, details=details, until=until)
    entries.update(reminded_for=event.starts_at if is_last_day(event) else None)


def _when_and_where(event: Event, _players: QuerySet[Player]) -> Lines:
    def lines(_player: Player) -> Iterable[str]:
        start = format_date(event.starts_at.astimezone(event.zone), "l j F Y, H:i")
        yield _("When: %(when)s") % {"when": f"{capfirst(start)} ({event.time_zone})"}
        yield _("Where: %(where)s") % {"where": place_of(event)}

    return lines


def _left_to_do(event: Event, players: QuerySet[Player]) -> Lines:
    is_on = event.status != Event.Status.CANCELLED
    owing = set(players_owing_answers(event).filter(pk__in=players).values_list("pk", flat=True))

    def lines(player: Player) -> Iterable[str]:
        if is_on and event.takes_check_ins and not player.entry.checked_in_at:
            yield _("Check in, or you may lose your place.")
        if is_on and player.pk in owing:
            yield _("The organiser needs some answers from you.")

    return lines


def place_of(event: Event) -> str:
    return event.venue or str(event.organisation)
