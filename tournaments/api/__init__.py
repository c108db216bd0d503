"""Endpoints for events, entries, rounds and results."""
