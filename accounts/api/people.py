from django.conf import settings
from rest_framework import serializers

from accounts.actions import profile, tokens
from accounts.api.calls import Call
from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Input, ModelOutput
from accounts.models import ApiToken, TokenScope, User
from accounts.views.access import Audience

api = Endpoints("Account")


class AccountSerializer(ModelOutput):
    class Meta:
        model = User
        fields = ["name", "email", "language", "is_administrator"]


class Profile(Input):
    name = serializers.CharField(max_length=100)
    language = serializers.ChoiceField(settings.LANGUAGES)


class TokenSerializer(ModelOutput):
    scopes = serializers.ListField(child=serializers.ChoiceField(TokenScope.values))

    class Meta:
        model = ApiToken
        fields = ["name", "scopes", "is_read_only", "created_at", "expires_at"]


@api.get("me/", Audience.SIGNED_IN, AccountSerializer)
def get_my_account(call: Call) -> User:
    return call.actor


@api.patch("me/", Audience.SIGNED_IN, AccountSerializer, body=Profile)
def update_my_account(call: Call) -> User:
    profile.update_profile(call.actor, **call.data)
    return call.actor


@api.get("me/token/", Audience.ACCOUNT, TokenSerializer, scopes=())
def get_this_token(call: Call) -> ApiToken | None:
    return call.token


@api.delete("me/token/", Audience.ACCOUNT, scopes=())
def revoke_this_token(call: Call) -> None:
    assert call.token is not None
    tokens.revoke_token(call.actor, call.token)
