"""What players do from their phones, as other pages show it."""

from ipaddress import ip_address
from typing import Literal
from urllib.parse import urlsplit

from django import template
from django.conf import settings

from tournaments.queries.claims import claim_of, pending_claims
from tournaments.queries.seat_reports import reported_duels
from tournaments.queries.teams import SeatDuel
from tournaments.scores import Score

register = template.Library()
register.filter(claim_of)
register.filter(pending_claims)
register.filter(reported_duels)


@register.simple_tag
def site_reach() -> Literal["computer", "network", "internet"]:
    """From where the address in a QR code opens."""
    host = urlsplit(settings.PUBLIC_URL).hostname or "localhost"
    try:
        address = ip_address(host)
    except ValueError:
        is_own, is_local = host == "localhost", host.endswith(".local")
    else:
        is_own, is_local = address.is_loopback, not address.is_global
    if is_own:
        return "computer"
    return "network" if is_local else "internet"


@register.filter
def between(score: Score, duel: SeatDuel) -> str:
    return score.describe(duel.players)
