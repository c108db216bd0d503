"""Who meets whom. Every function is pure: the same arguments and seed give the same answer."""

from engine.pairing.bracket import Bracket, BracketMatch, Side
from engine.pairing.elimination import double_elimination, single_elimination
from engine.pairing.pods import pair_pods
from engine.pairing.swiss import pair_swiss

__all__ = ["Bracket", "BracketMatch", "Side", "double_elimination", "pair_pods", "pair_swiss", "single_elimination"]
