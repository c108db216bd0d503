from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import timedelta
from itertools import product
from typing import Any, TypeVar

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext

from accounts.models import User
from engine.results import Outcome
from tournaments.models.entry import Entry, Player
from tournaments.models.round import Round
from tournaments.scores import Score, ScoreKind
from web.database import prepared

Detail = TypeVar("Detail", "Seat", "Result", "Report")


class MatchQuerySet(models.QuerySet["Match"]):
    def outstanding(self) -> "MatchQuerySet":
        return self.exclude(models.Exists(Result.objects.filter(match=models.OuterRef("pk"), is_current=True)))

    def in_doubt(self) -> "MatchQuerySet":
        return self.filter(results__is_current=True, results__is_in_doubt=True)

    def with_details(self) -> "MatchQuerySet":
        """Load what `entries`, `result` and `reports` need, in three queries whatever the number of matches."""
        return self.prefetch_related(
            models.Prefetch("seats", Seat.objects.select_related("entry")),
            models.Prefetch("results", Result.objects.filter(is_current=True), to_attr="current_results"),
            "reports",
        )


class Match(models.Model):
    """One seat is a bye or a missed round, two are a duel, more are a pod."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="matches")
    table = models.PositiveIntegerField(null=True, blank=True)
    is_manual = models.BooleanField(default=False)
    """Made by staff rather than drawn from the round's seed."""
    extension = models.DurationField(default=timedelta)
    version = models.PositiveIntegerField(default=0)
    """Rises when the result, the seats or the penalties change. A form that saw another one is refused."""
    is_featured = models.BooleanField(default=False)
    """Staff chose it for the event's stream."""
    featured_wins = models.JSONField(default=list, blank=True)
    """Games won so far, by seat, as the stream shows them until there is a result."""

    objects = MatchQuerySet.as_manager()

    class Meta:
        ordering = [models.F("table").asc(nulls_last=True), "id"]
        constraints = [models.UniqueConstraint(fields=["round", "table"], name="one_match_a_table")]

    def __str__(self) -> str:
        words = {"round": self.round.number, "table": self.table}
        return gettext("Round %(round)s, table %(table)s") % words if self.table else str(self.round)

    @property
    def entries(self) -> list[Entry]:
        """The match's entries, in seat order."""
        return [seat.entry for seat in self._details("seats", _seats_of)]

    @property
    def result(self) -> "Result | None":
        loaded: list[Result] | None = getattr(self, "current_results", None)
        if loaded is None:
            loaded = self._own(_current_result_of(self.pk))
        return next(iter(loaded), None)

    @property
    def filed_reports(self) -> "list[Report]":
        return self._details("reports", _reports_of)

    @property
    def in_conflict(self) -> bool:
        return len({(*report.wins, report.draws, *report.outcomes) for report in self.filed_reports}) > 1

    def refresh_from_db(self, *arguments: Any, **options: Any) -> None:
        super().refresh_from_db(*arguments, **options)
        for name in ("current_results", "_loaded"):
            vars(self).pop(name, None)

    def _details(self, name: str, read: Callable[[int], list[Detail]]) -> list[Detail]:
        """Prefetched or loaded rows, or else those that the database holds now."""
        for held in (vars(self).get("_prefetched_objects_cache", ()), vars(self).get("_loaded", ())):
            if name in held:
                return list(held[name])
        return self._own(read(self.pk))

    def _own(self, rows: list[Detail]) -> list[Detail]:
        for row in rows:
            row.match = self
        return rows


class Seat(models.Model):
    match = models.ForeignKey(Match, models.CASCADE, related_name="seats")
    round = models.ForeignKey(Round, models.CASCADE, related_name="seats")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="seats")
    position = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["match_id", "position"]
        constraints = [
            models.UniqueConstraint(fields=["round", "entry"], name="seated_once_a_round"),
            models.UniqueConstraint(fields=["match", "position"], name="one_entry_a_seat"),
        ]

    def __str__(self) -> str:
        return f"{self.match}: {self.entry}"


class StoredScore(models.Model):
    kind = models.CharField(max_length=20, choices=ScoreKind, default=ScoreKind.PLAYED)
    wins = models.JSONField()
    """Games won, by seat."""
    draws = models.PositiveSmallIntegerField(default=0)
    outcomes = models.JSONField()
    entered_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    entered_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.score)

    @property
    def score(self) -> Score:
        return Score(tuple(self.wins), self.draws, tuple(map(Outcome, self.outcomes)), ScoreKind(self.kind))


class Result(StoredScore):
    """One version of a match's result. Earlier ones stay."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="results")
    version = models.PositiveIntegerField()
    is_current = models.BooleanField(default=True)
    replaced_at = models.DateTimeField(null=True, blank=True)
    reason = models.CharField(max_length=500, blank=True)
    is_in_doubt = models.BooleanField(default=False)
    """It rests on a penalty that has changed since. It counts until staff confirm or correct it."""

    class Meta:
        ordering = ["match_id", "version"]
        constraints = [
            models.UniqueConstraint(fields=["match", "version"], name="one_result_a_version"),
            models.UniqueConstraint(fields=["match"], condition=models.Q(is_current=True), name="one_current_result"),
        ]


class Report(StoredScore):
    """What an entry says the result was, while the match has none."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="reports")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="reports")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["match", "entry"], name="one_report_an_entry")]


class SeatResult(StoredScore):
    """One version of the duel between two teams' players of the same position. Earlier ones stay."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seat_results")
    position = models.PositiveSmallIntegerField()
    is_current = models.BooleanField(default=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["match", "position"], condition=models.Q(is_current=True), name="one_current_seat_result"
            )
        ]


class SeatReport(StoredScore):
    """What a team's player says the result of their own duel was, while it has none."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seat_reports")
    player = models.ForeignKey(Player, models.CASCADE, related_name="seat_reports")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["match", "player"], name="one_seat_report_a_player")]


def load_details(matches: Sequence[Match]) -> None:
    """Load what `entries`, `result` and `filed_reports` need. Several times faster than `with_details`."""
    by_id = {match.pk: match for match in matches}
    if len(by_id) == 1:
        (only,) = by_id
        rows: list[Any] = [*_seats_of(only), *_current_result_of(only), *_reports_of(only)]
    else:
        seats = Seat.objects.filter(match__in=by_id).select_related("entry")
        results = Result.objects.filter(match__in=by_id, is_current=True)
        rows = [*seats, *results, *Report.objects.filter(match__in=by_id)]
    loaded: dict[tuple[type, int], list[Any]] = defaultdict(list)
    for row in rows:
        row.match = by_id[row.match_id]
        loaded[type(row), row.match_id].append(row)
    for pk, match in by_id.items():
        details = {"seats": loaded[Seat, pk], "reports": loaded[Report, pk]}
        vars(match).update(current_results=loaded[Result, pk], _loaded=details)
        for report, seat in product(details["reports"], details["seats"]):
            if report.entry_id == seat.entry_id:
                report.entry = seat.entry


@prepared
def _seats_of(match: int) -> models.QuerySet[Seat]:
    return Seat.objects.filter(match=match).select_related("entry")


@prepared
def _current_result_of(match: int) -> models.QuerySet[Result]:
    return Result.objects.filter(match=match, is_current=True)


@prepared
def _reports_of(match: int) -> models.QuerySet[Report]:
    return Report.objects.filter(match=match)
