"""Endpoints for match rooms, their tables and practice."""
