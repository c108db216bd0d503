"""Riftbound Tournament Rules 408, 409 and 604. They give no points and no table of rounds."""

from engine.games.format import Format
from engine.policy import Timing, Topic, TournamentPolicy, building_minutes
from engine.text import Text

_END_OF_TIME = Text(
    "Finish the current turn, then play 3 more. A lead of 2 points or more wins the game; otherwise it is drawn. "
    "No new game starts. In a timed playoff, any lead in points wins the game, and the next point breaks a tied match.",
    "Terminez le tour en cours, puis jouez 3 tours additionnels. Une avance d’au moins 2 points remporte la partie ; "
    "sinon, elle est nulle. Aucune autre partie ne commence. En phase finale chronométrée, toute avance remporte la "
    "partie, et le point suivant départage un match à égalité.",
)


class RiftboundPolicy(TournamentPolicy):
    published = frozenset({Topic.TIEBREAKERS, Topic.CLOCK, Topic.END_OF_TIME})
    replaces_in_cut = False  # 414

    def duel_timing(self, game_format: Format) -> Timing:
        return Timing(60, 0, building_minutes(game_format), 3, _END_OF_TIME)


POLICY = RiftboundPolicy()
