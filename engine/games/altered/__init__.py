from engine.games.format import Build, Format
from engine.games.game import Game
from engine.text import Text

GAME = Game(
    key="altered",
    name="Altered",
    publisher="Equinox",
    colour="pink",
    package=__name__,
    formats=(
        Format("standard", Text.same("Standard"), wins_needed=1),
        Format("no-unique", Text("No-Unique", "Sans Unique"), wins_needed=1),
        Format("frontier", Text.same("Frontier"), wins_needed=1),
        Format("singleton", Text.same("Singleton"), wins_needed=1),
        Format("singleton-no-unique", Text("Singleton No-Unique", "Singleton sans Unique"), wins_needed=1),
        Format("sealed", Text("Sealed", "Paquet scellé"), Build.SEALED, wins_needed=1),
        Format("draft", Text.same("Draft"), Build.DRAFT, wins_needed=1),
    ),
)
