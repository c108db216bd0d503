"""A list of players, as a spreadsheet saves it or a person types it."""

from engine.roster.reading import MAX_BYTES, read_roster
from engine.roster.roster import Listed, Note, Roster

__all__ = ["MAX_BYTES", "Listed", "Note", "Roster", "read_roster"]
