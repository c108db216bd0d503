"""The parts of a Riftbound deck, and the two books that rule them."""

from engine.decks.deck import MAIN, SIDEBOARD, DeckLine
from engine.decks.formats import RulesInForce
from engine.decks.problems import Rule
from engine.decks.rules import SIDEBOARD_SECTION, Section
from engine.games.riftbound.decks.formats import JULY_EDITION
from engine.games.riftbound.printing import DOMAINS
from engine.text import Text

LEGEND, EXTRA_LEGENDS, CHAMPION, BATTLEFIELDS, RUNES = "legend", "extra_legends", "champion", "battlefields", "runes"

SECTIONS = (
    Section(LEGEND, Text("Legend", "Légende"), ("Legends", "Légendes", "Champion Legend")),
    Section(CHAMPION, Text("Champion", "Champion élu"), ("Chosen Champion", "Champion choisi", "Champion Unit")),
    Section(MAIN, Text("Main Deck", "Deck principal"), ("MainDeck",)),
    Section(BATTLEFIELDS, Text("Battlefields", "Champs de bataille"), ("Battlefield", "Champ de bataille")),
    Section(RUNES, Text.same("Runes"), ("Rune", "Rune Pool", "Rune Deck", "Deck de runes", "Réserve runique")),
    SIDEBOARD_SECTION,
    Section(EXTRA_LEGENDS, Text("Additional Legends", "Légendes supplémentaires"), ("Extra Legends",)),
)
GROUPS = {
    "legend": Text("Legend", "Légende"),
    "unit": Text("Units", "Unités"),
    "spell": Text("Spells", "Sorts"),
    "gear": Text("Gear", "Équipements"),
    "battlefield": Text("Battlefields", "Champs de bataille"),
    "rune": Text.same("Runes"),
}
PLAYED = (CHAMPION, MAIN)
WITH_SIDEBOARD = (*PLAYED, SIDEBOARD)
_HOMES = {"legend": LEGEND, "battlefield": BATTLEFIELDS, "rune": RUNES, "unit": MAIN, "spell": MAIN, "gear": MAIN}
_RUNE_NAMES = {f"{domain.lower()} rune": domain for domain in DOMAINS}


def core(number: str) -> Rule:
    return Rule(number, "2026-03-30")


def tournament(number: str, rules: RulesInForce) -> Rule:
    return Rule(f"TR {number}", JULY_EDITION.isoformat() if rules.day >= JULY_EDITION else "2026-03-30")


def home(line: DeckLine) -> str:
    """Where a card's type puts it; empty when the type is unknown."""
    if line.card is None:
        return RUNES if line.name.lower() in _RUNE_NAMES else ""
    return _HOMES.get(line.card.group, "")


def supertype(line: DeckLine) -> str:
    return str(line.card.facts.get("supertype", "")) if line.card else ""


def domains(line: DeckLine) -> set[str]:
    if line.card is None:
        return {_RUNE_NAMES[line.name.lower()]} if home(line) == RUNES else set()
    return set(line.card.facts.get("domains", ()))


def champion_tag(legend: DeckLine | None) -> str:
    return str(legend.card.facts.get("champion", "")) if legend and legend.card else ""


def has_tag(line: DeckLine, tag: str) -> bool:
    return bool(line.card and tag.lower() in map(str.lower, line.card.facts.get("tags", ())))
