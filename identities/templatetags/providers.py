from django import template

from accounts.models import User
from identities.queries import PROVIDERS, Connection, connections_of, offered_providers

register = template.Library()
register.simple_tag(offered_providers)


@register.simple_tag
def own_providers(user: User) -> list[tuple[str, str, Connection | None]]:
    """Return the providers that are offered or connected, each with its name and its connection."""
    connected = {each.provider: each for each in connections_of(user)}
    shown = connected.keys() | offered_providers().keys()
    return [(key, name, connected.get(key)) for key, name in PROVIDERS.items() if key in shown]
