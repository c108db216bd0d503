from django.db import models
from django.utils import timezone


class OutboxMessage(models.Model):
    """Something to send, written in the transaction that caused it, so that a dead broker only delays it."""

    channel = models.CharField(max_length=20)
    payload = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)
    """When to try next; empty once the message is given up. A delivered message is deleted."""
    attempts = models.PositiveSmallIntegerField(default=0)
    last_error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.channel} message {self.pk}"
