from typing import Any

from allauth.account.signals import password_reset
from allauth.socialaccount.models import SocialAccount
from django.contrib import messages
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import User
from identities.queries import PROVIDERS


@receiver(password_reset)
def disconnect_providers(request: HttpRequest, user: User, **_sent: Any) -> None:
    """Disconnect every provider after a password reset, so that whoever had the account keeps no way in."""
    accounts = SocialAccount.objects.filter(user=user)
    for account in accounts:
        told = _("%(provider)s was disconnected with the old password. Connect it again from your account.")
        messages.warning(request, told % {"provider": PROVIDERS[account.provider]})
    accounts.delete()
