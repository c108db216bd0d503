"""Standings, derived from results in exact fractions."""

from engine.standings.ranking import Standing, compute_standings
from engine.standings.scoring import Scoring, Uneven
from engine.standings.tiebreakers import TIEBREAKERS, Tiebreaker

__all__ = ["TIEBREAKERS", "Scoring", "Standing", "Tiebreaker", "Uneven", "compute_standings"]
