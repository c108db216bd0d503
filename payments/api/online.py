"""Online payments through Stripe."""

from rest_framework import serializers

from accounts.api.requests import OrganisationRequest
from accounts.permissions import Permission
from payments.actions import online
from payments.amounts import CENT
from payments.api.ledger import DESK, ENTRY, AmountField, BalanceSerializer, PaymentSerializer, SeenLines, TotalField
from payments.models import Checkout, Payment, StripeAccount
from payments.queries.ledger import Balance, balance_of
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import EntryName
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


class DueRefundsRequest(Input):
    seen_amount = TotalField(required=False, help_text="If another total is due by now, it fails with `stale`.")


class SentRefunds(Output):
    lines = PaymentSerializer(many=True)


class AbandonedCheckout(Output):
    event = serializers.CharField(source="entry.event.slug")
    entry = EntryName()
    amount = AmountField()
    session_id = serializers.CharField(help_text="Its name at Stripe.")


class AbandonedCheckouts(Output):
    to_check = AbandonedCheckout(many=True)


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


@organisations.post("stripe/abandon/", OWNER, AbandonedCheckouts, confidential=True)
def abandon_stripe(request: OrganisationRequest) -> dict[str, list[Checkout]]:
    """Disconnect even if that fails with `bad_key`. Check in Stripe's dashboard what was under way."""
    return {"to_check": online.abandon_stripe(request.actor, request.organisation)}


@api.post("online-refunds/", DESK, SentRefunds, body=DueRefundsRequest)
def send_due_refunds(request: EventRequest) -> dict[str, list[Payment]]:
    """All that is owed back and was paid through Stripe, which is called in the background."""
    return {"lines": [each.line for each in online.send_due_refunds(request.actor, request.event, **request.data)]}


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
