"""Who waits in a weekend's queues, and who may join them."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from accounts.models import User
from accounts.permissions import Actor
from tournaments.models import Entry, Event, Match, Player, Weekend
from tournaments.queries.hall import OVER, SET_ASIDE_FOR
from tournaments.queries.rounds import may_play_again
from weekends.models import Queue, Ticket

OPEN_AFTER_A_START = timedelta(hours=12)


@dataclass(frozen=True)
class QueueLine:
    queue: Queue
    tickets: list[Ticket]
    place: int | None
    """The reader's own, from 1."""

    @property
    def waiting(self) -> int:
        return len(self.tickets)

    @property
    def waits_for_tables(self) -> bool:
        return self.waiting >= self.queue.size

    @property
    def next_pod(self) -> int:
        """How many players the next pod has."""
        return min(self.waiting, self.queue.size)


def queue_lines(weekend: Weekend, reader: Actor) -> list[QueueLine]:
    return [line_of(queue, reader) for queue in weekend.queues.prefetch_related("tickets")]


def line_of(queue: Queue, reader: Actor) -> QueueLine:
    tickets = list(queue.tickets.all())
    own = (place for place, ticket in enumerate(tickets, 1) if ticket.user_id and ticket.user_id == reader.pk)
    return QueueLine(queue, tickets, next(own, None))


def is_weekend_code(weekend: Weekend, code: str) -> bool:
    return constant_time_compare(code, weekend.join_code)


def may_queue_without_code(actor: Actor, weekend: Weekend) -> bool:
    """While the weekend is under way, an account may, and so may a guest who already plays or waits here."""
    if not isinstance(actor, User) or not _is_under_way(weekend):
        return False
    if not actor.is_guest:
        return True
    plays = actor.players.filter(event__weekend=weekend)
    return plays.exists() or actor.tickets.filter(queue__weekend=weekend).exists()


def _is_under_way(weekend: Weekend) -> bool:
    """Otherwise, eight people who sign up from home a week early would start a pod and owe its fee."""
    now = timezone.now()
    is_near = Q(starts_at__range=(now - OPEN_AFTER_A_START, now + SET_ASIDE_FOR))
    events = weekend.events.filter(is_draft=False).exclude(status=Event.Status.CANCELLED)
    return events.filter(is_near | Q(status=Event.Status.RUNNING, pod=None)).exists()


def pod_being_played(ticket: Ticket) -> Event | None:
    """The weekend's pod in which this person has a match to play. Without an account, they are known by name."""
    if ticket.user is None:
        same = Q(entry__folded_name=ticket.folded_name)
    elif ticket.user.is_guest:
        # A new guest's form that is sent twice makes two guests.
        same = Q(user=ticket.user) | Q(entry__folded_name=ticket.folded_name, user__email=None)
    else:
        same = Q(user=ticket.user)
    in_pods = Player.objects.filter(same, event__weekend=ticket.queue.weekend_id, event__pod__isnull=False)
    players = in_pods.filter(entry__status=Entry.Status.ACTIVE).exclude(event__status__in=OVER)
    return next((player.event for player in players.select_related("event", "entry") if _plays_on(player.entry)), None)


def _plays_on(entry: Entry) -> bool:
    matches = Match.objects.filter(round__in=entry.event.rounds.published(), seats__entry=entry)
    return matches.outstanding().exists() or may_play_again(entry)
