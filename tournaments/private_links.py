"""A private link gives a player without an account their seat, list and results.

It is derived, not stored: staff can print and mail the same link again, and a copy of the database opens nothing.
"""

import re

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from tournaments.models import Player

_TOKEN = re.compile("([0-9]{1,15})-[0-9a-f]{32}")


def link_path(player: Player) -> str:
    return reverse("tournaments:private_link", args=[_token(player)])


def player_behind(token: str) -> Player | None:
    """None once the link is revoked, or the entry belongs to a full account."""
    parts = _TOKEN.fullmatch(token)
    open_to_links = Player.objects.filter(user__email=None).select_related("event", "entry", "user")
    player = open_to_links.filter(pk=parts[1]).first() if parts else None
    return player if player and constant_time_compare(token, _token(player)) else None


def _token(player: Player) -> str:
    signature = salted_hmac("private link", f"{player.pk}:{player.link_salt}", algorithm="sha256").hexdigest()
    return f"{player.pk}-{signature[:32]}"
