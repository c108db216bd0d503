"""Mail for rounds that last days."""

from collections.abc import Iterable, Sequence

from django.utils import formats, translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.links import absolute_url
from accounts.mail import Mail, queue_mail
from online.models import Place, Room
from online.queries.time import round_end
from tournaments.models import Round

_OPEN = _("%(event)s: arrange your match of round %(round)s")
_DUE = _("%(event)s: your match of round %(round)s is still to be played")
_WAITING = _("%(event)s: your opponent is waiting for you")
_WRITTEN = _("%(event)s: a message about your match")


def announce_rooms(round_: Round, rooms: Sequence[Room]) -> None:
    _write(round_, rooms, _OPEN)


def remind(round_: Round, rooms: Sequence[Room]) -> None:
    _write(round_, rooms, _DUE)


def tell_of_check_in(room: Room, place: Place) -> None:
    if room.match:
        _write(room.match.round, [room], _WAITING, but=place.account_id)


def tell_of_message(room: Room, author_id: int) -> None:
    if room.match:
        _write(room.match.round, [room], _WRITTEN, but=author_id)


def _write(round_: Round, rooms: Iterable[Room], subject: StrOrPromise, but: int | None = None) -> None:
    by_room: dict[int, list[Place]] = {}
    for place in Place.objects.filter(room__in=rooms).select_related("room", "player__user", "player__entry"):
        by_room.setdefault(place.room_id, []).append(place)
    mails = (
        _compose(round_, place, places, subject)
        for places in by_room.values()
        for place in places
        if but is None or place.account_id != but
    )
    queue_mail(mail for mail in mails if mail)


def _compose(round_: Round, place: Place, places: list[Place], subject: StrOrPromise) -> Mail | None:
    player, event = place.player, round_.event
    address = player and player.wants_mail and ((player.user and player.user.email) or player.email)
    if not player or not address:
        return None
    with translation.override(player.user.language if player.user else "en"):
        rivals = ", ".join(other.name for other in places if other.side != place.side)
        lines = [gettext("You play against %(names)s.") % {"names": rivals}]
        if end := round_end(round_):
            when = formats.date_format(end.astimezone(event.zone), "DATETIME_FORMAT")
            lines.append(gettext("The round ends on %(when)s (%(zone)s).") % {"when": when, "zone": event.time_zone})
        lines.append(gettext("Agree on a time, then check in, in your match room:"))
        body = "\n".join([*lines, absolute_url(place.room.get_absolute_url())])
        return Mail(str(address), subject % {"event": event.name, "round": round_.number}, body)
