from engine.games.format import Build, Format
from engine.games.game import Game
from engine.text import Text

GAME = Game(
    key="riftbound",
    name="Riftbound",
    publisher="Riot Games",
    colour="blue",
    package=__name__,
    formats=(
        Format("standard", Text.same("Standard")),
        Format("casual", Text("Casual (40 cards or more)", "Loisir (40 cartes ou plus)"), wins_needed=1),
        Format("skirmish", Text("Skirmish", "Escarmouche"), pod_size=3, wins_needed=1),
        Format("war", Text("War", "Guerre"), pod_size=4, wins_needed=1),
        Format("2v2", Text("2v2", "2c2"), team_size=2, wins_needed=1),
        Format("sealed", Text("Sealed", "Paquet scellé"), Build.SEALED),
        Format("draft", Text.same("Draft"), Build.DRAFT),
    ),
    allows_play_rates=False,
)
