"""A game is its set-up and its moves. Their JSON is kept as text, since PostgreSQL's own type reorders keys."""

from django.db import models
from django.utils import timezone

from accounts.models import User
from online.models.room import Room


class Game(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="games")
    number = models.PositiveSmallIntegerField()
    seed_hash = models.CharField(max_length=64)
    setup = models.TextField()
    """Holds the seed and the decks."""
    rewrites = models.PositiveSmallIntegerField(default=0)
    """Counts the deleted players whose names were erased from it, so that no process goes on from an older copy."""
    refereed = models.BooleanField(default=False)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    winner = models.PositiveSmallIntegerField(null=True, blank=True)
    """A side; none after a draw."""
    by_penalty = models.BooleanField(default=False)
    """The penalty already counts this game, so its winner does not count it again."""

    class Meta:
        ordering = ["room_id", "number"]
        constraints = [models.UniqueConstraint(fields=["room", "number"], name="one_game_a_number")]

    def __str__(self) -> str:
        return f"game {self.number}"


class Move(models.Model):
    """An action that was applied. Version 0 is the deal. Nothing is ever changed or deleted, even by a rewind."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="moves", db_index=False)
    version = models.PositiveIntegerField()
    key = models.CharField(max_length=64)
    """The sender's account and their identifier for the action."""
    role = models.CharField(max_length=10)
    seat = models.PositiveSmallIntegerField(null=True, blank=True)
    name = models.CharField(max_length=130, blank=True)
    action = models.TextField()
    events = models.TextField()
    """Unfiltered: they name hidden cards."""
    snapshot = models.TextField(blank=True)
    """The state after this move, whole or as a patch. A game of edition 1 left it empty for most moves."""
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["game_id", "version"]
        constraints = [
            # These two are the guards: of two actions on one state only one is stored, and none is stored twice.
            models.UniqueConstraint(fields=["game", "version"], name="one_move_a_version"),
            models.UniqueConstraint(fields=["game", "key"], name="a_move_applied_once"),
        ]

    def __str__(self) -> str:
        return f"move {self.version}"


class Inspection(models.Model):
    """A judge has replayed this game with every card shown, and the event's log says so."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="inspections")
    judge = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "judge"], name="inspection_logged_once")]

    def __str__(self) -> str:
        return f"{self.game}: {self.judge}"
