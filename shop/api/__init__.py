"""The shop front's endpoints."""
