"""A deck in the forms that Riftbound's deck builders and simulators read."""

import base64
from collections import Counter

from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine
from engine.decks.rules import Export
from engine.decks.writing import write_csv, write_text
from engine.errors import InputError
from engine.games.riftbound.decks import deck_code
from engine.games.riftbound.decks.formats import NAMED_PRINTINGS
from engine.games.riftbound.decks.parts import BATTLEFIELDS, CHAMPION, EXTRA_LEGENDS, LEGEND, PLAYED, RUNES
from engine.games.riftbound.printing import Printing
from engine.text import Text

_HEADINGS = {
    LEGEND: "Legend:",
    CHAMPION: "Champion:",
    MAIN: "MainDeck:",
    BATTLEFIELDS: "Battlefields:",
    RUNES: "Runes:",
    SIDEBOARD: "Sideboard:",
    EXTRA_LEGENDS: "Additional Legends:",
}
_NO_NUMBER = Text(
    "This form needs card numbers, and that of {card} is not known.",
    "Ce format demande les numéros des cartes, et celui de {card} n’est pas connu.",
)
_NO_PLACE = Text(
    "This form has no headings, so it holds only a complete deck with one legend and one chosen champion.",
    "Ce format n’a pas de titres : il ne convient qu’à un deck complet, avec une légende et un champion élu.",
)


def write_code(deck: Deck) -> str:
    if deck.size(CHAMPION) > 1:
        raise InputError(_NO_PLACE)
    coded = deck_code.CodedDeck(
        Counter(_numbers(deck, LEGEND, *PLAYED, BATTLEFIELDS, RUNES)),
        Counter(_numbers(deck, SIDEBOARD)),
        next(iter(_numbers(deck, CHAMPION)), None),
        tuple(_numbers(deck, EXTRA_LEGENDS)),
    )
    return deck_code.encode(coded) + "\n"


def write_tts(deck: Deck) -> str:
    return " ".join(_tokens(deck)) + "\n"


def write_pixelborn(deck: Deck) -> str:
    return base64.b64encode("$".join(_tokens(deck)).encode()).decode() + "\n"


def _tokens(deck: Deck) -> list[str]:
    ordered = deck.size(LEGEND) == deck.size(CHAMPION) == 1 and deck.of(RUNES) and not deck.of(EXTRA_LEGENDS)
    if not ordered or 2 * deck.size(SIDEBOARD) >= deck.size(*PLAYED):
        raise InputError(_NO_PLACE)
    return [f"{number}-1" for number in _numbers(deck, *_HEADINGS)]


def _numbers(deck: Deck, *sections: str) -> list[str]:
    return [_number(line) for section in sections for line in deck.of(section) for _ in range(line.quantity)]


def _number(line: DeckLine) -> str:
    named = [number for number, name in NAMED_PRINTINGS.items() if name == line.name]
    for reference in (*(line.card.references if line.card else ()), line.name, *named):
        if printing := Printing.parse(reference):
            return printing.base
    raise InputError(_NO_NUMBER.format(card=line.name))


EXPORTS = (
    Export("text", Text("Text", "Texte"), "txt", lambda deck: write_text(deck, _HEADINGS)),
    Export("code", Text("Deck code", "Code de deck"), "txt", write_code),
    Export("tts", Text.same("Tabletop Simulator"), "txt", write_tts),
    Export("pixelborn", Text.same("Pixelborn"), "txt", write_pixelborn),
    Export("csv", Text.same("CSV"), "csv", write_csv),
)
