"""Backups of the whole site, which move between SQLite and PostgreSQL and open in every later release."""
