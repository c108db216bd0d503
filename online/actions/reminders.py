"""Mail and notifications about a match that is still to be played."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from online.models import Place, Room
from scheduling.queries import zones_in
from scheduling.times import in_words
from tournaments.alerts import alert
from tournaments.clock import round_end
from tournaments.models import Player, Round


def announce_rooms(round_: Round, rooms: Sequence[Room]) -> None:
    _tell(round_, rooms, _("Arrange your match"))


def remind(round_: Round, rooms: Sequence[Room]) -> None:
    _tell(round_, rooms, _("Your match is still to be played"))


def tell_of_check_in(room: Room, absent: Sequence[Place], *, by_mail: bool) -> None:
    if room.match:
        _tell(room.match.round, [room], _("You are awaited in your match room"), only=absent, by_mail=by_mail)


def tell_of_message(room: Room, readers: Sequence[Place]) -> None:
    if room.match:
        _tell(room.match.round, [room], _("A message about your match"), only=readers)


def _tell(
    round_: Round,
    rooms: Sequence[Room],
    title: StrOrPromise,
    *,
    only: Sequence[Place] | None = None,
    by_mail: bool = True,
) -> None:
    event, end, zones = round_.event, round_end(round_), zones_in(round_.event)
    places = list(Place.objects.filter(room__in=rooms).select_related("player__entry"))
    own = {place.player_id: place for place in places}
    by_room = defaultdict(list)
    for place in places:
        by_room[place.room_id].append(place)

    def wording(player: Player) -> tuple[str, str]:
        mine = own[player.pk]
        rivals = ", ".join(other.name for other in by_room[mine.room_id] if other.side != mine.side)
        sentences = [gettext("You play against %(names)s.") % {"names": rivals}]
        if end:
            sentences.append(gettext("The round ends on %(time)s.") % {"time": in_words(end, zones[player.user_id])})
        return str(title), " ".join(sentences)

    readers = event.players.filter(places__in=places if only is None else only)
    alert(event, readers, wording, tag="room", by_mail=by_mail)
