import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from accounts.models import User
from engine.games import Format, Game, event_game
from online.models.settings import WEB_ADDRESS
from tournaments.models import Event, Match, Player

LONGEST_MESSAGE = 500
BOT_NAME = "Robot"


def new_room_key() -> str:
    return secrets.token_hex(10)


class Room(models.Model):
    """Where the players of one match meet, in an event or for practice."""

    key = models.CharField(max_length=20, unique=True, default=new_room_key)
    """Cannot be guessed: a practice room's address is its invitation."""
    event = models.ForeignKey(Event, models.CASCADE, null=True, blank=True, related_name="rooms")
    match = models.ForeignKey(Match, models.SET_NULL, null=True, blank=True, related_name="rooms")
    """A re-pair deletes the match. Its room closes, and keeps its games for the judges."""
    board = models.PositiveSmallIntegerField(default=0)
    """From 1 when teammates each play a match of their own; 0 when the room holds the whole match."""
    game_key = models.CharField(max_length=30)
    format_key = models.CharField(max_length=40)
    wins_needed = models.PositiveSmallIntegerField()
    has_table = models.BooleanField(default=True)
    refereed = models.BooleanField(default=False)
    """Wanted. A game is refereed only if the referee plays both lists in full."""
    link = models.CharField(max_length=500, blank=True, validators=[WEB_ADDRESS])
    game = models.ForeignKey("online.Game", models.SET_NULL, null=True, blank=True, related_name="+")
    """The latest."""
    penalties = models.JSONField(default=dict, blank=True)
    """What penalties had done to the match when the table last applied them."""
    opened_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    reminded_at = models.DateTimeField(null=True, blank=True)
    overdue_at = models.DateTimeField(null=True, blank=True)
    """When staff were told that somebody had not checked in."""
    trouble = models.CharField(max_length=500, blank=True)
    """Why the table could not deal, or record its result."""

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["match", "board"], name="one_room_a_board")]

    def __str__(self) -> str:
        if self.match is None:
            return gettext("Replaced table") if self.event_id else gettext("Practice")
        if self.board:
            return gettext("%(match)s, seat %(board)s") % {"match": self.match, "board": self.board}
        return str(self.match)

    def get_absolute_url(self) -> str:
        return reverse("online:room", args=[self.key])

    @property
    def card_game(self) -> Game:
        return event_game(self.game_key)

    @property
    def format(self) -> Format:
        return self.card_game.format(self.format_key)


class Place(models.Model):
    """One person's place in a room: an event's player, or in practice whoever took it."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="places")
    side = models.PositiveSmallIntegerField()
    """The position of the match's seat. Teammates share it."""
    seat = models.PositiveSmallIntegerField(null=True, blank=True)
    """At the table, from the first game on. A pod's absentee has none."""
    player = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="places")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="practice_places")
    is_bot = models.BooleanField(default=False)
    checked_in_at = models.DateTimeField(null=True, blank=True)
    is_absent = models.BooleanField(default=False)
    """Staff had the pod start without them."""
    own_list = models.JSONField(null=True, blank=True)
    """The deck brought to this room by somebody who has no registered list."""
    presented = models.JSONField(null=True, blank=True)
    """The `deck` after sideboarding, and the registered `list` that it was made from."""
    ready_for = models.PositiveSmallIntegerField(default=0)
    """The number of the game that they are waiting to start."""

    class Meta:
        ordering = ["room_id", "side", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        if self.player:
            return self.player.entry.label if self.player.name == self.player.entry.name else self.player.name
        return self.user.name if self.user else BOT_NAME if self.is_bot else ""

    @property
    def account_id(self) -> int | None:
        return self.player.user_id if self.player else self.user_id


class ChatMessage(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="chat")
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    key = models.CharField(max_length=40)
    """Chosen by the sender, so that a message sent twice is kept once."""
    role = models.CharField(max_length=10)
    name = models.CharField(max_length=120)
    text = models.CharField(max_length=LONGEST_MESSAGE)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["room", "author", "key"], name="a_message_said_once")]

    def __str__(self) -> str:
        return f"{self.name}: {self.text}"
