"""The publisher's guide for organisers. It gives no tiebreakers, and describes only small events."""

from engine.games.format import Format
from engine.policy import SWISS_ROUNDS, Preset, Timing, Topic, TournamentPolicy
from engine.standings import Scoring
from engine.text import Text

_END_OF_TIME = Text(
    "Finish the current turn, then the opponent plays one more. The higher health wins the game; a tie draws it.",
    "Terminez le tour en cours, puis l’adversaire joue un dernier tour. Le mage qui a le plus de points de vie "
    "remporte la partie ; à égalité, elle est nulle.",
)
_ROUNDS = ((0, 1, 0), (3, 3, 0), (4, 3, 4), *(row for row in SWISS_ROUNDS if row[0] > 16))


class MageNoirPolicy(TournamentPolicy):
    published = frozenset({Topic.POINTS, Topic.CLOCK, Topic.END_OF_TIME, Topic.ROUNDS})
    duel_presets = (Preset("standard", Text.same("Standard (3/1/0)"), Scoring(), _ROUNDS, house_rule=True),)

    def duel_timing(self, game_format: Format) -> Timing:
        return Timing(45, 45, 0, 1, _END_OF_TIME)


POLICY = MageNoirPolicy()
