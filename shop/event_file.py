"""What this app puts in an event file."""

from shop import models
from tournaments.transfer.parts import Part

PARTS: list[Part] = []
LEFT_OUT = {models.Occurrence: "A file holds one date of a repeat, which arrives as an event by itself."}
