"""Penalties, judge calls, deck checks and rule look-up."""
