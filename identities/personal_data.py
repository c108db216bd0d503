"""A person's connected Discord and Google accounts."""

from dataclasses import asdict
from typing import Any

from allauth.socialaccount.models import SocialAccount

from accounts.models import User
from identities.queries import connections_of

HANDLED = frozenset({"socialaccount.SocialAccount.user"})


def export(user: User) -> dict[str, Any]:
    return {"connected_accounts": list(map(asdict, connections_of(user)))}


def erase(user: User, alias: str) -> None:
    SocialAccount.objects.filter(user=user).delete()
