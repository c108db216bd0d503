"""What other pages show of an organisation's directory."""

from django import template
from django.conf import settings

from accounts.models import User
from accounts.permissions import Actor, Permission, may
from tournaments.models import Event, Profile
from tournaments.queries import directory
from tournaments.queries.mailings import news_of
from web.text import one_line

register = template.Library()
register.filter(news_of)


@register.filter
def reads_directory(actor: Actor, event: Event) -> bool:
    """An event's own staff do not: the directory tells who came to unlisted events."""
    return may(actor, Permission.MANAGE_ENTRIES, event.organisation)


@register.filter
def known_players(event: Event, words: str) -> list[Profile]:
    return directory.known_players(event, one_line(words[:100]))


@register.filter
def may_get_news(user: Actor) -> bool:
    return bool(settings.MAIL_SERVER) and isinstance(user, User) and not user.is_guest
