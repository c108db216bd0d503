"""Endpoints for decklists, cards and formats."""
