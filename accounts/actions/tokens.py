"""API tokens. Only a signed-in page makes one: a token cannot make another."""

from collections.abc import Collection
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import RefusedError
from accounts.links import digest, new_token
from accounts.models import ApiToken, TokenScope, User
from accounts.wording import one_line

TOKEN_PREFIX = "ronde_"
MOST_TOKENS = 50


def create_token(
    actor: User, name: str, scopes: Collection[str], *, is_read_only: bool = False, days: int | None = None
) -> str:
    """Return the token, which cannot be shown again."""
    if actor.is_guest:
        raise PermissionDenied
    if not scopes or not set(scopes) <= set(TokenScope):
        raise RefusedError(_("Choose what the token may do."), "bad_scopes")
    if actor.api_tokens.count() >= MOST_TOKENS:
        raise RefusedError(_("You have too many tokens. Revoke one first."), "too_many")
    secret = TOKEN_PREFIX + new_token()
    token = ApiToken(user=actor, name=one_line(name), digest=digest(secret), ending=secret[-4:])
    token.scopes, token.is_read_only = [scope.value for scope in TokenScope if scope in scopes], is_read_only
    token.expires_at = timezone.now() + timedelta(days=days) if days else None
    token.full_clean()
    token.save()
    return secret


def revoke_token(actor: User, token: ApiToken) -> None:
    if token.user_id != actor.pk:
        raise PermissionDenied
    token.delete()
