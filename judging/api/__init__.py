"""Endpoints for penalties, calls, deck checks and rulebooks."""
