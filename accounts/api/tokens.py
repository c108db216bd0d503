from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.actions import tokens
from accounts.api.calls import Call
from accounts.api.endpoints import Endpoints
from accounts.api.proof import Proof, account_proved, count_attempt
from accounts.api.shapes import ModelOutput, Number, Output, Password
from accounts.models import ApiToken, TokenScope
from accounts.views.access import Audience

api = Endpoints("Tokens")


class TokenSerializer(ModelOutput):
    scopes = serializers.ListField(child=serializers.ChoiceField(TokenScope.values))

    class Meta:
        model = ApiToken
        fields = ["id", "name", "ending", "scopes", "is_read_only", "created_at", "expires_at", "used_at"]


class TokenRequest(Proof):
    email = serializers.EmailField(max_length=254)
    password = Password()
    name = serializers.CharField(max_length=100, help_text="The program that will use it.")
    scopes = serializers.ListField(child=serializers.ChoiceField(TokenScope.values), min_length=1, max_length=20)
    is_read_only = serializers.BooleanField(default=False)
    days = Number(1, tokens.MOST_DAYS, default=tokens.USUAL_DAYS, allow_null=True, help_text="Null never expires.")


class NewToken(Output):
    token = serializers.CharField(help_text="It cannot be shown again.")


@api.post("tokens/", Audience.PUBLIC, NewToken, body=TokenRequest, creates=True)
def create_token(call: Call) -> dict[str, str]:
    """Only the password makes a token. Another token counts for nothing here."""
    count_attempt(call, "login")
    user = account_proved(call, call.data["email"])
    wanted = {name: call.data[name] for name in ("name", "scopes", "is_read_only", "days")}
    return {"token": tokens.create_token(user, **wanted)}


@api.get("me/tokens/", Audience.ACCOUNT, TokenSerializer, paged=True)
def list_my_tokens(call: Call) -> QuerySet[ApiToken]:
    return call.actor.api_tokens.all()


@api.delete("me/tokens/<int:token_id>/", Audience.ACCOUNT)
def revoke_token(call: Call, token_id: int) -> None:
    tokens.revoke_token(call.actor, get_object_or_404(list_my_tokens(call), pk=token_id))


@api.get("me/token/", Audience.SIGNED_IN, TokenSerializer, scopes=())
def get_this_token(call: Call) -> ApiToken:
    return call.own_token


@api.delete("me/token/", Audience.SIGNED_IN, scopes=())
def revoke_this_token(call: Call) -> None:
    tokens.revoke_token(call.actor, call.own_token)
