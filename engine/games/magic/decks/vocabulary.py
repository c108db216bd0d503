"""Magic's sections, card groups and rulebooks."""

from engine.decks.problems import Rule
from engine.decks.rules import MAIN_SECTION, SIDEBOARD_SECTION, Section
from engine.text import Text

COMMANDER = "commander"
COMPANION = "companion"
PLANES = "planes"
SCHEMES = "schemes"
VANGUARD = "vanguard"

SECTIONS = (
    Section(
        COMMANDER,
        Text("Commander", "Commandant"),
        (
            "Commanders",
            "Commandants",
            "CMDR",
            "Partner",
            "Background",
            "Command Zone",
            "Zone de commandement",
            "Général",
            "Comandante",
            "Kommandeur",
        ),
    ),
    Section(COMPANION, Text("Companion", "Compagnon"), ("Companions", "CMPN", "Compañero", "Compagno", "Gefährte")),
    MAIN_SECTION,
    SIDEBOARD_SECTION,
    Section(PLANES, Text("Planar deck", "Deck planaire"), ("Plans",)),
    Section(SCHEMES, Text("Scheme deck", "Deck de machinations"), ("Machinations",)),
    Section(VANGUARD, Text.same("Vanguard"), ("Avatar",)),
)

GROUPS = {
    "creature": Text("Creatures", "Créatures"),
    "planeswalker": Text.same("Planeswalkers"),
    "battle": Text("Battles", "Batailles"),
    "instant": Text("Instants", "Éphémères"),
    "sorcery": Text("Sorceries", "Rituels"),
    "artifact": Text("Artifacts", "Artefacts"),
    "enchantment": Text("Enchantments", "Enchantements"),
    "land": Text("Lands", "Terrains"),
    "other": Text("Other", "Autres"),
}

OTHER_GROUPS = [
    "sorcery",
    "sorc",
    "arpenteurs",
    "basic lands",
    "terrains de base",
    "nonbasic lands",
    "nonland",
    "noncreature spells",
    "mana",
    "mana base",
    "manabase",
    "ramp",
    "draw",
    "card draw",
    "card advantage",
    "removal",
    "interaction",
    "protection",
    "tutor",
    "finisher",
    "win conditions",
    "wincons",
    "board wipes",
    "utility",
    "equipment",
    "kindred",
    "tribal",
    "uncategorized",
]
"""Headings that deck-building sites and players use, and that are not the name of a card."""

OUTSIDE_HEADINGS = ("Attractions", "Attraction deck", "Stickers", "Sticker sheets", "Contraptions", "Dungeon")


def comprehensive(number: str) -> Rule:
    return Rule(number, "2022-02-18")


def tournament(number: str) -> Rule:
    return Rule(f"MTR {number}", "2026-02-27")
