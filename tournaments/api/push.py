"""Web Push, for a program that has a browser's subscription."""

from rest_framework import serializers

from accounts.api.calls import Call
from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Input, Output
from accounts.views.access import Audience
from tournaments.actions import alerts
from tournaments.push import site_public_key

api = Endpoints("Account")


class SiteKey(Output):
    key = serializers.CharField(help_text="The `applicationServerKey` to subscribe with.")


class PushAddress(Input):
    endpoint = serializers.CharField(max_length=2000)


class Subscription(PushAddress):
    p256dh = serializers.CharField(max_length=100)
    auth = serializers.CharField(max_length=40)


@api.get("me/push/", Audience.SIGNED_IN, SiteKey)
def get_push_key(call: Call) -> dict[str, str]:
    return {"key": site_public_key()}


@api.put("me/push/", Audience.SIGNED_IN, body=Subscription, confidential=True)
def subscribe_to_push(call: Call) -> None:
    alerts.subscribe_to_push(call.actor, call.data["endpoint"], call.data["p256dh"], call.data["auth"])


@api.post("me/push/remove/", Audience.SIGNED_IN, body=PushAddress, confidential=True)
def unsubscribe_from_push(call: Call) -> None:
    alerts.unsubscribe_from_push(call.actor, call.data["endpoint"])
