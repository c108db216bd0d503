"""The tiebreakers that a scoring may list."""

from dataclasses import dataclass
from fractions import Fraction

from engine.text import Text


@dataclass(frozen=True, slots=True)
class Tiebreaker:
    key: str
    short: Text
    long: Text
    is_percentage: bool = True

    def show(self, value: Fraction | float) -> Text:
        digits = f"{float(value * 100 if self.is_percentage else value):.2f}"
        english, french = ("%", "\u00a0%") if self.is_percentage else ("", "")
        return Text(digits + english, digits.replace(".", ",") + french)


TIEBREAKERS = {
    tiebreaker.key: tiebreaker
    for tiebreaker in (
        Tiebreaker(
            "omw",
            Text.same("OMW"),
            Text("Opponents’ match-win percentage", "Pourcentage de matchs gagnés des adversaires"),
        ),
        Tiebreaker("gw", Text.same("GW"), Text("Game-win percentage", "Pourcentage de parties gagnées")),
        Tiebreaker(
            "ogw",
            Text.same("OGW"),
            Text("Opponents’ game-win percentage", "Pourcentage de parties gagnées des adversaires"),
        ),
        Tiebreaker("mw", Text.same("MW"), Text("Match-win percentage", "Pourcentage de matchs gagnés")),
        Tiebreaker(
            "omp",
            Text("Opp. pts", "Pts adv."),
            Text("Opponents’ mean points", "Moyenne des points des adversaires"),
            is_percentage=False,
        ),
    )
}
