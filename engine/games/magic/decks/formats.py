"""The numbers of each format. Every one is a setting that a house format can change."""

from collections.abc import Mapping

from engine.decks import checks
from engine.decks.formats import FormatRules, Kind, RulesInForce, Ruling, Value
from engine.games.magic.decks.announcements import ANNOUNCED
from engine.text import Text

SETTINGS = {
    **checks.SETTINGS,
    "card_pool": Text(
        "Format whose legal cards are used (empty: any card)",
        "Format dont les cartes autorisées s’appliquent (vide : toutes)",
    ),
    "planeswalker_commanders": Text(
        "Any legendary planeswalker may be the commander",
        "Tout planeswalker légendaire peut être le commandant",
    ),
    "banned_companion": Text("Card banned as a companion", "Carte bannie en tant que compagnon"),
    "planes_min": Text("Fewest cards in a planar deck", "Taille minimale du deck planaire"),
    "phenomena_max": Text("Most phenomena in a planar deck", "Nombre maximal de phénomènes du deck planaire"),
    "planar_players": Text(
        "Players who share one planar deck (empty: one each)",
        "Joueurs partageant un deck planaire (vide : un chacun)",
    ),
    "schemes_min": Text("Fewest cards in a scheme deck", "Taille minimale du deck de machinations"),
    "scheme_copies": Text("Most copies of a scheme", "Nombre maximal d’exemplaires d’une machination"),
}

_SIXTY: Mapping[str, Value] = {"main_min": 60, "main_max": None, "sideboard_max": 15, "copies": 4, "card_pool": None}
_LIMITED = {**_SIXTY, "main_min": 40, "sideboard_max": None, "copies": None}
_HUNDRED: Mapping[str, Value] = {
    "main_min": 100,
    "main_max": 100,
    "sideboard_max": 0,
    "copies": 1,
    "planeswalker_commanders": False,
    "banned_companion": "Lutri, the Spellchaser",
}
_VALUES: Mapping[str, Mapping[str, Value]] = {
    **{
        key: {**_SIXTY, "card_pool": key}
        for key in ("standard", "pioneer", "modern", "legacy", "vintage", "pauper", "premodern")
    },
    "commander": {**_HUNDRED, "card_pool": "commander"},
    "duel": {**_HUNDRED, "card_pool": "duel"},
    "brawl": {**_HUNDRED, "card_pool": "brawl", "main_min": 60, "main_max": 60, "planeswalker_commanders": True},
    "sealed": _LIMITED,
    "draft": _LIMITED,
    "commander-draft": {**_LIMITED, "main_min": 60, "planeswalker_commanders": False},
    "two-headed-giant": {**_SIXTY, "card_pool": "legacy", "sideboard_max": 0},
    "two-headed-giant-sealed": _LIMITED,
    "planechase": {**_SIXTY, "planes_min": 10, "phenomena_max": 2, "planar_players": None},
    "archenemy": {**_SIXTY, "schemes_min": 20, "scheme_copies": 2},
    "vanguard": _SIXTY,
}
_RULINGS = {**ANNOUNCED, "two-headed-giant": (Ruling(Kind.BANNED, "Erayo, Soratami Ascendant // Erayo's Essence"),)}

FORMATS = {key: FormatRules(key, values, _RULINGS.get(key, ())) for key, values in _VALUES.items()}


def is_limited(rules: RulesInForce) -> bool:
    return rules.key in ("sealed", "draft", "commander-draft", "two-headed-giant-sealed")


def has_commander(rules: RulesInForce) -> bool:
    return rules.key in ("commander", "duel", "brawl", "commander-draft")
