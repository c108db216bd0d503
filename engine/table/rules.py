"""What a game's folder supplies to the table."""


class TableRules:
    """A game's zones, set-up, phases, counters and checks."""
