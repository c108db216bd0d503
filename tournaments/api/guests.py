"""Playing without an account: join codes, private links and claims.

Codes and links are secrets, so they travel in a request's body and never in its address.
"""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import Throttled

from accounts.actions import tokens
from accounts.api.people import NewToken
from accounts.api.requests import ApiRequest
from accounts.models import User
from accounts.queries import token_behind
from engine.folding import fold
from tournaments.actions import guests, registration
from tournaments.api.events import EventSerializer
from tournaments.api.registration import DESK, DeskPlayer, player_details
from tournaments.api.requests import EventRequest
from tournaments.api.seat import Registration
from tournaments.api.serializers import EventName, PlayerName
from tournaments.links import NEW_GUESTS, WRONG_CODES, event_with_code, link_path, player_behind
from tournaments.locking import lock
from tournaments.models import EntryClaim, Event, Player
from tournaments.queries.registration import claim_of, pending_claims, players_without_account
from web.api.endpoints import Endpoints
from web.api.errors import UnknownValueError, looking_up
from web.api.fields import Count, Input, IntegerField, LinkToken, Output, SecretLink, SeenVersionField
from web.errors import ActionRefusedError
from web.pages import Audience
from web.text import absolute_url
from web.throttle import Throttle

guest_api = Endpoints("Guests", ApiRequest)
api = Endpoints("Entries", EventRequest)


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


def refuse_if_spent(request: ApiRequest, throttle: Throttle) -> None:
    if throttle.is_spent(request.http._request):
        raise Throttled(throttle.seconds)


@guest_api.post("join-codes/read/", Audience.PUBLIC, EventSerializer, body=GivenCode)
def read_join_code(request: ApiRequest) -> Event:
    refuse_if_spent(request, WRONG_CODES)
    if event := event_with_code(request.http._request, request.data["code"]):
        return event
    raise UnknownValueError("code")


@guest_api.post("guests/", Audience.PUBLIC, Guest, body=NewGuest, creates=True)
@transaction.atomic
def join_as_guest(request: ApiRequest) -> dict[str, Any]:
    """Register without an account. The token has the `play` scope alone."""
    event, data = read_join_code(request), request.data
    refuse_if_spent(request, NEW_GUESTS)
    if not data["is_namesake"] and event.entries.expected().filter(folded_name=fold(data["name"])).exists():
        raise ActionRefusedError(_("Somebody of this name is registered already."), "namesake")
    details = {name: data[name] for name in Registration().get_fields() if name in data}
    guest = registration.join_as_guest(event, data["name"], **details)
    NEW_GUESTS.count(request.http._request)
    return {"token": tokens.create_guest_token(guest), "event": event}


@guest_api.post("private-links/read/", Audience.PUBLIC, LinkedPlayer, body=LinkToken)
def read_private_link(request: ApiRequest) -> Player:
    """Whose it is. Nothing changes."""
    if player := player_behind(request.data["token"]):
        return player
    raise UnknownValueError("token")


@guest_api.post("private-links/open/", Audience.PUBLIC, Guest, body=LinkToken, creates=True)
@transaction.atomic
def open_private_link(request: ApiRequest) -> dict[str, Any]:
    """Play its entry as a guest. The token has the `play` scope alone."""
    event = read_private_link(request).event
    return {"token": tokens.create_guest_token(guests.open_private_link(request.data["token"], None)), "event": event}


@guest_api.post("me/private-links/", Audience.SIGNED_IN, LinkedPlayer, body=LinkToken, confidential=True)
@transaction.atomic
def claim_private_link(request: ApiRequest) -> Player:
    """Play its entry as the caller."""
    player = read_private_link(request)
    guests.open_private_link(request.data["token"], request.actor)
    tokens.keep_to_this_token(request.own_token)
    return player


@guest_api.post("me/guests/", Audience.ACCOUNT, Adoption, body=GuestToken, confidential=True)
def adopt_guest(request: ApiRequest) -> dict[str, list[Player]]:
    """Move a guest's entries to the caller's account."""
    token = token_behind(request.data["token"])
    if token is None or not token.user.is_guest:
        raise UnknownValueError("token")
    return {"left": guests.adopt_guest(request.actor, token.user)}


