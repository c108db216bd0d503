"""An API request as endpoints see it: its token, its actor, its scopes and its idempotency key.

Sensitive endpoints also ask for the password and second factor, which are checked under the sign-in page's throttles.
"""

import hmac
import json
import re
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import timedelta
from enum import StrEnum
from http import HTTPStatus
from typing import Any, cast

from allauth.account.adapter import get_adapter
from allauth.core import ratelimit
from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.utils import is_mfa_enabled
from cryptography.fernet import Fernet
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated, Throttled
from rest_framework.request import Request
from rest_framework.utils.encoders import JSONEncoder

from accounts.models import ApiToken, Organisation, StoredReply, TokenScope, User
from accounts.permissions import (
    ROLES_ALLOWED,
    Actor,
    Permission,
    permissions_within,
    require,
    require_administrator,
    scopes_keeping,
)
from accounts.queries import token_behind
from engine.games import Game, all_games, event_games
from web.api.endpoints import IDEMPOTENCY_HEADER, IDEMPOTENCY_PATTERN, BaseRequest, Endpoint
from web.api.errors import ApiError
from web.api.fields import Input, PasswordField, TextField
from web.pages import Audience

USE_NOTED_EVERY = timedelta(minutes=10)
_AUDIENCES = {
    Audience.PUBLIC: "Anyone, without a token.",
    Audience.SIGNED_IN: "Any account, or a guest.",
    Audience.ACCOUNT: "Any account.",
    Audience.PLAYER: "A player of the event.",
    Audience.ADMINISTRATOR: "An administrator of the site.",
}
LOCKOUT_SECONDS = 300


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


def accepted_scopes(endpoint: Endpoint) -> tuple[StrEnum, ...]:
    """Return the scopes that open an endpoint. A token needs one of them, unless there are none."""
    if endpoint.scopes is not None:
        return endpoint.scopes
    if isinstance(endpoint.access, Permission):
        return scopes_keeping(endpoint.access)
    if endpoint.access is Audience.PUBLIC:
        return ()
    return (TokenScope.ADMINISTER if endpoint.access is Audience.ADMINISTRATOR else TokenScope.PLAY,)


class ApiRequest(BaseRequest):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.visitor: Actor = request.user
        self.token = request.auth if isinstance(request.auth, ApiToken) else None

    @property
    def actor(self) -> User:
        if not isinstance(self.visitor, User):
            raise PermissionDenied
        return self.visitor

    @property
    def own_token(self) -> ApiToken:
        if self.token is None:
            raise PermissionDenied
        return self.token

    def has_scope(self, scope: StrEnum) -> bool:
        return self.token is not None and scope in self.token.scopes

    @staticmethod
    def who_may_call(endpoint: Endpoint) -> str:
        if isinstance(endpoint.access, Permission):
            who = f"Roles: {', '.join(sorted(role.value for role in ROLES_ALLOWED[endpoint.access]))}."
        else:
            who = _AUDIENCES[Audience(endpoint.access)]
        scopes = " or ".join(f"`{scope.value}`" for scope in accepted_scopes(endpoint))
        return f"{who} Scope: {scopes}." if scopes else who

    def authorise(self, endpoint: Endpoint, parameters: dict[str, Any]) -> None:
        if endpoint.access is not Audience.PUBLIC:
            self._check_token(endpoint)
        if any("\x00" in str(value) for value in parameters.values()):
            raise Http404
        self.open(parameters)
        self.admit(endpoint.access)

    def _check_token(self, endpoint: Endpoint) -> None:
        if self.token is None:
            raise NotAuthenticated(_("This needs a token. Make one on your account page."))
        if (scopes := accepted_scopes(endpoint)) and not any(map(self.has_scope, scopes)):
            why = _("This token lacks the scope “%(scope)s”.") % {"scope": scopes[0].value}
            raise ApiError(HTTPStatus.FORBIDDEN, "missing_scope", why)
        if endpoint.writes and self.token.is_read_only:
            raise ApiError(HTTPStatus.FORBIDDEN, "read_only_token", _("This token may only read."))

    def perform_once(self, perform: Callable[[], Any]) -> tuple[Any, bool]:
        """Return the reply, and whether it is a stored one.

        The key is written first, in the write's own transaction. So a concurrent repeat waits on the unique
        constraint and then finds the reply, and a write that fails or is killed leaves no key behind.
        """
        key = self.http.headers[IDEMPOTENCY_HEADER]
        if not re.fullmatch(IDEMPOTENCY_PATTERN, key):
            why = _("An idempotency key has 1 to 255 ASCII characters, without spaces.")
            raise ApiError(HTTPStatus.BAD_REQUEST, "bad_idempotency_key", why)
        bearer = bearer_of(self.http).encode()
        fingerprint = hmac.digest(
            bearer, f"{self.http.method} {self.http.get_full_path()}\n".encode() + self.content, "sha256"
        ).hex()
        seal = Fernet(urlsafe_b64encode(hmac.digest(bearer, b"stored reply", "sha256")))
        with transaction.atomic():
            stored, is_new = StoredReply.objects.get_or_create(
                token=self.own_token, key=key, defaults={"fingerprint": fingerprint}
            )
            if is_new:
                reply = perform()
                sealed = seal.encrypt(json.dumps(reply, cls=JSONEncoder).encode()).decode()
                # Not `save`: the write may have revoked this very token.
                StoredReply.objects.filter(pk=stored.pk).update(sealed=sealed)
                return reply, False
        if stored.fingerprint != fingerprint:
            why = _("This idempotency key was used for a different request.")
            raise ApiError(HTTPStatus.UNPROCESSABLE_ENTITY, "idempotency_key_reused", why)
        if not stored.sealed:
            why = _("This request already succeeded, but its response is no longer stored.")
            raise ApiError(HTTPStatus.GONE, "already_done", why)
        return json.loads(seal.decrypt(stored.sealed)), True

    def open(self, parameters: dict[str, Any]) -> None:
        """Look up what the prefix names."""

    def admit(self, access: StrEnum) -> None:
        if access is Audience.ADMINISTRATOR:
            require_administrator(self.visitor)
        elif access not in (Audience.PUBLIC, Audience.SIGNED_IN, Audience.ACCOUNT) or (
            access is Audience.ACCOUNT and self.actor.is_guest
        ):
            raise PermissionDenied


