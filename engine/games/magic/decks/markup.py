"""Decks saved as XML: Magic Online's .dek, Cockatrice's .cod and OCTGN's .o8d."""

import re
from dataclasses import replace
from xml.sax import SAXException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException, sax

from engine.decks.card_line import named_card, read_quantity
from engine.decks.deck import MAIN, SIDEBOARD
from engine.decks.grammar import Grammar
from engine.decks.listing import OUTSIDE, TOKENS, Listing
from engine.decks.reading import LONGEST_TITLE, MAX_LINES, TOO_MANY_LINES
from engine.errors import InputError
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
