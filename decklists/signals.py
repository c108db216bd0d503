"""The signals that higher apps answer."""

from django.dispatch import Signal

match_start_asked = Signal()
"""`match`: a receiver returns True if it knows that the match has begun, which fixes its players' lists."""
