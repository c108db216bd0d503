from engine.games.format import Format
from engine.games.game import Game
from engine.text import Text

GAME = Game(
    key="pebbles",
    name="Pebbles",
    publisher="Nobody",
    package=__name__,
    formats=(Format("beach", Text("Beach", "Plage"), wins_needed=1),),
)
