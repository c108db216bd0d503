"""Phones that ask for the entry of a player registered by name."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.actions import tokens
from accounts.api.calls import Call
from accounts.api.endpoints import Endpoints
from accounts.api.errors import looking_up
from accounts.api.shapes import Number, Output
from accounts.views.access import Audience
from tournaments.actions import claims
from tournaments.api.calls import EventCall
from tournaments.api.entries import DESK
from tournaments.api.joining import GivenCode, Guest, read_join_code, refuse_if_spent
from tournaments.models import EntryClaim
from tournaments.queries.claims import claim_of, pending_claims
from tournaments.throttle import NEW_GUESTS

api = Endpoints("Entries", EventCall)
guest_api = Endpoints("Guests")


class Claim(Output):
    id = serializers.IntegerField()
    player = serializers.IntegerField(source="player_id")
    name = serializers.CharField(source="player.name")
    code = serializers.IntegerField(help_text="The phone shows the same.")
    is_refused = serializers.BooleanField()


class NewClaim(GivenCode):
    player = Number(1, 2**53)


class Claimant(Guest):
    claim = Claim()


@guest_api.post("guests/claims/", Audience.PUBLIC, Claimant, body=NewClaim, creates=True)
@transaction.atomic
def claim_entry(call: Call) -> dict[str, Any]:
    """Ask for the entry of a player without an account. The token plays it once staff accept."""
    event = read_join_code(call)
    refuse_if_spent(call, NEW_GUESTS)
    with looking_up("player"):
        player = get_object_or_404(event.players.all(), pk=call.data["player"])
    guest = claims.claim_entry(player, None)
    NEW_GUESTS.count(call.request._request)
    return {"token": tokens.create_guest_token(guest), "event": event, "claim": claim_of(guest, event)}


@api.get("me/claim/", Audience.SIGNED_IN, Claim)
def get_my_claim(call: EventCall) -> EntryClaim:
    """Not found once staff have accepted it: `me/` then answers."""
    if claim := claim_of(call.actor, call.event):
        return claim
    raise Http404


@api.delete("me/claim/", Audience.SIGNED_IN)
def withdraw_my_claim(call: EventCall) -> None:
    claims.withdraw_claim(call.actor, get_my_claim(call))


@api.get("claims/", DESK, Claim, paged=True)
def list_claims(call: EventCall) -> QuerySet[EntryClaim]:
    return pending_claims(call.event)


@api.post("claims/<int:claim>/accept/", DESK)
def accept_claim(call: EventCall, claim: int) -> None:
    """A phone that had the entry loses it."""
    claims.accept_claim(call.actor, get_object_or_404(pending_claims(call.event), pk=claim))


@api.delete("claims/<int:claim>/", DESK)
def refuse_claim(call: EventCall, claim: int) -> None:
    claims.refuse_claim(call.actor, get_object_or_404(pending_claims(call.event), pk=claim))
