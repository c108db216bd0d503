"""What only some structures need: a round's draw, draft seats, a team's seat results."""

from django.db import models

from tournaments.models.entry import Entry, Player
from tournaments.models.match import Match, StoredScore
from tournaments.models.round import Round
from tournaments.models.stage import Stage


class RoundDraw(models.Model):
    """What a round was paired from besides results and seed (`engine.pairing.draw.Draw`), so it can be recomputed."""

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True, related_name="draw")
    settings = models.JSONField()

    def __str__(self) -> str:
        return str(self.round)


class DraftSeat(models.Model):
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="draft_seats")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="draft_seats")
    pod = models.PositiveSmallIntegerField()
    seat = models.PositiveSmallIntegerField()
    """Both count from 1."""

    class Meta:
        ordering = ["pod", "seat"]
        constraints = [
            models.UniqueConstraint(fields=["stage", "entry"], name="one_draft_seat_an_entry"),
            models.UniqueConstraint(fields=["stage", "pod", "seat"], name="one_entry_a_draft_seat"),
        ]

    def __str__(self) -> str:
        return f"{self.pod}.{self.seat} {self.entry}"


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
