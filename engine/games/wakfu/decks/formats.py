"""Wakfu's formats, with the sets of 1201 and the bans of 1202."""

from datetime import date

from engine.decks import checks
from engine.decks.formats import FormatRules, Kind, Ruling, Value
from engine.text import Text

LIMITED = ("sealed", "draft")
OPEN = ("constructed", "teams")
SETTINGS = {
    **checks.SETTINGS,
    "sideboard_max": Text(
        "Size of the sideboard, for those who have one", "Taille de la réserve, si elle est utilisée"
    ),
    "elementals": Text("Most elemental Allies added", "Nombre maximal d’Alliés élémentaires ajoutés"),
}

_INCARNAM = (
    Ruling(Kind.SET, "INCARNAM", date(2009, 10, 13)),
    Ruling(Kind.SET, "ASTRUB", date(2010, 3, 1)),
    Ruling(Kind.SET, "AMAKNA", date(2010, 6, 7)),
    Ruling(Kind.SET, "DOFUS-DE-GLACE", date(2010, 6, 7)),
    Ruling(Kind.BANNED, "Savoir des Objets"),
    Ruling(Kind.BANNED, "Guide de Bravoure"),
)
_BONTA = (
    Ruling(Kind.SET, "BONTA-BRAKMAR", date(2010, 11, 1)),
    Ruling(Kind.SET, "PANDALA", date(2011, 3, 5)),
    Ruling(Kind.SET, "OTOMAI", date(2011, 6, 6)),
    Ruling(Kind.BANNED, "Cape Cérémoniale"),
)
_ALL = (*_INCARNAM, *_BONTA, Ruling(Kind.SET, "CHAOS-DOGREST", date(2011, 11, 20)))
_CONSTRUCTED: dict[str, Value] = {"main_min": 50, "main_max": 50, "sideboard_max": 12, "copies": 3}

FORMATS = {
    rules.key: rules
    for rules in (
        *(FormatRules(key, _CONSTRUCTED, _ALL) for key in OPEN),
        FormatRules("block-incarnam", _CONSTRUCTED, _INCARNAM),
        FormatRules("block-bonta-brakmar", _CONSTRUCTED, (*_BONTA, Ruling(Kind.BANNED, "Dernière Rasade"))),
        FormatRules("sealed", {"main_min": 30, "main_max": 30}),
        FormatRules("draft", {"main_min": 30, "main_max": 30, "elementals": 4}),
    )
}
