"""A person's history: events, totals and head-to-head, each in a number of queries that does not grow with it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery

from accounts.models import User
from engine.results import Outcome
from engine.text import Text
from tournaments.models import Entry, Event, Placing, Player, Profile, Round, Seat
from tournaments.queries.standings import latest_standings
from tournaments.scores import ScoreKind


@dataclass
class Record:
    wins: int = 0
    losses: int = 0
    draws: int = 0

    def __str__(self) -> str:
        return f"{self.wins}–{self.losses}–{self.draws}"

    def __add__(self, other: "Record") -> "Record":
        return Record(self.wins + other.wins, self.losses + other.losses, self.draws + other.draws)

    @classmethod
    def of(cls, outcome: str) -> "Record":
        return cls(*(int(outcome == each) for each in (Outcome.WIN, Outcome.LOSS, Outcome.DRAW)))

    @property
    def matches(self) -> int:
        return self.wins + self.losses + self.draws


@dataclass(frozen=True)
class HistoryLine:
    player: Player
    rank: int | None
    field: int
    """How many entries were ranked."""
    record: Record | None
    """As the standings give it. None before round 1, and where imported standings gave none."""


@dataclass
class Total:
    """One game's finished events."""

    game: str
    name: Text
    allows_rate: bool
    events: int = 0
    imported: int = 0
    titles: int = 0
    best_rank: int | None = None
    record: Record = field(default_factory=Record)

    @property
    def win_rate(self) -> float | None:
        """In percent. None for a game whose publisher allows no win rates."""
        return (
            round(100 * self.record.wins / self.record.matches, 1) if self.allows_rate and self.record.matches else None
        )


@dataclass
class Opponent:
    name: str
    """As it was shown when they last met."""
    organisation: str
    last_met: date
    record: Record = field(default_factory=Record)


def players_of(user: User) -> QuerySet[Player]:
    """A person's entries: their account's, and those without one that staff have confirmed to be theirs."""
    return Player.objects.filter(Q(user=user) | Q(profile__in=user.profiles.all(), is_matched_by_name=False))


def history_of_player(user: User) -> QuerySet[Player]:
    return _history(players_of(user).filter(event__is_draft=False))


def history_of_profile(profile: Profile) -> QuerySet[Player]:
    return _history(profile.players.all())


def _history(players: QuerySet[Player]) -> QuerySet[Player]:
    """Latest first."""
    players = players.exclude(entry__status=Entry.Status.WITHDRAWN)
    return players.select_related("entry__placing", "event__organisation").order_by("-event__starts_at", "-event")


def with_field_size(players: QuerySet[Player]) -> QuerySet[Player]:
    ranked = Placing.objects.filter(event=OuterRef("event")).order_by().values("event").annotate(count=Count("pk"))
    return players.annotate(field_size=Subquery(ranked.values("count")))


def history_lines(players: Iterable[Player]) -> list[HistoryLine]:
    """Rank one page of `with_field_size`. Only an event under way needs its standings computed."""
    lines = []
    for player in players:
        event, line = player.event, HistoryLine(player, None, 0, None)
        if placing := getattr(player.entry, "placing", None):
            record = Record(placing.wins, placing.losses, placing.draws)
            line = HistoryLine(player, placing.rank, vars(player)["field_size"], record if record.matches else None)
        elif event.status == Event.Status.RUNNING:
            rows = latest_standings(event).rows
            if own := next((row for row in rows if row.entry.pk == player.entry_id), None):
                record = Record(own.standing.wins, own.standing.losses, own.standing.draws)
                line = HistoryLine(player, own.rank, len(rows), record)
        lines.append(line)
    return lines


def _played_seats() -> QuerySet[Seat]:
    """Seats of the matches that had an opponent and have a result. It must be the query's only filter on results."""
    kinds = [kind for kind in ScoreKind if kind not in (ScoreKind.BYE, ScoreKind.MISSED)]
    return Seat.objects.filter(
        round__status=Round.Status.PUBLISHED, match__results__is_current=True, match__results__kind__in=kinds
    )


def records_by_entry(players: QuerySet[Player]) -> dict[int, Record]:
    """Count each entry's matches, with those of a top cut and without byes."""
    records = defaultdict[int, Record](Record)
    seats = _played_seats().filter(entry__in=players.values("entry")).order_by()
    for entry, position, outcomes in seats.values_list("entry", "position", "match__results__outcomes"):
        if len(outcomes) > 1:
            records[entry] += Record.of(outcomes[position])
    return dict(records)


def totals_of(players: QuerySet[Player]) -> list[Total]:
    """Total the finished events by game, the most played first. Those played elsewhere count with their record."""
    finished = players.filter(event__status=Event.Status.FINISHED).exclude(entry__status=Entry.Status.WAITING)
    records, totals = records_by_entry(finished), dict[tuple[str, str], Total]()
    for player in finished:
        event, game = player.event, player.event.game
        total = totals.setdefault((game.key, game.name), Total(game.key, game.label, game.allows_play_rates))
        total.events += 1
        total.imported += event.is_imported
        total.record += records.get(player.entry_id, Record())
        if placing := getattr(player.entry, "placing", None):
            total.titles += placing.is_champion
            total.best_rank = min(placing.rank, total.best_rank or placing.rank)
            if event.is_imported:
                total.record += Record(placing.wins, placing.losses, placing.draws)
    return sorted(totals.values(), key=lambda total: -total.events)


def head_to_head(players: QuerySet[Player]) -> list[Opponent]:
    """Count the matches against each person, the most met first. Teams do not count.

    In a pod that a third player won, neither beat the other, so it does not count either.
    """
    own = Seat.objects.filter(entry__in=players.filter(event__team_size=1).values("entry"))
    positions = dict(own.order_by().values_list("match", "position"))
    seats = _played_seats().filter(match__in=own.values("match")).exclude(pk__in=own.values("pk"))
    rows = seats.order_by("round__event__starts_at", "match").values_list(
        *("match", "position", "match__results__outcomes", "entry__players__profile", "entry__name"),
        *("entry__event__organisation__name", "entry__event__starts_on"),
    )
    met = dict[object, Opponent]()
    for match, position, outcomes, profile, name, organisation, day in rows:
        mine = outcomes[positions[match]]
        if len(outcomes) == 2 or not mine == outcomes[position] == Outcome.LOSS:
            before = met.get(profile or name)
            record = Record.of(mine) + (before.record if before else Record())
            met[profile or name] = Opponent(name, organisation, day, record)
    return sorted(met.values(), key=lambda each: (-each.record.matches, -each.last_met.toordinal(), each.name))
