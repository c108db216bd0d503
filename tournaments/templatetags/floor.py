from typing import Any

from django import template
from django.conf import settings

from tournaments.models import Event, Stage

register = template.Library()


@register.inclusion_tag("tournaments/parts/time_called.html")
def time_called(event: Event, stage: Stage) -> dict[str, Any]:
    """The game's end-of-time procedure. It shows once a clock in the same live region is over."""
    return {"procedure": event.game.policy.timing(event.game.format(stage.format_key)).end_of_time}


@register.simple_tag
def site_sends_mail() -> bool:
    return bool(settings.MAIL_SERVER)
