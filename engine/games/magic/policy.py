"""Magic Tournament Rules 2.4, 3.1 and appendices B, C and E."""

from fractions import Fraction

from engine.games.format import Format
from engine.policy import SWISS_ROUNDS, Preset, Timing, Topic, TournamentPolicy, building_minutes
from engine.standings import Scoring
from engine.text import Text

_END_OF_TIME = Text(
    "Finish the current turn, then play {turns} more. An unfinished game is drawn and no new game starts. "
    "In a playoff with games tied, the higher life total wins.",
    "Terminez le tour en cours, puis jouez {turns} tours additionnels. Une partie inachevée est nulle et aucune autre "
    "ne commence. En phase finale, à égalité de parties, le plus haut total de points de vie l’emporte.",
)


class MagicPolicy(TournamentPolicy):
    published = frozenset(Topic)
    replaces_in_cut = False  # 2.10
    # Appendix E plays up to eight entries by elimination alone, but binds only Premier events: shops play three rounds.
    duel_presets = (
        Preset("standard", Text("Standard (floor 1/3)", "Standard (plancher 1/3)"), Scoring(), SWISS_ROUNDS),
        Preset(
            "mtr",
            Text("Tournament Rules to the letter (floor 0.33)", "Règles de tournoi à la lettre (plancher 0,33)"),
            Scoring(floor=Fraction(33, 100)),
            SWISS_ROUNDS,
        ),
    )

    def duel_timing(self, game_format: Format) -> Timing:
        turns = 3 if game_format.team_size > 1 else 5
        return Timing(50, 90, building_minutes(game_format), turns, _END_OF_TIME.format(turns=turns))


POLICY = MagicPolicy()
