"""Starting a pod: an event of its own, on free tables, for the first players of a queue."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Count, F, Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.organisations import unguessable_slug
from accounts.models import User
from accounts.permissions import Permission, require
from engine.games import Build
from engine.pairing.tables import describe_tables
from notifications.models import Topic
from payments.actions.prizes import TERMS
from tournaments import webhooks
from tournaments.actions.events import CREATED
from tournaments.actions.hall import hold_tables, lock_hall
from tournaments.actions.profiles import lock_directory
from tournaments.actions.registration import NewEntry, Person, create_entries
from tournaments.actions.rounds import SEED_BITS, draw_draft_seats, draw_round, publish_draft
from tournaments.actions.stages import add_only_stage
from tournaments.alerts import alert
from tournaments.audit import Change, record, record_in_weekend
from tournaments.locking import reload
from tournaments.models import Event, Player, Stage, Weekend
from tournaments.queries.bars import refuse_if_barred
from tournaments.queries.hall import Hall, draft_tables
from tournaments.queries.questions import usual_names
from web.errors import ActionRefusedError
from weekends.models import Pod, Queue, Ticket

STARTED = Change("queue.pod_started", _("%(actor)s started the pod “%(subject)s”."))
PLACE_LOST = Change(
    "queue.left",
    _("%(actor)s took %(subject)s out of the queue “%(queue)s”."),
    own=_("%(actor)s left the queue “%(queue)s”."),
)


@contextmanager
def queues_locked(weekend: Weekend, *rows: Queue | Ticket) -> Iterator[None]:
    """Open a transaction, lock the hall, which guards its queues, and reload `rows`."""
    with transaction.atomic():
        # A pod's entries need the directory, which a late entry locks before the hall.
        lock_directory(weekend.organisation_id)
        lock_hall(weekend.pk)
        for row in (weekend, *rows):
            reload(row)
        with timezone.override(ZoneInfo(weekend.time_zone)):
            yield


def delete_ticket(actor: User | None, ticket: Ticket) -> None:
    """The caller holds the lock and has checked who may."""
    queue = ticket.queue
    record_in_weekend(queue.weekend, actor, PLACE_LOST, ticket, person=ticket.user, before={"queue": queue.name})
    ticket.delete()


def start_waiting_pods() -> None:
    """Start the pods that wait. Tables also come free with time, and a server may stop just after freeing some."""
    full = Queue.objects.annotate(waiting=Count("tickets")).filter(waiting__gte=F("size"))
    for weekend in Weekend.objects.filter(pk__in=full.values("weekend")):
        start_pods(weekend)


def start_pods(weekend: Weekend) -> None:
    """Start every pod that has its players and can have tables. The one that filled first goes first."""
    with queues_locked(weekend):
        while any(_start(queue, tickets) for queue, tickets in _full_queues(weekend)):
            pass


def start_short_pod(actor: User, queue: Queue, *, seen_count: int | None = None) -> Event:
    """Start a pod with those who wait, although they are fewer than the queue's size."""
    require(actor, Permission.RUN_ROUNDS, queue.weekend)
    weekend = queue.weekend
    with queues_locked(weekend, queue):
        tickets = _first_in_line(queue)
        if seen_count not in (None, len(tickets)):
            raise ActionRefusedError(gettext("Somebody changed this meanwhile. Look at it again."), "stale")
        if len(tickets) < 2:
            raise ActionRefusedError(gettext("Pairing needs at least two players."), "too_few_entries")
        if event := _start(queue, tickets, actor):
            return event
        raise ActionRefusedError(gettext("Too few tables are free for this pod."), "hall_full")


def _full_queues(weekend: Weekend) -> list[tuple[Queue, list[Ticket]]]:
    full = weekend.queues.annotate(waiting=Count("tickets")).filter(waiting__gte=F("size"))
    heads = [(queue, _first_in_line(queue)) for queue in full]
    return sorted((head for head in heads if len(head[1]) == head[0].size), key=lambda head: head[1][-1].pk)


def _person(ticket: Ticket, event: Event) -> Person:
    """Somebody who plays here under a public name keeps it."""
    name, real_name = usual_names(ticket.user, event) if ticket.user else (ticket.name, "")
    return Person(name, ticket.email, ticket.user, real_name=real_name)


def _first_in_line(queue: Queue) -> list[Ticket]:
    """Enough for a pod, or fewer. Whoever was barred while waiting loses their place."""
    tickets: list[Ticket] = []
    for ticket in queue.tickets.select_related("user"):
        if len(tickets) == queue.size:
            break
        if is_barred(ticket):
            delete_ticket(None, ticket)
        else:
            tickets.append(ticket)
    return tickets


