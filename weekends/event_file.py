"""What this app puts in an event file."""

from tournaments.transfer.parts import Part
from weekends import models

PARTS: list[Part] = []
LEFT_OUT = {models.Pod: "Its queue is the weekend's, which does not travel."}
