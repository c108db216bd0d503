"""What this app puts in an event file."""

from judging import models
from tournaments.transfer.parts import Part

PARTS = [
    Part(models.Penalty, check=lambda penalty: penalty.ruling),
    Part(models.Ruling, "penalty__event", check=lambda ruling: (str(ruling), ruling.proposed_label)),
    Part(models.Call),
    Part(models.Watch, "match__round__event"),
    Part(models.DeckCheck),
]
LEFT_OUT: dict[type, str] = {}
