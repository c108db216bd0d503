"""A league's table, from its events' stored placings. A player is a profile of the organisation's directory."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import count

from django.db.models import Count, Max, QuerySet
from django.db.models.functions import Coalesce

from engine.folding import fold
from engine.standings.leagues import Finish, LeagueRow, Qualification, total_league
from engine.standings.scoring import plain_number
from tournaments.models import Entry, Event, League, Player
from tournaments.queries.profiles import directory_version
from web.page_cache import VersionedCache

MOST_COLUMNS = 16
"""With more events, a page lists each player's results under their name."""


@dataclass(frozen=True)
class Cell:
    event: Event
    points: float
    counts: bool


@dataclass(frozen=True)
class LeagueLine:
    profile_id: int
    name: str
    """The one that the player last entered under here. The directory's, or another platform's, may be a real name."""
    row: LeagueRow
    is_above_line: bool
    """The qualification line is drawn under it."""
    events: Mapping[str, Event] = field(repr=False)
    """All the table's, by slug and in order."""

    @property
    def rank(self) -> int:
        return self.row.rank

    @property
    def total(self) -> float:
        return plain_number(self.row.total)

    @property
    def results(self) -> list[Cell]:
        """For the events that the player was at."""
        return [self._cell(slug) for slug in self.row.points]

    @property
    def cells(self) -> list[Cell | None]:
        """By event; None where the player was absent."""
        return [self._cell(slug) if slug in self.row.points else None for slug in self.events]

    def _cell(self, slug: str) -> Cell:
        return Cell(self.events[slug], plain_number(self.row.points[slug]), slug in self.row.counted)


@dataclass(frozen=True)
class ShownAdjustment:
    name: str
    points: int
    reason: str


@dataclass(frozen=True, eq=False)
class LeagueTable:
    """Shared between requests: read it only."""

    events: list[Event]
    """The finished ones, which alone count."""
    lines: list[LeagueLine]
    weights: Mapping[str, Decimal]
    """By slug, for the events that do not count once."""
    adjustments: list[ShownAdjustment]

    @property
    def has_columns(self) -> bool:
        return len(self.events) <= MOST_COLUMNS

    @property
    def has_line(self) -> bool:
        return any(line.is_above_line for line in self.lines)

    @property
    def weighted_events(self) -> list[tuple[Event, float]]:
        return [(event, plain_number(self.weights.get(event.slug, 1))) for event in self.events]


_tables: VersionedCache[LeagueTable] = VersionedCache(50)


def league_table(league: League) -> LeagueTable:
    """Return the table in a few queries, however many events it has. It is computed again only after a change."""
    events = Event.objects.filter(leagues=league, status=Event.Status.FINISHED, is_draft=False)
    weights = dict(league.weights.values_list("event__slug", "weight"))
    version = (
        repr(league.rules),
        tuple(events.values_list("pk", "version")),
        tuple(weights.items()),
        tuple(league.adjustments.aggregate(Max("created_at"), Count("pk"), Count("taken_back_at")).values()),
        directory_version(league.organisation_id),
    )
    return _tables.get(league.pk, version, lambda: _compute_table(league, events, weights))


def _compute_table(league: League, counted: QuerySet[Event], weights: dict[str, Decimal]) -> LeagueTable:
    events = {event.slug: event for event in counted}
    slugs = {event.pk: slug for slug, event in events.items()}
    placed = Player.objects.filter(event__in=counted, entry__placing__isnull=False, profile__isnull=False)
    finishes, names, own_names = [], {}, {}
    for profile, name, event, rank, points in placed.order_by("event__starts_at", "event", "pk").values_list(
        "profile", "name", "event", "entry__placing__rank", "entry__placing__points"
    ):
        # An event may have finished since the list was read.
        if event in slugs:
            finishes.append(Finish(str(profile), slugs[event], rank, points))
            names[str(profile)] = name
            if not events[slugs[event]].is_imported:
                own_names[str(profile)] = name
    labels = _labels(names | own_names)
    standing = league.adjustments.filter(taken_back_at=None)
    adjustments = [
        (str(profile), points, reason)
        for profile, points, reason in standing.values_list(
            Coalesce("profile__merged_into", "profile"), "points", "reason"
        )
        if str(profile) in labels
    ]
    rows = total_league(finishes, league.rules, weights=weights, adjustments=_totals(adjustments))
    rows.sort(key=lambda row: (row.rank, fold(labels[row.player])))
    last_in = _last_above_line(rows)
    lines = [LeagueLine(int(row.player), labels[row.player], row, row is last_in, events) for row in rows]
    shown = [ShownAdjustment(labels[player], points, reason) for player, points, reason in adjustments]
    return LeagueTable(list(events.values()), lines, weights, shown)


def _totals(adjustments: Iterable[tuple[str, int, str]]) -> dict[str, int]:
    totals: dict[str, int] = {}
    for player, points, _reason in adjustments:
        totals[player] = totals.get(player, 0) + points
    return totals


def _last_above_line(rows: Sequence[LeagueRow]) -> LeagueRow | None:
    return next((row for row in reversed(rows) if row.qualification != Qualification.OUT), None)


def _labels(names: Mapping[str, str]) -> dict[str, str]:
    """Namesakes are numbered as in an event, in the order in which they first entered."""
    labels, taken = {}, set()
    for key, name in names.items():
        numbered = (Entry.label_of(name, namesake) for namesake in count(1))
        labels[key] = next(label for label in numbered if fold(label) not in taken)
        taken.add(fold(labels[key]))
    return labels
