"""How a game's events are run by default: points, clock, rounds and cut. An organiser may change any of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction

from engine.games.format import Build, Format
from engine.standings import Scoring, Uneven
from engine.text import Text


class Topic(StrEnum):
    """What a publisher may have left unsaid."""

    POINTS = "points"
    TIEBREAKERS = "tiebreakers"
    CLOCK = "clock"
    END_OF_TIME = "end_of_time"
    ROUNDS = "rounds"


@dataclass(frozen=True, slots=True)
class Recommendation:
    swiss_rounds: int
    """Zero means elimination from the start."""
    cut: int
    """Zero means no playoff."""


@dataclass(frozen=True, slots=True)
class Timing:
    swiss_minutes: int
    playoff_minutes: int
    """Zero means untimed."""
    building_minutes: int
    extra_turns: int
    end_of_time: Text


RoundTable = tuple[tuple[int, int, int], ...]
"""Rows of (fewest entries, Swiss rounds, cut), in rising order."""


@dataclass(frozen=True, slots=True)
class Preset:
    key: str
    name: Text
    scoring: Scoring
    rounds: RoundTable
    house_rule: bool = False


SWISS_ROUNDS: RoundTable = (
    (0, 1, 0), (3, 3, 0), (9, 5, 4), (17, 5, 8), (33, 6, 8), (65, 7, 8), (129, 8, 8), (227, 9, 8), (410, 10, 8),
)  # fmt: skip
SHOP_EVENING: RoundTable = ((0, 1, 0), (3, 3, 0), (9, 4, 0))
"""For any game and scoring: an evening has time for four rounds at most, and for no playoff."""
_ADDENDUM_ROUNDS: RoundTable = (
    (0, 1, 0), (6, 2, 4), (17, 3, 7), (25, 4, 10), (33, 5, 13), (41, 5, 16), (65, 6, 16), (129, 7, 40), (257, 8, 40),
    (513, 9, 64),
)  # fmt: skip
_TOPDECK_ROUNDS: RoundTable = (
    (0, 1, 0), (6, 3, 4), (17, 4, 4), (35, 5, 10), (65, 5, 16), (129, 6, 16), (209, 7, 16), (305, 8, 16), (541, 9, 16),
    (961, 10, 16),
)  # fmt: skip

_POD_END_OF_TIME = Text(
    "Finish the current turn; there are no extra turns. If nobody has won, the players still in the game draw.",
    "Terminez le tour en cours ; il n’y a pas de tours additionnels. Si personne n’a gagné, les joueurs encore en jeu "
    "font match nul.",
)
_HOUSE_END_OF_TIME = Text(
    "Finish the current turn, then play 3 more. An unfinished game is drawn, and the match goes to whoever won more.",
    "Terminez le tour en cours, puis jouez 3 tours additionnels. Une partie inachevée est nulle, et le match revient à "
    "qui a gagné le plus de parties.",
)


def pod_presets(pod_size: int) -> tuple[Preset, ...]:
    """The two community scorings. No publisher gives one for pods."""
    win = 2 * pod_size - 1
    addendum = Scoring(
        win=win,
        bye=win,
        tiebreakers=("mw", "omp", "omw"),
        floor=Fraction(1, win),
        bye_games=1,
        pod_size=pod_size,
        phantom_seats=True,
    )
    topdeck = Scoring(
        win=5,
        bye=5,
        tiebreakers=("omw", "mw"),
        floor=Fraction(1, 5),
        bye_games=1,
        pod_size=pod_size,
        uneven=Uneven.BYES,
        bye_opponents=pod_size - 1,
    )
    name = Text("Multiplayer Addendum ({win}/1/0, no byes)", "Addendum multijoueur ({win}/1/0, sans bye)")
    return (
        Preset("addendum", name.format(win=win), addendum, _ADDENDUM_ROUNDS, house_rule=True),
        Preset("topdeck", Text.same("TopDeck (5/1/0)"), topdeck, _TOPDECK_ROUNDS, house_rule=True),
    )


class TournamentPolicy:
    """House rules throughout. A game overrides what its publisher states."""

    published: frozenset[Topic] = frozenset()
    """What the publisher states for matches between two entries."""
    duel_presets: tuple[Preset, ...] = (
        Preset("standard", Text.same("Standard (3/1/0)"), Scoring(), SWISS_ROUNDS, house_rule=True),
    )
    replaces_in_cut: bool = True
    """Whether the next in the standings may take the place of an entry that leaves once the cut is made."""

    def presets(self, game_format: Format) -> tuple[Preset, ...]:
        """The default comes first."""
        if game_format.pod_size > 2:
            return pod_presets(game_format.pod_size)
        return tuple(replace(preset, scoring=_adapt(preset.scoring, game_format)) for preset in self.duel_presets)

    def scoring(self, game_format: Format) -> Scoring:
        return self.presets(game_format)[0].scoring

    def timing(self, game_format: Format) -> Timing:
        duel = self.duel_timing(game_format)
        return Timing(75, 0, duel.building_minutes, 0, _POD_END_OF_TIME) if game_format.pod_size > 2 else duel

    def duel_timing(self, game_format: Format) -> Timing:
        return Timing(50, 0, building_minutes(game_format), 3, _HOUSE_END_OF_TIME)

    def house_rules(self, game_format: Format) -> frozenset[Topic]:
        """The defaults that do not come from the publisher."""
        return frozenset(Topic) - (self.published if game_format.pod_size == 2 else frozenset())

    def is_house_scoring(self, game_format: Format, scoring: Scoring) -> bool:
        return not any(preset.scoring == scoring and not preset.house_rule for preset in self.presets(game_format))

    def recommend(
        self, entries: int, game_format: Format, *, preset: str = "", awarded_byes: Sequence[int] = ()
    ) -> Recommendation:
        """An entry with 1, 2 or 3 awarded byes counts as 2, 4 or 8 (MTR appendix E)."""
        presets = self.presets(game_format)
        table = next((candidate for candidate in presets if candidate.key == preset), presets[0]).rounds
        weight = entries + sum(2 ** min(byes, 3) - 1 for byes in awarded_byes)
        _, rounds, cut = max(row for row in table if row[0] <= max(weight, 0))
        if game_format.pod_size == 3:
            # The tables' cuts fill pods of four.
            cut = max((size for size in (3, 9, 27) if size <= cut), default=0)
        if game_format.pod_size == 2 and game_format.build is Build.DRAFT and (rounds, cut) == (5, 4):
            rounds, cut = 4, 8
        return Recommendation(rounds, min(cut, entries))


def recommend_shop_evening(entries: int) -> Recommendation:
    _, rounds, cut = max(row for row in SHOP_EVENING if row[0] <= entries)
    return Recommendation(rounds, cut)


def building_minutes(game_format: Format) -> int:
    """Return the time for deck building, registering the pool included (MTR appendix B)."""
    alone, in_teams = {Build.CONSTRUCTED: (0, 0), Build.SEALED: (50, 80), Build.DRAFT: (25, 40)}[game_format.build]
    return in_teams if game_format.team_size > 1 else alone


def _adapt(scoring: Scoring, game_format: Format) -> Scoring:
    # Team events do not use game points (MTR 3.1).
    tiebreakers = ("omw",) if game_format.team_size > 1 else scoring.tiebreakers
    return replace(scoring, tiebreakers=tiebreakers, bye_games=game_format.wins_needed)
