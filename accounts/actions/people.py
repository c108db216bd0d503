"""Accounts: the first administrator, guests, profiles, passwords and second factors."""

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.internal.flows.add import validate_can_add_authenticator
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.password_validation import validate_password
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import transaction
from django.dispatch import Signal
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.actions.organisations import create_organisation
from accounts.links import digest, new_token
from accounts.models import SetupLink, User
from accounts.queries import lock_account
from web.errors import ActionRefusedError
from web.text import absolute_url, one_line

account_renamed = Signal()
"""`user`, `old_name`: sent inside the transaction."""


def create_guest(name: str) -> User:
    """An account without email or password, for a player who came by private link or join code."""
    return User.objects.create_user(None, name=one_line(name), language=get_language() or "en")


@transaction.atomic
def update_profile(actor: User, *, name: str | None = None, language: str | None = None) -> None:
    lock_account(actor)
    old_name = actor.name
    actor.name = one_line(name or "") or actor.name
    actor.language = language or actor.language
    actor.save(update_fields=["name", "language"])
    if actor.name != old_name:
        account_renamed.send(User, user=actor, old_name=old_name)


def change_password(actor: User, password: str) -> None:
    """This signs every browser out, and revokes every API token."""
    validate_password(password, actor)
    actor.set_password(password)
    actor.save(update_fields=["password"])


@transaction.atomic
def change_email(actor: User, email: str) -> None:
    """For a site without a mail server, which cannot ask the new address to confirm. The caller has asked for proof."""
    lock_account(actor)
    email = email.lower()
    if User.objects.filter(email=email).exclude(pk=actor.pk).exists():
        raise ActionRefusedError(_("An account already uses this email address."), "email_taken")
    EmailAddress.objects.filter(user=actor).delete()
    EmailAddress.objects.create(user=actor, email=email, primary=True)
    actor.email = email
    actor.save(update_fields=["email"])


@transaction.atomic
def propose_email(actor: User, email: str) -> EmailAddress:
    """Add an address to confirm, and keep the present one meanwhile. allauth would erase it if it is unverified."""
    lock_account(actor)
    EmailAddress.objects.filter(user=actor, verified=False).exclude(email=actor.email).delete()
    return EmailAddress.objects.create(user=actor, email=email.lower())


def password_link(user: User) -> str:
    """The link that a password reset would mail. It works once, for `PASSWORD_RESET_TIMEOUT`."""
    parts = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return absolute_url(reverse("account_reset_password_from_key", kwargs=parts))


def session_holders() -> dict[str, str | None]:
    """By session key, the id of the account that it signs in."""
    decode = SessionStore().decode
    stored = Session.objects.values_list("session_key", "session_data").iterator()
    return {key: decode(data).get(SESSION_KEY) for key, data in stored}


def end_sessions(user: User) -> None:
    keys = [key for key, holder in session_holders().items() if holder == str(user.pk)]
    Session.objects.filter(session_key__in=keys).delete()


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
        raise ActionRefusedError(_("This account has no second factor."), "no_second_factor")
    return list(RecoveryCodes.activate(actor).get_unused_codes())


def remove_second_factor(actor: User) -> None:
    Authenticator.objects.filter(user=actor).delete()


@transaction.atomic
def issue_setup_link() -> str | None:
    """A new link, replacing any earlier one, for as long as the site has no administrator who can sign in."""
    SetupLink.objects.all().delete()
    if any(user.has_usable_password() for user in User.objects.filter(is_administrator=True, is_active=True)):
        return None
    token = new_token()
    SetupLink.objects.create(token_digest=digest(token))
    return absolute_url(reverse("accounts:setup", args=[token]))


@transaction.atomic
def create_first_administrator(
    token: str, *, name: str, email: str, password: str, organisation: str, time_zone: str = ""
) -> User:
    used, _by_model = SetupLink.objects.filter(token_digest=digest(token)).delete()
    if not used:
        raise ActionRefusedError(_("This link has already been used."), "link_used")
    if User.objects.filter(email__iexact=email.lower()).exists():
        raise ActionRefusedError(_("An account already uses this email address."), "email_taken")
    user = User.objects.create_superuser(email, password, name=one_line(name), language=get_language() or "en")
    create_organisation(user, organisation, time_zone)
    return user
