"""The forms in which players take a Magic list elsewhere."""

from dataclasses import replace
from xml.sax.saxutils import quoteattr

from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine, gather
from engine.decks.rules import Export
from engine.decks.writing import write_csv, write_text
from engine.games.magic.cards.characteristics import FACES, SPLIT_LAYOUTS
from engine.games.magic.decks.vocabulary import COMPANION, SECTIONS
from engine.text import Text

_HEADINGS = {section.key: section.label.en for section in SECTIONS}


def _with_companion(deck: Deck) -> Deck:
    """As Arena does: under its own heading, and again in the sideboard."""
    return replace(deck, lines=(*(replace(line, section=COMPANION) for line in deck.lines if line.role), *deck.lines))


def _client_name(line: DeckLine, between: str) -> str:
    """Both clients know a split card by its two halves, and any other by its front."""
    if line.card is None:
        return line.name
    is_split = line.card.facts.get("layout") in SPLIT_LAYOUTS
    return line.name.replace(FACES, between) if is_split else line.name.split(FACES)[0]


def _two_boards(deck: Deck) -> Deck:
    """Magic Online has only a deck and a sideboard."""
    return Deck(tuple(line if line.section == MAIN else replace(line, section=SIDEBOARD) for line in deck.lines))


def _text(deck: Deck) -> str:
    return write_text(_with_companion(deck), _HEADINGS)


def _arena(deck: Deck) -> str:
    return write_text(_with_companion(deck), _HEADINGS, lambda line: _client_name(line, FACES))


def _mtgo(deck: Deck) -> str:
    return write_text(_two_boards(deck), {MAIN: "", SIDEBOARD: "Sideboard"}, lambda line: _client_name(line, "/"))


def _dek(deck: Deck) -> str:
    rows = (
        f'  <Cards Quantity="{line.quantity}" Sideboard="{flag}" Name={quoteattr(_client_name(line, "/"))} />\n'
        for section, flag in ((MAIN, "false"), (SIDEBOARD, "true"))
        for line in gather(_two_boards(deck).of(section))
    )
    return f'<?xml version="1.0" encoding="utf-8"?>\n<Deck>\n{"".join(rows)}</Deck>\n'


EXPORTS = (
    Export("text", Text("Text", "Texte"), "txt", _text),
    Export("arena", Text.same("MTG Arena"), "txt", _arena),
    Export("mtgo", Text("Magic Online (text)", "Magic Online (texte)"), "txt", _mtgo),
    Export("dek", Text.same("Magic Online (.dek)"), "dek", _dek),
    Export("csv", Text.same("CSV"), "csv", lambda deck: write_csv(_with_companion(deck))),
)
