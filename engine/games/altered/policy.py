"""No tournament procedure from the publisher is known, so every default is a house rule."""

from engine.policy import TournamentPolicy

POLICY = TournamentPolicy()
