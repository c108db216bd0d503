"""API tokens. A token never makes another, which would outlive its revocation."""

from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.links import digest, new_token
from accounts.models import ApiToken, TokenScope, User
from accounts.queries import lock_account
from web.errors import ActionRefusedError
from web.text import one_line

TOKEN_PREFIX = "ronde_"
MOST_TOKENS = 50
USUAL_DAYS = 365
MOST_DAYS = 3650


@transaction.atomic
def create_token(
    actor: User, name: str, scopes: Collection[str], *, is_read_only: bool = False, days: int | None = None
) -> str:
    """Return the token, which cannot be shown again."""
    if actor.is_guest:
        raise PermissionDenied
    if not scopes or not set(scopes) <= set(TokenScope):
        raise ActionRefusedError(_("Choose what the token may do."), "bad_scopes")
    lock_account(actor)
    if actor.api_tokens.count() >= MOST_TOKENS:
        raise ActionRefusedError(_("You have too many tokens. Revoke one first."), "too_many")
    token = ApiToken(user=actor, name=one_line(name), is_read_only=is_read_only)
    token.scopes = [scope.value for scope in TokenScope if scope in scopes]
    return _issue(token, timedelta(days=days) if days else None)


def create_guest_token(guest: User) -> str:
    """Return a token that has the `play` scope alone, and ends when the guest's sessions do."""
    if not guest.is_guest:
        raise PermissionDenied
    guest.api_tokens.filter(pk__in=list(guest.api_tokens.values_list("pk", flat=True)[MOST_TOKENS - 1 :])).delete()
    token = ApiToken(user=guest, name="guest", scopes=[TokenScope.PLAY.value])
    token.session_hash = guest.get_session_auth_hash()
    return _issue(token, timedelta(seconds=settings.SESSION_COOKIE_AGE))


@transaction.atomic
def keep_to_this_token(token: ApiToken) -> None:
    """End a guest's other sessions and tokens when they join a second event.

    Staff of the first event may have opened the guest's private link, and must not act for them in the second.
    """
    if (guest := token.user).is_guest:
        guest.set_unusable_password()
        guest.save(update_fields=["password"])
        ApiToken.objects.filter(pk=token.pk).update(session_hash=guest.get_session_auth_hash())


def revoke_token(actor: User, token: ApiToken) -> None:
    if token.user_id != actor.pk:
        raise PermissionDenied
    token.delete()


def _issue(token: ApiToken, lifetime: timedelta | None) -> str:
    secret = TOKEN_PREFIX + new_token()
    token.digest, token.ending = digest(secret), secret[-4:]
    token.expires_at = timezone.now() + lifetime if lifetime else None
    token.full_clean()
    token.save()
    return secret
