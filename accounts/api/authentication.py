from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.models import ApiToken, User
from accounts.queries import token_behind
from accounts.scopes import permissions_within

USE_NOTED_EVERY = timedelta(minutes=10)


def bearer_of(request: Request) -> str:
    scheme, _space, secret = request.headers.get("Authorization", "").strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


class TokenAuthentication(BaseAuthentication):
    """Cookies are ignored, so no other site can make a visitor's browser call the API in their name."""

    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        if not request.headers.get("Authorization"):
            return None
        token = token_behind(bearer_of(request))
        if token is None:
            why = _("This token is unknown, revoked or expired. Send it as “Authorization: Bearer …”.")
            raise AuthenticationFailed(why, "bad_token")
        if token.used_at is None or token.used_at < timezone.now() - USE_NOTED_EVERY:
            ApiToken.objects.filter(pk=token.pk).update(used_at=timezone.now())
        token.user.ceiling = permissions_within(token.scopes)
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
