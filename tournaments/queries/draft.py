from itertools import groupby

from tournaments.models import DraftSeat, Stage


def draft_pods(stage: Stage) -> list[list[DraftSeat]]:
    seats = stage.draft_seats.select_related("entry")
    return [list(pod) for _number, pod in groupby(seats, lambda seat: seat.pod)]
