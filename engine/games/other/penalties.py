"""The house scale, in words that suit a game without cards."""

from dataclasses import replace

from engine.penalties.house import HOUSE_SCALE
from engine.penalties.policy import Level, PenaltyPolicy
from engine.text import Text

_NAMES = {
    "H2": Text("Seeing hidden information", "Informations cachées vues"),
    "H3": Text("Taking more than the rules allow", "Éléments de jeu pris en trop"),
    "H6": Text("List problem", "Problème de liste"),
    "H7": Text("Problem with a deck or equipment", "Problème de deck ou de matériel"),
    "H8": Text("Marked cards or pieces", "Cartes ou pièces marquées"),
}
_INFRACTIONS = tuple(replace(each, name=_NAMES.get(each.code, each.name)) for each in HOUSE_SCALE.infractions)

PENALTIES = PenaltyPolicy(dict.fromkeys(Level, replace(HOUSE_SCALE, infractions=_INFRACTIONS)), is_house=True)
