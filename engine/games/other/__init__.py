"""Any game that Ronde does not know. The organiser names it, and its lists are not checked."""

import re
from dataclasses import replace

from engine.games.format import Build, Format
from engine.games.game import Game
from engine.text import Text

_OWN_FORMAT = re.compile(r"[A-Za-z0-9][\w-]{0,39}", re.ASCII)
_NAME = Text("Other game", "Autre jeu")


class OtherGame(Game):
    def format(self, key: str) -> Format:
        """Accept the organiser's own word too, such as `expanded`. It is played like the first format."""
        if all(known.key != key for known in self.formats) and _OWN_FORMAT.fullmatch(key):
            return replace(self.formats[0], key=key, name=Text.same(key.replace("-", " ").capitalize()))
        return super().format(key)


GAME = OtherGame(
    key="other",
    name=_NAME.en,
    french_name=_NAME.fr,
    publisher="",
    package=__name__,
    formats=(
        Format("duels", Text("One against one", "Un contre un")),
        Format("single-game", Text("One against one, one game", "Un contre un, en une partie"), wins_needed=1),
        Format("pods", Text("Tables of 4", "Tables de 4"), pod_size=4, wins_needed=1),
        Format("pods-of-3", Text("Tables of 3", "Tables de 3"), pod_size=3, wins_needed=1),
        Format("pods-of-5", Text("Tables of 5", "Tables de 5"), pod_size=5, wins_needed=1),
        Format("pods-of-6", Text("Tables of 6", "Tables de 6"), pod_size=6, wins_needed=1),
        Format("teams", Text("Two against two", "Deux contre deux"), team_size=2, wins_needed=1),
        Format("sealed", Text("Sealed", "Paquet scellé"), Build.SEALED),
        Format("draft", Text.same("Draft"), Build.DRAFT),
    ),
    has_cards=False,
)