def is_barred(ticket: Ticket) -> bool:
    # It stands for the pod, which does not exist yet.
    event = Event(pk=0, organisation_id=ticket.queue.weekend.organisation_id)
    person = _person(ticket, event)
    try:
        refuse_if_barred(None, event, [Player(name=person.name, email=person.email, user=person.user)])
    except ActionRefusedError:
        return True
    return False


def _start(queue: Queue, tickets: Sequence[Ticket], actor: User | None = None) -> Event | None:
    """Start a pod, unless too few tables are free. Nobody else sees the new event yet, so it needs no lock."""
    tables = Hall(queue.weekend).tables_for_pod(ceil(len(tickets) / queue.format.pod_size))
    if not tables:
        return None
    event = _create_event(actor, queue, len(tickets))
    stage = add_only_stage(event, _system(queue), rounds=_rounds(queue, len(tickets)), minutes=queue.round_minutes)
    people = [_person(each, event) for each in tickets]
    create_entries(actor, event, [NewEntry([person]) for person in people])
    record_in_weekend(queue.weekend, actor, STARTED, event, after={"tables": describe_tables(tables)})
    _take_out_of_queues(queue.weekend, tickets)
    hold_tables(event, also=tables)
    if stage.may_be_drafted:
        draw_draft_seats(actor, stage, secrets.randbits(SEED_BITS))
    if stage.is_limited:
        _call_players(stage, tables)
    else:
        publish_draft(actor, draw_round(actor, event), None)
    return event


def _create_event(actor: User | None, queue: Queue, players: int) -> Event:
    """Create a pod's event, with the prizes of the queue's last pod."""
    weekend, last, now = queue.weekend, queue.pods.last(), timezone.now()
    queue.pods_started += 1
    queue.save(update_fields=["pods_started"])
    name = f"{queue.name} {queue.pods_started}"
    event = Event.objects.create(
        organisation=weekend.organisation,
        weekend=weekend,
        name=name,
        slug=unguessable_slug(name),
        game_key=queue.game_key,
        game_name=queue.game_name,
        format_key=queue.format_key,
        starts_at=now,
        time_zone=weekend.time_zone,
        venue=weekend.venue,
        is_listed=False,
        lists=Event.Lists.NONE,
        capacity=players,
        registration_closes_at=now,
        entry_fee=queue.entry_fee,
        currency=queue.currency,
    )
    Pod.objects.create(event=event, queue=queue)
    for terms in last.event.prizes.values(*TERMS) if last and last.event.currency == event.currency else ():
        event.prizes.create(**terms)
    record(event, actor, CREATED, event, after={"game": event.game_key, "format": event.format_key})
    webhooks.post_event(event, Topic.EVENT_CREATED)
    return event


def _system(queue: Queue) -> str:
    is_drafted = queue.system == Stage.System.SWISS and queue.format.build is Build.DRAFT
    return Stage.System.DRAFT if is_drafted else queue.system


def _rounds(queue: Queue, players: int) -> int | None:
    if queue.system != Stage.System.SWISS:
        return None
    enough = next(rounds for rounds in range(1, players) if queue.format.pod_size**rounds >= players)
    return queue.rounds or enough


def _take_out_of_queues(weekend: Weekend, tickets: Sequence[Ticket]) -> None:
    """Delete these players' places in every queue, so nobody plays two pods at once. The desk's go by name."""
    accounts = Q(user__in=[ticket.user_id for ticket in tickets if ticket.user_id])
    at_desk = Q(user=None, folded_name__in=[ticket.folded_name for ticket in tickets])
    guests = Q(user__email=None, folded_name__in=[ticket.folded_name for ticket in tickets if not ticket.user_id])
    Ticket.objects.filter(pk__in=[ticket.pk for ticket in tickets]).delete()
    for ticket in Ticket.objects.filter(accounts | at_desk | guests, queue__weekend=weekend):
        delete_ticket(None, ticket)


def _call_players(stage: Stage, tables: Sequence[int]) -> None:
    """Tell a limited pod where to sit. A constructed one is told by its first round."""
    seats, tables_of_pod = {seat.entry_id: seat for seat in stage.draft_seats.all()}, draft_tables(stage)

    def wording(player: Player) -> tuple[str, str]:
        seat = seats.get(player.entry_id)
        words = {"tables": describe_tables(tables_of_pod[seat.pod] if seat else tables), "seat": seat and seat.seat}
        body = _("Go to tables %(tables)s, seat %(seat)s.") if seat else _("Go to tables %(tables)s.")
        return gettext("Your pod is starting"), body % words

    alert(stage.event, stage.event.players.all(), wording, tag="table")
