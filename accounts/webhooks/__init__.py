"""Telling other sites what happens: which addresses may be called, how, and with what."""
