"""The shop front's reads."""
