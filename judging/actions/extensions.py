"""The extra time that ends a call, a penalty or a deck check."""

from django.utils.translation import gettext

from accounts.errors import RefusedError
from accounts.models import User
from tournaments.actions.clock import extend_match
from tournaments.models import Match

LONGEST_EXTENSION = 240


def grant_extension(actor: User, match: Match, minutes: int, reason: str) -> None:
    if not 0 <= minutes <= LONGEST_EXTENSION:
        words = {"limit": LONGEST_EXTENSION}
        raise RefusedError(gettext("Give a time from 0 to %(limit)s minutes.") % words, "bad_time")
    if minutes:
        extend_match(actor, match, minutes, reason)
