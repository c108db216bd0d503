"""Online payments through Stripe."""

from rest_framework import serializers

from accounts.api.requests import OrganisationRequest
from accounts.permissions import Permission
from payments.actions import online
from payments.amounts import CENT
from payments.api.ledger import DESK, ENTRY, AmountField, BalanceSerializer, SeenLines
from payments.models import Checkout, StripeAccount
from payments.queries.ledger import Balance, balance_of
from tournaments.api.requests import EventRequest
from web.api.endpoints import Endpoints
from web.api.fields import Input, Output, TextField
from web.pages import Audience

api = Endpoints("Money", EventRequest)
organisations = Endpoints("Money", OrganisationRequest)
OWNER = Permission.MANAGE_ORGANISATION


class StripeKeys(Input):
    secret_key = TextField(300, help_text="Empty keeps the stored one.")
    webhook_secret = TextField(300, help_text="Empty keeps the stored one.")


class OnlineRefundRequest(SeenLines):
    amount = AmountField(min_value=CENT)


class StripeState(Output):
    is_connected = serializers.BooleanField()
    is_live = serializers.BooleanField()
    needs_keys = serializers.BooleanField(help_text="After a restore: payments wait until the keys are given again.")


class CheckoutSerializer(Output):
    url = serializers.CharField(help_text="Stripe's page, on which the player pays.")
    amount = AmountField()


@organisations.get("stripe/", OWNER, StripeState)
def get_stripe(request: OrganisationRequest) -> dict[str, bool]:
    """The keys are never given back."""
    account = StripeAccount.objects.filter(organisation=request.organisation).first()
    needs_keys = account is not None and account.needs_keys
    is_live = account is not None and account.is_live
    return {"is_connected": account is not None and not needs_keys, "is_live": is_live, "needs_keys": needs_keys}


@organisations.put("stripe/", OWNER, StripeState, body=StripeKeys, confidential=True)
def connect_stripe(request: OrganisationRequest) -> dict[str, bool]:
    online.connect_stripe(request.actor, request.organisation, **request.data)
    return get_stripe(request)


@organisations.delete("stripe/", OWNER, confidential=True)
def disconnect_stripe(request: OrganisationRequest) -> None:
    online.disconnect_stripe(request.actor, request.organisation)


# These two are `confidential` so that they take no idempotency key, whose transaction would span the call to Stripe.
@api.post("me/checkout/", Audience.PLAYER, CheckoutSerializer, confidential=True)
def start_checkout(request: EventRequest) -> Checkout:
    """For what is due. Asking again gives the same page."""
    return online.start_checkout(request.actor, request.own_player)


@api.post(f"{ENTRY}online-refunds/", DESK, BalanceSerializer, body=OnlineRefundRequest, confidential=True)
def send_refund(request: EventRequest, entry: int) -> Balance:
    """Through Stripe. If it fails, a correction cancels its line. Give `seen_lines` if you may retry."""
    online.send_refund(request.actor, request.entry(entry), **request.data)
    return balance_of(request.entry(entry))
