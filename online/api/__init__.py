"""Endpoints for match rooms and practice. The game itself is played over the socket."""
