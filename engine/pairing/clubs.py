"""Keep clubmates apart without making the round any worse."""

from collections.abc import Iterator, Mapping

from engine.pairing.history import History


def separate_clubmates(tables: list[tuple[str, ...]], clubs: Mapping[str, str], history: History) -> None:
    """Exchange entries of equal points, in place. In a first round this leaves as few clubmates together as can be."""
    searches: dict[tuple[str, int], Iterator[int]] = {}
    for index in range(len(tables)):
        first, second = tables[index]
        club = clubs.get(first)
        if not club or club != clubs.get(second):
            continue
        # Each club resumes where it stopped, so that a large one costs a single pass.
        for other in searches.setdefault((club, history.points[second]), iter(range(len(tables)))):
            stays, moves = tables[other]
            if (
                club not in (clubs.get(stays), clubs.get(moves))
                and history.points[moves] == history.points[second]
                and moves not in history.opponents[first]
                and second not in history.opponents[stays]
            ):
                tables[index], tables[other] = (first, moves), (stays, second)
                break
