"""How the apps above this one follow it. Each is sent inside the action's transaction, with the event locked."""

from django.dispatch import Signal

round_days_set = Signal()
"""`event`, `days` (None when rounds no longer last days), `actor`."""

round_reminder_asked = Signal()
"""`event`: a receiver returns True if it reminds the players of the round's end itself."""
