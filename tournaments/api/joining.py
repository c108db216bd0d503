"""Coming in by the join code or by a private link. Both are secrets, so they go in a body, which no log keeps."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import Throttled

from accounts.actions import tokens
from accounts.api.calls import Call
from accounts.api.endpoints import Endpoints
from accounts.api.errors import UnknownValueError
from accounts.api.shapes import Input, LinkToken, Output
from accounts.api.tokens import NewToken
from accounts.errors import RefusedError
from accounts.queries import token_behind
from accounts.views.access import Audience
from engine.folding import fold
from tournaments.actions import linking, registration
from tournaments.api.events import EventSerializer
from tournaments.api.seat import Registration
from tournaments.api.shapes import EventName, PlayerName
from tournaments.join_codes import event_with_code
from tournaments.models import Event, Player
from tournaments.private_links import player_behind
from tournaments.throttle import NEW_GUESTS, WRONG_CODES, Throttle

api = Endpoints("Guests")


class GivenCode(Input):
    code = serializers.CharField(max_length=20, help_text="The event's join code.")


class NewGuest(GivenCode, Registration):
    name = serializers.CharField(max_length=100)
    is_namesake = serializers.BooleanField(default=False, help_text="Join even if an entry has this name already.")


class GuestToken(Input):
    token = serializers.CharField(max_length=100, help_text="The guest's API token.")


class LinkedPlayer(Output):
    event = EventName()
    player = PlayerName(source="*")


class Guest(NewToken):
    event = EventName()


class Adoption(Output):
    left = LinkedPlayer(many=True, help_text="They stay the guest's, because the account plays that event too.")


def refuse_if_spent(call: Call, throttle: Throttle) -> None:
    if throttle.is_spent(call.request._request):
        raise Throttled(throttle.seconds)


@api.post("join-codes/read/", Audience.PUBLIC, EventSerializer, body=GivenCode)
def read_join_code(call: Call) -> Event:
    refuse_if_spent(call, WRONG_CODES)
    if event := event_with_code(call.request._request, call.data["code"]):
        return event
    raise UnknownValueError("code")


@api.post("guests/", Audience.PUBLIC, Guest, body=NewGuest, creates=True)
@transaction.atomic
def join_as_guest(call: Call) -> dict[str, Any]:
    """Register without an account. The token has the `play` scope alone."""
    event, data = read_join_code(call), call.data
    refuse_if_spent(call, NEW_GUESTS)
    if not data["is_namesake"] and event.entries.expected().filter(folded_name=fold(data["name"])).exists():
        raise RefusedError(_("Somebody of this name is registered already."), "namesake")
    guest = registration.join_as_guest(
        event, data["name"], teammates=data["teammates"], team_name=data["team_name"], answer=data["answer"]
    )
    NEW_GUESTS.count(call.request._request)
    return {"token": tokens.create_guest_token(guest), "event": event}


@api.post("private-links/read/", Audience.PUBLIC, LinkedPlayer, body=LinkToken)
def read_private_link(call: Call) -> Player:
    """Whose it is. Nothing changes."""
    if player := player_behind(call.data["token"]):
        return player
    raise UnknownValueError("token")


@api.post("private-links/open/", Audience.PUBLIC, Guest, body=LinkToken, creates=True)
@transaction.atomic
def open_private_link(call: Call) -> dict[str, Any]:
    """Play its entry as a guest. The token has the `play` scope alone."""
    event = read_private_link(call).event
    return {"token": tokens.create_guest_token(linking.open_private_link(call.data["token"], None)), "event": event}


@api.post("me/private-links/", Audience.SIGNED_IN, LinkedPlayer, body=LinkToken, confidential=True)
@transaction.atomic
def claim_private_link(call: Call) -> Player:
    """Play its entry as the caller."""
    player = read_private_link(call)
    linking.open_private_link(call.data["token"], call.actor)
    tokens.keep_to_this_token(call.own_token)
    return player


@api.post("me/guests/", Audience.ACCOUNT, Adoption, body=GuestToken, confidential=True)
def adopt_guest(call: Call) -> dict[str, list[Player]]:
    """Move a guest's entries to the caller's account."""
    token = token_behind(call.data["token"])
    if token is None or not token.user.is_guest:
        raise UnknownValueError("token")
    return {"left": linking.adopt_guest(call.actor, token.user)}
