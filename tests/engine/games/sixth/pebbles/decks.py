from engine.decks.formats import FormatRules, Kind, Ruling
from engine.decks.problems import Rule
from engine.defaults.decks import PlainDecks

BEACH = FormatRules("beach", {"main_min": 9, "sideboard_max": 2, "copies": 3}, (Ruling(Kind.BANNED, "Boulder"),))

DECKS = PlainDecks(BEACH, rule=Rule("1.1"))
