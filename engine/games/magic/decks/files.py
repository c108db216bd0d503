"""Magic's own list files: the XML of Magic Online, Cockatrice and OCTGN, and the exports."""

import re
from dataclasses import replace
from xml.sax import SAXException
from xml.sax.handler import ContentHandler
from xml.sax.saxutils import quoteattr
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException, sax

from engine.decks.card_line import named_card, read_quantity
from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine, gather
from engine.decks.listing import OUTSIDE, TOKENS, Grammar, Listing
from engine.decks.reading import LONGEST_TITLE, MAX_LINES, TOO_MANY_LINES
from engine.decks.rules import Export, write_csv, write_text
from engine.errors import InputError
from engine.games.magic.cards.characteristics import FACES, SPLIT_LAYOUTS
from engine.games.magic.decks.formats import COMPANION, SECTIONS
from engine.text import Text

_START = re.compile(r"\s*(?:<\?xml|<!DOCTYPE (?!html)|<(?:deck|cockatrice_deck)[\s>])", re.IGNORECASE)
_DECLARATION = re.compile(r"<\?xml[^<>]*\?>")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")

_BROKEN = Text(
    "This XML deck file is cut short or damaged. Export it again.",
    "Ce fichier de deck XML est tronqué ou endommagé. Exportez-le à nouveau.",
)
_NO_NAME = Text(
    "Line {line}: a card has no name. Export the deck again from a recent version, or as text.",
    "Ligne {line} : une carte n’a pas de nom. Exportez le deck depuis une version récente, ou en texte.",
)

_HEADINGS = {section.key: section.label.en for section in SECTIONS}


def is_xml(text: str) -> bool:
    return bool(_START.match(text))


def read_xml(text: str, grammar: Grammar) -> Listing:
    handler = _Handler(grammar)
    # The text is already decoded, whatever its declaration says.
    document = _BARE_AMPERSAND.sub("&amp;", _DECLARATION.sub("", text, count=1))
    try:
        sax.parseString(document.encode(), handler)
    except (SAXException, DefusedXmlException, ValueError, LookupError):
        raise InputError(_BROKEN) from None
    return handler.listing


class _Handler(ContentHandler):
    def __init__(self, grammar: Grammar) -> None:
        super().__init__()
        self.listing = Listing()
        self._grammar = grammar
        self._section = MAIN
        self._place = Locator()
        self._attributes: dict[str, str] = {}
        self._content = ""

    def setDocumentLocator(self, locator: Locator) -> None:  # noqa: N802
        self._place = locator

    def startElement(self, name: str, attrs: AttributesImpl) -> None:  # noqa: N802
        self._attributes, self._content = {key.lower(): value for key, value in attrs.items()}, ""
        if name.lower() in ("zone", "section"):
            section = self._grammar.section(self._attributes.get("name", "")) or MAIN
            self._section = OUTSIDE if section == TOKENS else section

    def characters(self, content: str) -> None:
        self._content += content

    def endElement(self, name: str) -> None:  # noqa: N802
        if name == "deckname":
            self.listing.title = self._content.strip()[:LONGEST_TITLE]
        elif name.lower() in ("card", "cards") and self._attributes:
            self._add(self._attributes)
        self._attributes = {}

    def _add(self, attributes: dict[str, str]) -> None:
        line = self._place.getLineNumber() or 1
        name = attributes.get("name") or self._content.strip()
        if not name:
            raise InputError(_NO_NAME.format(line=line))
        if len(self.listing.cards) >= MAX_LINES:
            raise InputError(TOO_MANY_LINES)
        count = attributes.get("quantity") or attributes.get("number") or attributes.get("qty") or "1"
        section = SIDEBOARD if attributes.get("sideboard", "").lower() in ("true", "1") else self._section
        code, number = attributes.get("setshortname"), attributes.get("collectornumber")
        card = named_card(line, read_quantity(count, line), name, self._grammar)
        self.listing.cards.append(
            replace(card, section=section, references=(f"{code}:{number}",) if code and number else ())
        )


def _with_companion(deck: Deck) -> Deck:
    """List the companion under its own heading and again in the sideboard, as Arena does."""
    return replace(deck, lines=(*(replace(line, section=COMPANION) for line in deck.lines if line.role), *deck.lines))


def _client_name(line: DeckLine, between: str) -> str:
    """Both clients know a split card by its two halves, and any other by its front."""
    if line.card is None:
        return line.name
    is_split = line.card.facts.get("layout") in SPLIT_LAYOUTS
    return line.name.replace(FACES, between) if is_split else line.name.split(FACES)[0]


def _two_boards(deck: Deck) -> Deck:
    """Move every other section to the sideboard, since Magic Online has only two."""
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
