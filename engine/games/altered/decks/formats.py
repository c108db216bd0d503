"""Altered's formats, sets and suspensions, by date.

A ruling's subject is a version (`BR_34_C`), a family (`BR_34`), its Uniques (`YZ_05_U`), those of one faction
(`AX_16_U_BR`), one reference, or a name.
"""

from datetime import date

from engine.decks import checks
from engine.decks.formats import FormatRules, Kind, Ruling, Value
from engine.text import Text

LIMITED = ("sealed", "draft")
SUSPENDED = "suspended"
SETTINGS = {
    **checks.SETTINGS,
    "main_min": Text("Fewest cards, Hero included", "Taille minimale du deck, Héros compris"),
    "main_max": Text("Most cards, Hero included", "Taille maximale du deck, Héros compris"),
    "copies_by_rarity": Text("Most copies of a name in one rarity", "Nombre maximal d’exemplaires par nom et rareté"),
    "rares": Text("Most rares", "Nombre maximal de cartes rares"),
    "exalted": Text("Most exalted cards", "Nombre maximal de cartes exaltées"),
    "uniques": Text("Most Uniques", "Nombre maximal d’Uniques"),
    "uniques_by_hero": Text("The Hero sets the limit of Uniques", "Le Héros fixe la limite d’Uniques"),
    "uniques_listed": Text("Only the season’s Uniques are allowed", "Seules les Uniques de la saison sont autorisées"),
    "factions": Text("Most factions", "Nombre maximal de factions"),
}

UNIQUES_BY_HERO = {
    **dict.fromkeys(("MU_01", "BR_01", "BR_03", "OR_01", "LY_01", "LY_03", "AX_02"), 3),
    **dict.fromkeys(("AX_03", "AX_65", "BR_02", "MU_02", "MU_65", "MU_03", "OR_65", "YZ_01"), 4),
    **dict.fromkeys(("AX_01", "BR_65", "LY_02", "LY_65", "OR_02", "OR_03", "YZ_02", "YZ_03", "YZ_65"), 5),
}
FORBIDDEN_SETS = ("FUGUE",)

_RELEASES = {
    **dict.fromkeys(("CORE", "COREKS", "CYCLONE", "DUSTER", "DUSTEROP", "DUSTERTOP", "DUSTERCB")),
    **dict.fromkeys(("EOLE", "EOLEOP", "EOLETOP", "EOLECB", "TCS3", "WCQ25", "WCS25", "WCF25", "WCS26")),
    **dict.fromkeys(("JUDGE", "MUSUBI")),
    "ALIZE": date(2025, 1, 31),
    "BISE": date(2025, 6, 6),
}
_FROST, _FROST_MID, _MAZE = date(2025, 1, 30), date(2025, 3, 21), date(2025, 5, 13)
_ODYSSEY, _UNITY = date(2025, 10, 3), date(2026, 2, 12)
_SUSPENSIONS = (
    (_FROST, _FROST_MID, ("BR_30_R2", "OR_11_C", "OR_11_R1")),  # Haven, Bravos Bastion; Ozma
    (_FROST, _MAZE, ("AX_16_U_BR", "BR_37_U")),  # Foundry Armorer; Gericht
    (_FROST, _ODYSSEY, ("YZ_05_U",)),  # Moonlight Jellyfish, then banned
    (_MAZE, _ODYSSEY, ("BR_25_R2",)),  # Helping Hand
    (_MAZE, None, ("YZ_11_R2",)),  # Baba Yaga
    (_ODYSSEY, None, ("AX_58_C", "AX_58_R1")),  # Bugfix
    (_UNITY, None, ("BR_06_C", "BR_06_R1", "BR_34_C", "BR_34_R1")),  # Tiny Jinn; Haven Seiringar
    (_UNITY, None, ("AX_17_R1", "AX_53_C")),  # Dr. Frankenstein; The Grems
    (_UNITY, None, ("AX_81_C", "AX_81_R2", "OR_27_R1", "OR_27_R2")),  # Restocking Station; Celebration Day
    (date(2026, 7, 22), None, ("LY_29_C", "LY_29_R1", "LY_29_R2")),  # Lyra Festival
)
_RULINGS = (
    *(Ruling(Kind.SET, code, since) for code, since in _RELEASES.items()),
    *(Ruling(Kind.BANNED, card, since, until, SUSPENDED) for since, until, cards in _SUSPENSIONS for card in cards),
    Ruling(Kind.BANNED, "YZ_05_U", _ODYSSEY),
)
_STANDARD: dict[str, Value] = {
    "main_min": 40,
    "main_max": 60,
    "sideboard_max": 0,
    "copies": 3,
    "rares": 15,
    "exalted": 3,
    "uniques": 3,
}
_SINGLETON: dict[str, Value] = {"main_min": 60, "main_max": 80, "sideboard_max": 0, "copies": 3, "copies_by_rarity": 1}

FORMATS = {
    rules.key: rules
    for rules in (
        FormatRules("standard", _STANDARD, _RULINGS),
        FormatRules("no-unique", {**_STANDARD, "uniques": 0}, _RULINGS),
        FormatRules("frontier", {**_STANDARD, "uniques_listed": True}, _RULINGS),
        FormatRules("singleton", {**_SINGLETON, "uniques": 5, "uniques_by_hero": True}, _RULINGS),
        FormatRules("singleton-no-unique", {**_SINGLETON, "uniques": 0}, _RULINGS),
        *(FormatRules(key, {"main_min": 30, "main_max": None, "factions": 3}) for key in LIMITED),
    )
}
