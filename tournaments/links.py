"""The two ways in without an account: a player's private link, and an event's join code.

A private link is derived, not stored: staff can print it again, and a copy of the database opens nothing. The link that
is shown to staff who play in the event names them, so that it cannot show them a rival's list.
"""

import re

from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import User
from tournaments.models import Event, Player, Profile
from web.throttle import Throttle

# A whole hall may share one network address, so these are wide.
WRONG_CODES = Throttle("wrong-codes", 30, 60)
NEW_GUESTS = Throttle("new-guests", 120, 300)

_TOKEN = re.compile("([0-9]{1,15})-[0-9a-f]{32}")
_PRIVATE_TOKEN = re.compile(f"{_TOKEN.pattern}(?:-([0-9]{{1,15}}))?")


def link_path(player: Player, rival_id: int | None = None) -> str:
    """`rival_id` is the account that it is shown to, if that one plays in the event."""
    return reverse("tournaments:private_link", args=[_token(player, rival_id)])


def player_behind(token: str) -> Player | None:
    """Find the player of a private link. None once it is revoked, or the entry belongs to a full account."""
    parts = _PRIVATE_TOKEN.fullmatch(token)
    open_to_links = Player.objects.filter(user__email=None, event__is_draft=False).select_related(
        "event", "entry", "user"
    )
    player = open_to_links.filter(pk=parts[1]).first() if parts else None
    return player if player and constant_time_compare(token, _token(player, _rival_id(token))) else None


def rival_behind(token: str) -> User | None:
    """Find the member of staff who played in the event when this private link was shown to them."""
    rival_id = _rival_id(token)
    return User.objects.filter(pk=rival_id).first() if rival_id else None


def _rival_id(token: str) -> int | None:
    parts = _PRIVATE_TOKEN.fullmatch(token)
    return int(parts[2]) if parts and parts[2] else None


def _token(player: Player, rival_id: int | None) -> str:
    suffix = f"-{rival_id}" if rival_id else ""
    signature = salted_hmac("private link", f"{player.pk}:{player.link_salt}{suffix}", algorithm="sha256").hexdigest()
    return f"{player.pk}-{signature[:32]}{suffix}"


def unsubscribe_path(player: Player) -> str:
    """The link that stops a player's mail, and opens nothing else."""
    return reverse("tournaments:unsubscribe", args=[_unsubscribe_token(player.pk)])


def player_to_unsubscribe(token: str) -> Player | None:
    parts = _TOKEN.fullmatch(token)
    is_genuine = parts and constant_time_compare(token, _unsubscribe_token(int(parts[1])))
    players = Player.objects.filter(event__is_draft=False).select_related("event")
    return players.filter(pk=parts[1]).first() if parts and is_genuine else None


def _unsubscribe_token(player: int) -> str:
    return f"{player}-{salted_hmac('unsubscribe', str(player), algorithm='sha256').hexdigest()[:32]}"


def stop_news_path(profile: Profile) -> str:
    """The link that stops an organisation's news to one person, and opens nothing else."""
    return reverse("tournaments:stop_news", args=[_news_token(profile.pk)])


def profile_to_unsubscribe(token: str) -> Profile | None:
    parts = _TOKEN.fullmatch(token)
    is_genuine = parts and constant_time_compare(token, _news_token(int(parts[1])))
    return Profile.objects.filter(pk=parts[1], is_closed=False).first() if parts and is_genuine else None


def _news_token(profile: int) -> str:
    return f"{profile}-{salted_hmac('stop news', str(profile), algorithm='sha256').hexdigest()[:32]}"


def event_with_code(request: HttpRequest, typed: str) -> Event | None:
    """Find the event of a join code, in any case and spacing. A wrong code counts against the visitor's address."""
    code = "".join(filter(str.isalnum, typed.upper()))
    event = Event.objects.filter(join_code=code, is_hidden=False, is_draft=False).first()
    if event is None:
        WRONG_CODES.count(request)
    return event
