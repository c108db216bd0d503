"""Setting up a queue, and joining or leaving one."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.actions.people import create_guest
from accounts.models import User
from accounts.permissions import Permission, require
from accounts.queries import lock_account
from tournaments.actions.registration import check_name
from tournaments.audit import Change, record_in_weekend
from tournaments.models import Weekend
from tournaments.names import folded
from web.errors import ActionRefusedError
from web.text import one_line
from weekends.actions.pods import delete_ticket, is_barred, queues_locked, start_pods
from weekends.models import Queue, Ticket
from weekends.queries.queues import is_weekend_code, may_queue_without_code, pod_being_played

CREATED = Change("queue.created", gettext_lazy("%(actor)s created the queue “%(subject)s”."))
EDITED = Change("queue.edited", gettext_lazy("%(actor)s changed the queue “%(subject)s”."))
DELETED = Change("queue.deleted", gettext_lazy("%(actor)s deleted the queue “%(subject)s”."))
JOINED = Change(
    "queue.joined",
    gettext_lazy("%(actor)s added %(subject)s to the queue “%(queue)s”."),
    own=gettext_lazy("%(actor)s joined the queue “%(queue)s”."),
)

SETTINGS = ("name", "game_name", "size", "system", "rounds", "round_minutes", "entry_fee", "currency", "is_open")
MOST_QUEUES = 50
LONGEST_QUEUE = 500


def save_queue(actor: User, weekend: Weekend, queue: Queue | None, **settings: Any) -> Queue:
    """Create or change a queue. Its fee and its format are fixed while players wait, since they chose it by them."""
    require(actor, Permission.MANAGE_EVENT, weekend)
    with queues_locked(weekend, *filter(None, [queue])):
        if queue is None and weekend.queues.count() >= MOST_QUEUES:
            raise ActionRefusedError(_("A weekend has at most %(limit)s queues.") % {"limit": MOST_QUEUES}, "too_many")
        queue = queue or Queue(weekend=weekend)
        offer, before = _offer_of(queue), _logged(queue) if queue.pk else {}
        for name, value in settings.items():
            setattr(queue, name, one_line(value) if name in ("name", "game_name") else value)
        queue.full_clean()
        queue.check_format()
        if queue.pk and offer != _offer_of(queue) and queue.tickets.exists():
            raise ActionRefusedError(_("The format and the fee cannot change while players wait."), "players_waiting")
        queue.save()
        if after := {name: value for name, value in _logged(queue).items() if value != before.get(name)}:
            changed = {name: value for name, value in before.items() if name in after}
            record_in_weekend(weekend, actor, EDITED if before else CREATED, queue, before=changed or None, after=after)
        start_pods(weekend)
        return queue


def _logged(queue: Queue) -> dict[str, Any]:
    """Its settings for the log, which knows neither its game nor its currency."""
    values = {name: getattr(queue, name) for name in SETTINGS if name not in ("game_name", "currency")}
    fee = f"{queue.entry_fee:.2f} {queue.currency}" if queue.entry_fee else None
    game = queue.game_name or queue.game.label.to_json()
    return values | {"game": game, "format": queue.format.name.to_json(), "entry_fee": fee}


def _offer_of(queue: Queue) -> tuple[str, ...]:
    return queue.game_key, queue.game_name, queue.format_key, queue.fee


def delete_queue(actor: User, queue: Queue) -> None:
    """Its pods stay. Those who wait lose their place."""
    require(actor, Permission.MANAGE_EVENT, queue.weekend)
    with queues_locked(queue.weekend, queue):
        record_in_weekend(queue.weekend, actor, DELETED, queue, before={"count": queue.tickets.count()})
        queue.delete()


@transaction.atomic
def join_queue(actor: User, queue: Queue, code: str = "") -> None:
    """Join from one's own phone. Joining twice keeps the first place. Some need the desk's `code`."""
    lock_account(actor)
    weekend = queue.weekend
    with queues_locked(weekend, queue):
        if queue.tickets.filter(user=actor).exists():
            return
        if not queue.is_open:
            raise ActionRefusedError(_("This queue is closed."), "queue_closed")
        if not (may_queue_without_code(actor, weekend) or is_weekend_code(weekend, code)):
            raise ActionRefusedError(
                _("To join, scan the QR code at the desk, or give your name there."), "code_needed"
            )
        _add_ticket(actor, queue, actor.name, user=actor)


@transaction.atomic
def join_queue_as_guest(queue: Queue, name: str, code: str) -> User:
    """For somebody who scanned the desk's code. Returns the guest to sign in."""
    check_name(one_line(name))
    guest = create_guest(name)
    join_queue(guest, queue, code)
    return guest


def add_to_queue(actor: User, queue: Queue, name: str, email: str = "") -> None:
    """Add a player at the desk, even once the queue is closed to phones."""
    require(actor, Permission.MANAGE_ENTRIES, queue.weekend)
    with queues_locked(queue.weekend, queue):
        _add_ticket(actor, queue, name, email=email)


def _add_ticket(actor: User, queue: Queue, name: str, *, user: User | None = None, email: str = "") -> None:
    name = one_line(name)
    check_name(name)
    ticket = Ticket(queue=queue, name=name, folded_name=folded(name), user=user, email=email.lower())
    ticket.full_clean()
    if is_barred(ticket):
        # Only the desk, which adds players without an account, learns why.
        why = _("%(name)s is barred from this organisation’s events.") % {"name": ticket}
        raise ActionRefusedError(
            _("This registration cannot be taken. Please ask the organiser.") if user else why, "barred"
        )
    _refuse_if_there_already(ticket)
    if queue.tickets.count() >= LONGEST_QUEUE:
        raise ActionRefusedError(_("This queue is too long to join. Try again later."), "too_many")
    ticket.save()
    record_in_weekend(queue.weekend, actor, JOINED, ticket, person=user, after={"queue": queue.name})
    start_pods(queue.weekend)


def _refuse_if_there_already(ticket: Ticket) -> None:
    """Refuse somebody who waits here or plays a pod. Only two accounts may share a name: a form may be sent twice."""
    namesakes = ticket.queue.tickets.filter(folded_name=ticket.folded_name)
    has_account = ticket.user is not None and not ticket.user.is_guest
    if (namesakes.filter(user__email=None) if has_account else namesakes).exists():
        why = _("%(name)s is already in this queue. Somebody else of that name must add an initial.")
        raise ActionRefusedError(why % {"name": ticket}, "namesake")
    if pod := pod_being_played(ticket):
        why = _("%(name)s is still playing in %(event)s, and must finish or leave it first.")
        raise ActionRefusedError(why % {"name": ticket, "event": pod}, "already_playing")


def leave_queue(actor: User, queue: Queue) -> None:
    """Leave a queue. Leaving twice is no error, but somebody whose pod has just started is told so."""
    with queues_locked(queue.weekend, queue):
        if ticket := queue.tickets.filter(user=actor).first():
            delete_ticket(actor, ticket)
        elif pod := pod_being_played(Ticket(queue=queue, user=actor)):
            why = _("%(event)s has started with you in it. To leave it, open your table’s page.")
            raise ActionRefusedError(why % {"event": pod}, "already_playing")


def remove_from_queue(actor: User, ticket: Ticket) -> None:
    weekend = ticket.queue.weekend
    require(actor, Permission.MANAGE_ENTRIES, weekend)
    with queues_locked(weekend, ticket):
        delete_ticket(actor, ticket)
