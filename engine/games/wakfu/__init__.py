from engine.games.format import Build, Format
from engine.games.game import Game
from engine.text import Text

GAME = Game(
    key="wakfu",
    name="Wakfu TCG",
    publisher="Ankama",
    colour="green",
    package=__name__,
    formats=(
        Format("constructed", Text("Constructed", "Construit")),
        Format("block-incarnam", Text("Incarnam block", "Bloc Incarnam")),
        Format("block-bonta-brakmar", Text("Bonta & Brâkmar block", "Bloc Bonta & Brâkmar")),
        Format("teams", Text("Teams", "Par équipes"), team_size=2, wins_needed=1),
        Format("sealed", Text("Sealed", "Paquet scellé"), Build.SEALED),
        Format("draft", Text.same("Draft"), Build.DRAFT),
    ),
)
