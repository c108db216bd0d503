"""A league's table. An account is one player throughout; walk-ins and guests are known by their name."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count

from engine.folding import fold
from engine.standings.leagues import Finish, total_league
from tournaments.models import Entry, Event, League, Player
from tournaments.queries.standings import final_standings
from web.page_cache import VersionedCache


@dataclass(frozen=True)
class Cell:
    points: int
    counts: bool


@dataclass(frozen=True)
class LeagueLine:
    rank: int
    name: str
    total: int
    cells: list[Cell | None]
    """By event; None where the player was absent."""


@dataclass(frozen=True, eq=False)
class LeagueTable:
    """Shared between requests: read it only."""

    events: list[Event]
    """The finished ones, which alone count."""
    lines: list[LeagueLine]


_tables: VersionedCache[LeagueTable] = VersionedCache(50)
_places: VersionedCache[list[tuple[int, int, int]]] = VersionedCache(2000)


def league_table(league: League) -> LeagueTable:
    """Computed again only when the league's rules or one of its finished events change."""
    events = Event.objects.filter(leagues=league, status=Event.Status.FINISHED, is_draft=False)
    version = (repr(league.rules), tuple(events.values_list("pk", "version")))
    return _tables.get(league.pk, version, lambda: _compute_table(league, list(events)))


def _places_in(event: Event) -> list[tuple[int, int, int]]:
    """Each entry's id, final rank and points."""

    def compute() -> list[tuple[int, int, int]]:
        return [(row.entry.pk, row.rank, row.standing.points) for row in final_standings(event).rows]

    return _places.get(event.pk, event.version, compute)


def _compute_table(league: League, events: list[Event]) -> LeagueTable:
    players = list(
        Player.objects.filter(event__in=events).select_related("user", "entry").order_by("event__starts_at", "pk")
    )
    identity = _identities(players)
    members = defaultdict(list)
    for player in players:
        members[player.entry_id].append(identity[player.pk])
    finishes = [
        Finish(member, event.slug, rank, points)
        for event in events
        for entry, rank, points in _places_in(event)
        for member in members[entry]
    ]
    names = _labels(players, identity, ranked={finish.player for finish in finishes})
    lines = [
        LeagueLine(
            row.rank,
            names[row.player],
            row.total,
            [Cell(row.points[e.slug], e.slug in row.counted) if e.slug in row.points else None for e in events],
        )
        for row in total_league(finishes, league.rules)
    ]
    return LeagueTable(events, lines)


def _labels(players: list[Player], identity: dict[int, str], ranked: set[str]) -> dict[str, str]:
    """Each person's latest name. Namesakes are numbered as in an event, in the order in which they first entered."""
    latest = {identity[player.pk]: player.name for player in players if identity[player.pk] in ranked}
    labels, taken = {}, set()
    for key, name in latest.items():
        numbered = (Entry.label_of(name, namesake) for namesake in count(1))
        labels[key] = next(label for label in numbered if fold(label) not in taken)
        taken.add(fold(labels[key]))
    return labels


def _identities(players: list[Player]) -> dict[int, str]:
    """A walk-in counts for the account of the same name if there is only one, and it was not in that event."""
    identity = {}
    accounts: defaultdict[str, set[str]] = defaultdict(set)
    taken = set()
    for player in players:
        if player.user and not player.user.is_guest:
            identity[player.pk] = key = f"account {player.user.pk}"
            accounts[fold(player.name)].add(key)
            taken.add((player.event_id, key))
    for player in sorted(players, key=lambda player: player.pk):
        if player.pk not in identity:
            name = fold(player.name)
            key = min(accounts[name]) if len(accounts[name]) == 1 else f"name {name}"
            while (player.event_id, key) in taken:
                key += "+"
            identity[player.pk] = key
            taken.add((player.event_id, key))
    return identity
