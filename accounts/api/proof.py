"""What a token alone must not do also takes the password and the second factor, under the sign-in page's throttles."""

from http import HTTPStatus
from typing import cast

from allauth.account.adapter import get_adapter
from allauth.core import ratelimit
from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.utils import is_mfa_enabled
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from rest_framework.exceptions import Throttled

from accounts.api.calls import Call
from accounts.api.errors import ApiError
from accounts.api.shapes import Input, Password, Words
from accounts.models import User

LOCKOUT_SECONDS = 300


class Proof(Input):
    password = Password(default="", help_text="A guest has none.")
    code = Words(20, help_text="From the account's second factor, or a recovery code, if it has one.")


def require_proof(call: Call) -> User:
    """The caller, once the body's `Proof` holds."""
    if not call.actor.is_guest and account_proved(call, call.actor.email or "") != call.actor:
        raise _wrong_password()
    return call.actor


def account_proved(call: Call, email: str) -> User:
    request = call.request._request
    try:
        user = get_adapter(request).authenticate(request, email=email.lower(), password=call.data["password"])
    except ValidationError:
        raise Throttled(LOCKOUT_SECONDS) from None
    if user is None or not user.is_active:
        raise _wrong_password()
    if is_mfa_enabled(user):
        _check_second_factor(user, call.data["code"])
    return cast(User, user)


def count_attempt(call: Call, action: str, key: str | None = None) -> None:
    """`action` is one of allauth's rate limits, which the pages count against too."""
    if not ratelimit.consume(call.request._request, action=action, key=key, user=call.visitor):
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
