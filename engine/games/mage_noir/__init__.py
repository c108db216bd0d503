from engine.games.format import Format
from engine.games.game import Game
from engine.text import Text

GAME = Game(
    key="mage-noir",
    name="Mage Noir",
    publisher="Double Combo Games",
    colour="violet",
    package=__name__,
    formats=(Format("constructed", Text("Constructed", "Construit")),),
)
