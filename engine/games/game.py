"""The one interface behind which everything that differs between games lives."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal, cast

from engine.errors import InputError
from engine.games.format import Format
from engine.text import Text

if TYPE_CHECKING:
    from engine.cards.source import CardSource
    from engine.decks.rules import DeckRules
    from engine.penalties.policy import PenaltyPolicy
    from engine.policy import TournamentPolicy
    from engine.referee.rules import Referee
    from engine.rulebooks.reader import RulebookReader
    from engine.table.rules import TableRules

_UNKNOWN_FORMAT = Text(
    "{game} has no format “{key}”. Its formats are: {known}.",
    "{game} n’a pas de format « {key} ». Ses formats sont : {known}.",
)


@dataclass(frozen=True)
class Game:
    """A game's folder. Each part is a module of that folder, loaded when first used so that commands start fast."""

    key: str
    name: str
    publisher: str
    package: str
    formats: tuple[Format, ...]
    allows_play_rates: bool = True
    """Whether the publisher lets a site show play and win rates."""
    has_cards: bool = True
    """False when Ronde has no catalogue, deck rules, rulebook or table for it."""
    french_name: str = ""
    """Empty when the name is the same in French."""
    colour: Literal["grey", "orange", "blue", "pink", "green", "violet"] = "grey"
    """Of its mark and of its events' cards."""

    @property
    def label(self) -> Text:
        return Text(self.name, self.french_name or self.name)

    def format(self, key: str) -> Format:
        for candidate in self.formats:
            if candidate.key == key:
                return candidate
        known = ", ".join(candidate.key for candidate in self.formats)
        raise InputError(_UNKNOWN_FORMAT.format(game=self.name, key=key, known=known))

    @cached_property
    def policy(self) -> "TournamentPolicy":
        return cast("TournamentPolicy", self._part("policy"))

    @cached_property
    def cards(self) -> "CardSource":
        return cast("CardSource", self._part("cards"))

    @cached_property
    def decks(self) -> "DeckRules":
        return cast("DeckRules", self._part("decks"))

    @cached_property
    def penalties(self) -> "PenaltyPolicy":
        return cast("PenaltyPolicy", self._part("penalties"))

    @cached_property
    def rulebook(self) -> "RulebookReader":
        return cast("RulebookReader", self._part("rulebook"))

    @cached_property
    def table(self) -> "TableRules":
        return cast("TableRules", self._part("table"))

    @cached_property
    def referee(self) -> "Referee | None":
        return cast("Referee | None", self._part("referee"))

    def _part(self, name: str) -> Any:
        """Module `decks` holds `DECKS`, module `table` holds `TABLE`, and so on. All but `decks` may be left out."""
        own = f"{self.package}.{name}"
        module = own if name == "decks" or find_spec(own) else f"engine.defaults.{name}"
        return getattr(import_module(module), name.upper())


@lru_cache(maxsize=256)
def renamed(game: Game, name: str) -> Game:
    """Return the game under the name that an organiser gave it. It is cached so that its parts load once."""
    return replace(game, name=name, french_name="")
