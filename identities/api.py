"""One's connected Discord and Google accounts. Only a browser can connect one."""

from rest_framework import serializers

from accounts.api.requests import ApiRequest, Proof, require_proof
from identities import actions
from identities.queries import PROVIDERS, Connection, connections_of
from web.api.endpoints import Endpoints
from web.api.fields import Input, Output
from web.pages import Audience

api = Endpoints("Account", ApiRequest)


class ConnectionSerializer(Output):
    provider = serializers.ChoiceField(list(PROVIDERS))
    name = serializers.CharField()
    mentions = serializers.BooleanField(help_text="Pairings posted to Discord mention this account.")


class Disconnection(Proof):
    provider = serializers.ChoiceField(list(PROVIDERS))


class Mentions(Input):
    wanted = serializers.BooleanField()


@api.get("me/connections/", Audience.ACCOUNT, ConnectionSerializer, paged=True)
def list_my_connections(request: ApiRequest) -> list[Connection]:
    return connections_of(request.actor)


@api.post("me/connections/disconnect/", Audience.ACCOUNT, body=Disconnection, confidential=True)
def disconnect_provider(request: ApiRequest) -> None:
    actions.disconnect(require_proof(request), request.data["provider"])


@api.put("me/mentions/", Audience.ACCOUNT, body=Mentions)
def choose_my_mentions(request: ApiRequest) -> None:
    """It fails with `not_connected` without a Discord account."""
    actions.choose_mentions(request.actor, wanted=request.data["wanted"])
