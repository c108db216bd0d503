from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.wording import one_line
from engine.table.parts import SPECTATOR
from online.actions.reminders import tell_of_message
from online.live import refresh_room
from online.models import Room
from online.models.room import LONGEST_MESSAGE
from online.queries.access import find_place, person_at, places_of, seating_of
from online.queries.settings import room_settings

MOST_MESSAGES_A_MINUTE = 20
MOST_MESSAGES = 1000
QUIET_BEFORE_MAIL = timedelta(hours=1)


@transaction.atomic
def say(actor: User, room: Room, text: str, message_id: str) -> None:
    """Players and judges talk; spectators neither write nor read. A `message_id` sent again is ignored."""
    person = person_at(room, actor, seating_of(room.pk))
    if person == SPECTATOR:
        raise PermissionDenied
    own, now = room.chat.filter(author=actor), timezone.now()
    if own.filter(key=message_id).exists():
        return
    text = one_line(text)
    if not 0 < len(text) <= LONGEST_MESSAGE:
        raise RefusedError(_("A message has 1 to %(limit)s characters.") % {"limit": LONGEST_MESSAGE}, "bad_message")
    if own.filter(at__gte=now - timedelta(minutes=1)).count() >= MOST_MESSAGES_A_MINUTE or own.count() >= MOST_MESSAGES:
        raise RefusedError(_("You have sent too many messages."), "too_fast")
    breaks_silence = not own.filter(at__gte=now - QUIET_BEFORE_MAIL).exists()
    place = find_place(room, actor)
    message = {"role": person.role, "name": place.name if place else actor.name, "text": text}
    room.chat.get_or_create(author=actor, key=message_id, defaults=message)
    refresh_room(room)
    if breaks_silence and not (room.started_at or room.finished_at) and room_settings(room).has_long_rounds:
        tell_of_message(room, [other for other in places_of(room) if other != place])
