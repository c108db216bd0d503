from django.db import models
from django.utils import timezone

from engine.games import Game, get_game

LONGEST_EDITION_NAME = 40


class Edition(models.Model):
    """A rulebook that an administrator imported."""

    game_key = models.CharField(max_length=30)
    name = models.CharField(max_length=LONGEST_EDITION_NAME)
    """Its date as YYYY-MM-DD, unless it has none or the administrator gave another name."""
    language = models.CharField(max_length=5)
    rule_count = models.PositiveIntegerField(default=0)
    imported_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["game_key", "-name"]
        constraints = [models.UniqueConstraint(fields=["game_key", "name", "language"], name="one_edition_a_name")]

    def __str__(self) -> str:
        return f"{self.name} ({self.language})"

    @property
    def game(self) -> Game:
        return get_game(self.game_key)

    @property
    def slug(self) -> str:
        return f"{self.name}.{self.language}"


class Article(models.Model):
    """A heading, a rule, a glossary entry or an unnumbered passage, in plain text.

    The database's full-text index follows `words` (see the migration that creates it). SQLite does so by triggers,
    which a migration that alters this table must create again.
    """

    class Kind(models.TextChoices):
        CHAPTER = "chapter"
        SECTION = "section"
        RULE = "rule"
        TERM = "term"
        PASSAGE = "passage"

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="articles")
    position = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    number = models.CharField(max_length=40, blank=True)
    key = models.CharField(max_length=60, blank=True)
    """The number's `number_key`."""
    section = models.CharField(max_length=40, blank=True)
    title = models.TextField(blank=True)
    body = models.TextField(blank=True)
    words = models.TextField(blank=True)
    """Title and body, without case, accents or punctuation."""

    class Meta:
        ordering = ["edition_id", "position"]
        indexes = [
            models.Index(fields=["edition", "key"], name="article_by_key"),
            models.Index(fields=["edition", "section"], name="article_by_section"),
        ]

    def __str__(self) -> str:
        return f"{self.number} {self.title}".strip()

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.title, self.body)))
