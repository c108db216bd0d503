from django.db.models import OuterRef, Prefetch, QuerySet, Subquery

from accounts.models import User
from online.models import Move, Place, Room
from tournaments.models import Event, Player, Round
from tournaments.queries.structure import current_round


def detailed_rooms() -> QuerySet[Room]:
    return Room.objects.select_related("event", "game", "match__round__stage").defer("game__setup")


def open_rooms_of(event: Event) -> QuerySet[Room]:
    return detailed_rooms().filter(event=event, finished_at=None, match__round__status=Round.Status.PUBLISHED)


def rooms_of_round(round_: Round) -> QuerySet[Room]:
    """With their places and `last_move_at`."""
    last_move = Move.objects.filter(game=OuterRef("game")).order_by("-version").values("at")[:1]
    places = Prefetch("places", Place.objects.select_related("player__entry").defer("own_list", "presented"))
    rooms = detailed_rooms().filter(match__round=round_).annotate(last_move_at=Subquery(last_move))
    return rooms.prefetch_related(places).order_by("match__table", "board")


def tables_to_watch(event: Event) -> QuerySet[Room]:
    round_ = current_round(event)
    return rooms_of_round(round_).filter(has_table=True, started_at__isnull=False) if round_ else Room.objects.none()


def current_place(player: Player) -> Place | None:
    """In the player's latest published round."""
    places = player.places.filter(room__match__round__status=Round.Status.PUBLISHED).select_related("room")
    return places.defer("own_list", "presented").order_by("-room__match__round__number").first()


def practice_rooms_of(user: User) -> QuerySet[Room]:
    places = Prefetch("places", Place.objects.select_related("user").defer("own_list", "presented"))
    return Room.objects.filter(places__user=user).prefetch_related(places).order_by("-opened_at")