class OrganisationRequest(ApiRequest):
    prefix = "organisations/<slug:organisation>/"
    organisation: Organisation

    def open(self, parameters: dict[str, Any]) -> None:
        self.organisation = get_object_or_404(Organisation, slug=parameters.pop("organisation"))

    def admit(self, access: StrEnum) -> None:
        if isinstance(access, Permission):
            require(self.visitor, access, self.organisation)
        else:
            super().admit(access)


class GameRequest(ApiRequest):
    prefix = "games/<slug:game>/"
    game: Game

    def open(self, parameters: dict[str, Any]) -> None:
        self.game = game_named(parameters.pop("game"))


def game_named(key: str, *, for_events: bool = False) -> Game:
    if game := (event_games() if for_events else all_games()).get(key):
        return game
    raise Http404


class Proof(Input):
    password = PasswordField(default="", help_text="A guest has none.")
    code = TextField(20, help_text="From the account's second factor, or a recovery code, if it has one.")


def require_proof(request: ApiRequest) -> User:
    """Check the password and code in the request's body, and return the caller."""
    if not request.actor.is_guest and account_proved(request, request.actor.email or "") != request.actor:
        raise _wrong_password()
    return request.actor


def account_proved(request: ApiRequest, email: str) -> User:
    http = request.http._request
    try:
        user = get_adapter(http).authenticate(http, email=email.lower(), password=request.data["password"])
    except ValidationError:
        raise Throttled(LOCKOUT_SECONDS) from None
    if user is None or not user.is_active:
        raise _wrong_password()
    if is_mfa_enabled(user):
        _check_second_factor(user, request.data["code"])
    return cast(User, user)


def count_attempt(request: ApiRequest, action: str, key: str | None = None) -> None:
    """`action` is one of allauth's rate limits, which the pages count against too."""
    if not ratelimit.consume(request.http._request, action=action, key=key, user=request.visitor):
        raise Throttled(LOCKOUT_SECONDS)


def _check_second_factor(user: User, code: str) -> None:
    if not code:
        why = _("This account has a second factor. Give its code too.")
        raise ApiError(HTTPStatus.FORBIDDEN, "second_factor_needed", why)
    form = AuthenticateForm({"code": code}, user=user)
    if form.has_error("code", "too_many_login_attempts"):
        raise Throttled(LOCKOUT_SECONDS)
    if not form.is_valid():
        raise wrong_code()
    form.authenticator.record_usage()


def wrong_code() -> ApiError:
    return ApiError(HTTPStatus.FORBIDDEN, "wrong_code", _("This code is wrong, or has been used."))


def _wrong_password() -> ApiError:
    return ApiError(HTTPStatus.FORBIDDEN, "wrong_password", _("The email address or the password is wrong."))
