"""Which providers the site offers, and which accounts a person has connected."""

from dataclasses import dataclass
from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db.models import QuerySet

from accounts.models import User
from identities.models import Mention

DISCORD = "discord"
PROVIDERS = {DISCORD: "Discord", "google": "Google"}


def offered_providers() -> dict[str, str]:
    """Return the names of the providers whose keys the operator gave."""
    return {key: name for key, name in PROVIDERS.items() if key in settings.SOCIALACCOUNT_PROVIDERS}


@dataclass(frozen=True)
class Connection:
    provider: str
    uid: str
    name: str
    """The person's name there."""
    mentions: bool


def connections_of(user: User) -> list[Connection]:
    mentioned = set(Mention.objects.filter(account__user=user).values_list("pk", flat=True))
    return [
        Connection(each.provider, each.uid, each.extra_data.get("name", ""), each.pk in mentioned)
        for each in SocialAccount.objects.filter(user=user).order_by("provider")
    ]


def discord_ids(user_ids: QuerySet[Any]) -> dict[int, str]:
    """Return the Discord id of each of these accounts that wants to be mentioned."""
    wanted = Mention.objects.filter(account__user__in=user_ids, account__user__is_active=True)
    return dict(wanted.values_list("account__user", "account__uid"))
