"""Infractions, the penalty that a policy proposes for each, and what a penalty does to a match."""
