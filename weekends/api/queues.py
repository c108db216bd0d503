"""On-demand queues and their pods."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.actions.tokens import create_guest_token
from accounts.permissions import Permission
from tournaments.actions import weekends
from tournaments.api.guests import refuse_if_spent
from tournaments.api.serializers import EventName
from tournaments.links import NEW_GUESTS
from tournaments.models import Event
from tournaments.names import MAX_NAME_LENGTH
from web.api.endpoints import Endpoints
from web.api.fields import (
    Input,
    IntegerField,
    ModelInput,
    ModelOutput,
    Output,
    SeenVersionField,
    TextField,
    VersionField,
)
from web.pages import Audience
from web.versions import attributes
from weekends.actions import pods, queues
from weekends.api.requests import WeekendRequest
from weekends.models import Queue, Ticket
from weekends.queries.queues import line_of
from weekends.queries.schedule import Sitting, own_pods, pods_of, sitting_of

api = Endpoints("Queues", WeekendRequest)
QUEUE = "queues/<int:queue>/"
FIELDS = ["game", "format", *queues.SETTINGS]
_settings_of = attributes("game_key", "format_key", *queues.SETTINGS)


class QueueSerializer(ModelOutput):
    game = serializers.CharField(source="game_key")
    format = serializers.CharField(source="format_key")
    waiting = serializers.IntegerField(source="tickets.count")
    version = VersionField(_settings_of)

    class Meta:
        model = Queue
        fields = ["id", *FIELDS, "waiting", "pods_started", "version"]


class QueueSettings(ModelInput):
    game = serializers.SlugField(source="game_key", max_length=30)
    format = serializers.SlugField(source="format_key", max_length=40)

    class Meta:
        model = Queue
        fields = FIELDS


class QueueChanges(QueueSettings):
    seen_version = SeenVersionField()

    class Meta(QueueSettings.Meta):
        fields = [*FIELDS, "seen_version"]


class TicketSerializer(ModelOutput):
    class Meta:
        model = Ticket
        fields = ["id", "name", "joined_at"]


class NewTicket(Input):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)
    email = serializers.EmailField(max_length=254, default="", allow_blank=True)


class QueueCode(Input):
    code = TextField(100, help_text="The desk's. A new guest needs it, and so does anyone outside the weekend's days.")


class QueueGuest(Input):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)
    code = serializers.CharField(max_length=100, help_text="The desk's.")


class QueueGuestToken(Output):
    token = serializers.CharField(help_text="It has the `play` scope alone.")


class DeskCode(Output):
    code = serializers.CharField(help_text="Whoever has it can join a queue by name alone.")


class PodSerializer(Output):
    event = EventName()
    tables = serializers.CharField(help_text="Such as 21–24. Empty once it has ended.")


class OwnPlace(Output):
    place = serializers.IntegerField(allow_null=True, help_text="From 1. Null when the caller does not wait here.")
    pods = PodSerializer(many=True, help_text="The weekend's pods that the caller is playing in.")


class ShortPod(Input):
    seen_count = IntegerField(required=False, help_text="Refuse unless this many players would be in it.")


@api.get("queues/", Audience.PUBLIC, QueueSerializer, paged=True)
def list_queues(request: WeekendRequest) -> QuerySet[Queue]:
    return request.weekend.queues.prefetch_related("tickets")


@api.post("queues/", Permission.MANAGE_EVENT, QueueSerializer, body=QueueSettings, creates=True)
def create_queue(request: WeekendRequest) -> Queue:
    return queues.save_queue(request.actor, request.weekend, None, **request.data)


@api.patch(QUEUE, Permission.MANAGE_EVENT, QueueSerializer, body=QueueChanges)
def update_queue(request: WeekendRequest, queue: int) -> Queue:
    with pods.queues_locked(request.weekend):
        found = request.queue(queue)
        request.refuse_if_stale(_settings_of(found))
        queues.save_queue(request.actor, request.weekend, found, **request.data)
    return request.queue(queue)


@api.delete(QUEUE, Permission.MANAGE_EVENT)
def delete_queue(request: WeekendRequest, queue: int) -> None:
    queues.delete_queue(request.actor, request.queue(queue))


@api.get(f"{QUEUE}me/", Audience.SIGNED_IN, OwnPlace)
def get_my_place_in_queue(request: WeekendRequest, queue: int) -> dict[str, Any]:
    place = line_of(request.queue(queue), request.actor).place
    return {"place": place, "pods": own_pods(request.weekend, request.actor)}


@api.post(f"{QUEUE}me/", Audience.SIGNED_IN, OwnPlace, body=QueueCode)
def join_queue(request: WeekendRequest, queue: int) -> dict[str, Any]:
    """Joining twice keeps the first place. The last player of a pod starts it, if tables are free."""
    queues.join_queue(request.actor, request.queue(queue), request.data["code"])
    return get_my_place_in_queue(request, queue)


@api.delete(f"{QUEUE}me/", Audience.SIGNED_IN)
def leave_queue(request: WeekendRequest, queue: int) -> None:
    queues.leave_queue(request.actor, request.queue(queue))


@api.post(f"{QUEUE}guests/", Audience.PUBLIC, QueueGuestToken, body=QueueGuest, creates=True)
@transaction.atomic
def join_queue_as_guest(request: WeekendRequest, queue: int) -> dict[str, str]:
    refuse_if_spent(request, NEW_GUESTS)
    guest = queues.join_queue_as_guest(request.queue(queue), **request.data)
    NEW_GUESTS.count(request.http._request)
    return {"token": create_guest_token(guest)}


@api.get(f"{QUEUE}tickets/", Permission.MANAGE_ENTRIES, TicketSerializer, paged=True)
def list_tickets(request: WeekendRequest, queue: int) -> QuerySet[Ticket]:
    """Those who wait, in order."""
    return request.queue(queue).tickets.all()


@api.post(f"{QUEUE}tickets/", Permission.MANAGE_ENTRIES, QueueSerializer, body=NewTicket, creates=True)
def add_to_queue(request: WeekendRequest, queue: int) -> Queue:
    queues.add_to_queue(request.actor, request.queue(queue), **request.data)
    return request.queue(queue)


@api.delete(f"{QUEUE}tickets/<int:ticket>/", Permission.MANAGE_ENTRIES)
def remove_from_queue(request: WeekendRequest, queue: int, ticket: int) -> None:
    queues.remove_from_queue(request.actor, get_object_or_404(request.queue(queue).tickets.all(), pk=ticket))


@api.post(f"{QUEUE}start/", Permission.RUN_ROUNDS, EventName, body=ShortPod, creates=True)
def start_short_pod(request: WeekendRequest, queue: int) -> Event:
    """Start a pod before it is full."""
    return pods.start_short_pod(request.actor, request.queue(queue), **request.data)


@api.get("pods/", Audience.PUBLIC, PodSerializer, paged=True)
def list_pods(request: WeekendRequest) -> list[Sitting]:
    """The latest first."""
    return [sitting_of(event) for event in pods_of(request.weekend, request.visitor)]


@api.post("code/", Permission.MANAGE_ENTRIES, DeskCode)
def renew_weekend_code(request: WeekendRequest) -> dict[str, str]:
    """The old code stops working."""
    weekends.renew_weekend_code(request.actor, request.weekend)
    return {"code": request.weekend.join_code}