class AccountChoice(Input):
    email = serializers.EmailField(allow_null=True, help_text="The account's address, or null for no account.")
    seen_version = SeenVersionField()


class Recipients(Input):
    players = serializers.ListField(
        child=IntegerField(1, 2**53),
        max_length=500,
        required=False,
        help_text="By default, all who have not opened theirs.",
    )


@api.put("players/<int:player>/account/", DESK, DeskPlayer, body=AccountChoice)
@transaction.atomic
def relink_player(request: EventRequest, player: int) -> Player:
    lock(request.event)
    found, email = request.player(player), request.data["email"]
    request.refuse_if_stale(player_details(found))
    account = User.objects.filter(email__iexact=email.lower(), is_active=True).first() if email else None
    if email and account is None:
        raise ActionRefusedError(_("No account has this email address."), "no_account")
    guests.relink_player(request.actor, found, account)
    return found


@api.post("players/<int:player>/link/", DESK, SecretLink)
def show_private_link(request: EventRequest, player: int) -> dict[str, str]:
    """A POST, because the link lets its holder play: a read-only token does not get it."""
    found = get_object_or_404(players_without_account(request.event), pk=player)
    return {"link": absolute_url(link_path(found, request.viewer.rival_id))}


@api.delete("players/<int:player>/link/", DESK)
def revoke_private_link(request: EventRequest, player: int) -> None:
    guests.revoke_private_link(request.actor, request.player(player))


@api.post("desk/mail-links/", DESK, Count, body=Recipients)
def mail_private_links(request: EventRequest) -> dict[str, int]:
    chosen = request.event.players.filter(pk__in=request.data["players"]) if "players" in request.data else None
    return {"count": guests.mail_private_links(request.actor, request.event, chosen)}


class Claim(Output):
    id = serializers.IntegerField()
    player = serializers.IntegerField(source="player_id")
    name = serializers.CharField(source="player.name")
    code = serializers.IntegerField(help_text="The phone shows the same.")
    is_refused = serializers.BooleanField()


class NewClaim(GivenCode):
    player = IntegerField(1, 2**53)


class Claimant(Guest):
    claim = Claim()


@guest_api.post("guests/claims/", Audience.PUBLIC, Claimant, body=NewClaim, creates=True)
@transaction.atomic
def claim_entry(request: ApiRequest) -> dict[str, Any]:
    """Ask for the entry of a player without an account. The token plays it once staff accept."""
    event = read_join_code(request)
    refuse_if_spent(request, NEW_GUESTS)
    with looking_up("player"):
        player = get_object_or_404(event.players.all(), pk=request.data["player"])
    guest = guests.claim_entry(player, None)
    NEW_GUESTS.count(request.http._request)
    return {"token": tokens.create_guest_token(guest), "event": event, "claim": claim_of(guest, event)}


@api.get("me/claim/", Audience.SIGNED_IN, Claim)
def get_my_claim(request: EventRequest) -> EntryClaim:
    """Not found once staff have accepted it: `me/` then answers."""
    if claim := claim_of(request.actor, request.event):
        return claim
    raise Http404


@api.delete("me/claim/", Audience.SIGNED_IN)
def withdraw_my_claim(request: EventRequest) -> None:
    guests.withdraw_claim(request.actor, get_my_claim(request))


@api.get("claims/", DESK, Claim, paged=True)
def list_claims(request: EventRequest) -> QuerySet[EntryClaim]:
    return pending_claims(request.event)


@api.post("claims/<int:claim>/accept/", DESK)
def accept_claim(request: EventRequest, claim: int) -> None:
    """A phone that had the entry loses it."""
    guests.accept_claim(request.actor, get_object_or_404(pending_claims(request.event), pk=claim))


@api.delete("claims/<int:claim>/", DESK)
def refuse_claim(request: EventRequest, claim: int) -> None:
    guests.refuse_claim(request.actor, get_object_or_404(pending_claims(request.event), pk=claim))
