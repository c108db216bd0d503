from django.http import HttpRequest

from tournaments.models import Event
from tournaments.throttle import WRONG_CODES


def event_with_code(request: HttpRequest, typed: str) -> Event | None:
    """In any case and spacing. A wrong code counts against the visitor's address."""
    event = Event.objects.filter(join_code="".join(filter(str.isalnum, typed.upper()))).first()
    if event is None:
        WRONG_CODES.count(request)
    return event
