"""The optional table for remote rounds."""
