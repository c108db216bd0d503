"""For the API. allauth's pages do the same to the same rows, but only within a browser's session."""

from allauth.mfa.internal.flows.add import validate_can_add_authenticator
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.errors import RefusedError
from accounts.locking import lock_account
from accounts.models import User


@transaction.atomic
def set_second_factor(actor: User, secret: str) -> list[str]:
    """Return the recovery codes."""
    lock_account(actor)
    validate_can_add_authenticator(actor)
    remove_second_factor(actor)
    TOTP.activate(actor, secret)
    return renew_recovery_codes(actor)


@transaction.atomic
def renew_recovery_codes(actor: User) -> list[str]:
    lock_account(actor)
    factors = Authenticator.objects.filter(user=actor)
    factors.filter(type=Authenticator.Type.RECOVERY_CODES).delete()
    if not factors.exists():
        raise RefusedError(_("This account has no second factor."), "no_second_factor")
    return list(RecoveryCodes.activate(actor).get_unused_codes())


def remove_second_factor(actor: User) -> None:
    Authenticator.objects.filter(user=actor).delete()
