"""Disconnecting a provider, and choosing to be mentioned. Connecting needs a browser: see `views`."""

from allauth.socialaccount.models import SocialAccount
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.queries import lock_account
from identities.models import Mention
from identities.queries import DISCORD, offered_providers
from web.errors import ActionRefusedError


@transaction.atomic
def disconnect(actor: User, provider: str) -> None:
    """Refuses to remove a person's last way to sign in."""
    lock_account(actor)
    accounts = SocialAccount.objects.filter(user=actor)
    others = accounts.filter(provider__in=offered_providers()).exclude(provider=provider)
    if not (actor.has_usable_password() or others.exists()):
        raise ActionRefusedError(_("Choose a password first, or you could no longer sign in."), "no_password")
    accounts.filter(provider=provider).delete()


@transaction.atomic
def choose_mentions(actor: User, *, wanted: bool) -> None:
    lock_account(actor)
    if not wanted:
        Mention.objects.filter(account__user=actor).delete()
    elif account := SocialAccount.objects.filter(user=actor, provider=DISCORD).first():
        Mention.objects.get_or_create(account=account)
    else:
        raise ActionRefusedError(_("Connect Discord first."), "not_connected")
