"""A round's rooms, for staff."""

from dataclasses import dataclass

from judging.models import Call
from online.models import Place, RemoteSettings, Room
from online.queries.rooms import rooms_of_round
from online.queries.time import late_sides
from tournaments.models import Round


@dataclass(frozen=True, slots=True)
class RoomRow:
    room: Room
    places: list[Place]
    late: list[Place]
    """Those whose no-show is proposed."""
    has_called: bool

    @property
    def urgency(self) -> int:
        if self.has_called or self.late or self.room.trouble:
            return 0
        return 2 if self.room.finished_at else 1


def overview_of(round_: Round, settings: RemoteSettings) -> list[RoomRow]:
    """Those that need staff come first, and finished ones last."""
    calling = set(Call.objects.filter(match__round=round_, closed_at=None).values_list("match_id", flat=True))
    rows = []
    for room in rooms_of_round(round_):
        places = list(room.places.all())
        sides = late_sides(room, places, settings)
        late = [place for place in places if place.side in sides and not place.checked_in_at]
        rows.append(RoomRow(room, places, late, room.match_id in calling))
    return sorted(rows, key=lambda row: row.urgency)
