"""House rules that suit any game: nothing in them counts turns or cards."""

from collections.abc import Sequence
from dataclasses import replace

from engine.games.format import Format
from engine.policy import SWISS_ROUNDS, Preset, Recommendation, Timing, TournamentPolicy
from engine.standings import Scoring
from engine.text import Text

_END_OF_TIME = Text(
    "Finish the current turn. An unfinished game is drawn, unless the organiser has announced another rule.",
    "Terminez le tour en cours. Une partie inachevée est nulle, sauf si l’organisateur a annoncé une autre règle.",
)
_HALVES = Text("A draw is half a win (2/1/0)", "Un nul vaut une demi-victoire (2/1/0)")


class OtherPolicy(TournamentPolicy):
    duel_presets = (
        *TournamentPolicy.duel_presets,
        Preset("halves", _HALVES, Scoring(win=2, bye=2, tiebreakers=("omp", "omw")), SWISS_ROUNDS, house_rule=True),
    )

    def timing(self, game_format: Format) -> Timing:
        return replace(super().timing(game_format), extra_turns=0, end_of_time=_END_OF_TIME)

    def recommend(
        self, entries: int, game_format: Format, *, preset: str = "", awarded_byes: Sequence[int] = ()
    ) -> Recommendation:
        """Tables of five or six end with one final table, since the usual cuts fill tables of four."""
        usual = super().recommend(entries, game_format, preset=preset, awarded_byes=awarded_byes)
        size = game_format.pod_size
        return replace(usual, cut=size if entries > size else 0) if size > 4 else usual


POLICY = OtherPolicy()
