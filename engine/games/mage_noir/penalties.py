"""No penalty guide is known for this game."""

from engine.penalties.house import HOUSE_POLICY

PENALTIES = HOUSE_POLICY
