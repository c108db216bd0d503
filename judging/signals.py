"""How the online table follows the judges. Each is sent inside the action's transaction, with the event locked."""

from django.dispatch import Signal

effects_changed = Signal()
"""`match`, `before` and `effects` (both `engine.penalties.effects.Effects`), `actor`; the result is already updated."""

duel_effects_changed = Signal()
"""The same with `position`, for one duel between teams that play seat against seat."""

call_changed = Signal()
"""`call`: it was opened, claimed, released or closed."""
