"""Standings of an event played elsewhere, read from another platform's file, a sheet or pasted text."""

from engine.imported.reading import read_standings
from engine.imported.standings import ImportedStandings, Placed, Source
from engine.roster import MAX_BYTES

__all__ = ["MAX_BYTES", "ImportedStandings", "Placed", "Source", "read_standings"]
