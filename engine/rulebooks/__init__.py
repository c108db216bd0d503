"""Rulebooks as their publishers issue them, read into numbered rules of plain text."""
