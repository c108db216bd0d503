"""A game's `penalties` part."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from engine.penalties.scale import Scale


class Level(StrEnum):
    """How strictly rules are enforced. Riftbound calls the first one Casual."""

    REGULAR = "regular"
    COMPETITIVE = "competitive"
    PROFESSIONAL = "professional"


@dataclass(frozen=True)
class PenaltyPolicy:
    scales: Mapping[Level, Scale]
    is_house: bool = False
    """The publisher has no policy, so an organisation may edit the scale."""
    offsetting_losses_draw: bool = False
    """Whether simultaneous game losses end the game in progress as a draw; otherwise it goes on."""
    deck_check_percent: int = 10
    """The share of decks that checks should reach."""
    deck_check_extra_minutes: int = 3
    """Added to a check's duration, for shuffling."""

    def scale(self, level: str) -> Scale:
        return self.scales[Level(level)]
