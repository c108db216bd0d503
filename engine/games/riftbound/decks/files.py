"""Read and write Riftbound's own list forms: deck codes, Tabletop Simulator, Pixelborn and deck builders' JSON."""

import base64
import binascii
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from engine.decks.card_line import read_quantity
from engine.decks.codes import read_code
from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine, size
from engine.decks.documents import is_json, read_json
from engine.decks.listing import Grammar, Listing, Reading, Written
from engine.decks.reading import LONGEST_TITLE, MAX_LINES, TOO_MANY_LINES
from engine.decks.rules import Export, write_csv, write_text
from engine.errors import InputError
from engine.games.riftbound.decks import deck_code
from engine.games.riftbound.decks.formats import NAMED_PRINTINGS
from engine.games.riftbound.decks.parts import BATTLEFIELDS, CHAMPION, EXTRA_LEGENDS, LEGEND, PLAYED, RUNES, home
from engine.games.riftbound.printing import Printing
from engine.text import Text

_CODE = re.compile(r"C[A-Z2-7]{9,}", re.IGNORECASE | re.ASCII)
_BASE64 = re.compile(r"[A-Za-z0-9+/]{12,}={0,2}")
_SEPARATORS = re.compile(r"[\s$,;\"]+")
_TTS_PARTS = (1, 2, 41, 44, 56)
"""Where the champion, main deck, battlefields, runes and sideboard start."""
_MOST_REMARKS = 3
_MAIN_WITHOUT_CHAMPION = 39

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


@dataclass(slots=True)
class WholeListing(Listing):
    """A list that names its chosen champion and counts it again in the main deck."""

    may_be_apart: bool = False
    """Some sites' JSON lists only the other 39 cards, which may hold more copies of the champion."""


def read_own_forms(text: str, grammar: Grammar) -> Listing | None:
    if is_json(text):
        document = read_json(text, grammar)
        return WholeListing(document.cards, title=document.title, may_be_apart=True)
    if listing := _read_tts(text) or _read_tts(_from_pixelborn(text)):
        return listing
    deck = read_code(text, _CODE, deck_code.decode)
    if deck is None:
        return None
    sections = {
        CHAMPION: {deck.champion: 1} if deck.champion else {},
        MAIN: deck.main,
        SIDEBOARD: deck.sideboard,
    }
    cards = [
        Written(1, read_quantity(str(count), 1), card, section)
        for section, cards in sections.items()
        for card, count in cards.items()
    ]
    cards += [Written(1, 1, card, EXTRA_LEGENDS) for card in deck.extra_legends]
    if len(cards) > MAX_LINES:
        raise InputError(TOO_MANY_LINES)
    return WholeListing(cards)


def spell_out(written: Written) -> Written:
    """Give a printing the spelling under which catalogues file it."""
    if printing := Printing.parse(written.name):
        name = printing.rune or NAMED_PRINTINGS.get(printing.base, "")
        return replace(written, name=name, references=printing.references, before=(), after=(), counted=True)
    first, _, rest = written.name.partition(" ")
    start, _, last = written.name.rpartition(" ")
    for number, name in ((first, rest), (last, start)):
        if printing := Printing.parse(number):
            before = (*written.before, Reading(written.name, written.quantity))
            written = replace(written, name=name.strip(" -–:"), references=printing.references, before=before)
            break
    printings = [Printing.parse(reference.replace(":", "-")) for reference in written.references]
    references = [reference for printing in printings if printing for reference in printing.references]
    # “Legend: Jinx, Loose Cannon” needs no quantity.
    counted = written.counted or written.section in (LEGEND, CHAMPION)
    return replace(written, references=tuple(references), counted=counted)


def take_champion_out(lines: Sequence[DeckLine], listing: WholeListing) -> list[DeckLine]:
    left = list(lines)
    if (
        listing.may_be_apart
        and size(one for one in lines if one.section == MAIN and home(one) in (MAIN, "")) == _MAIN_WITHOUT_CHAMPION
    ):
        return left
    for champion in (line for line in lines if line.section == CHAMPION):
        index = next((at for at, line in enumerate(left) if line.section == MAIN and line.key == champion.key), None)
        if index is not None:
            left[index] = replace(left[index], quantity=left[index].quantity - 1)
    return [line for line in left if line.quantity > 0]


def _read_tts(text: str) -> Listing | None:
    """Read Tabletop Simulator's list, which has one token a copy. Their order gives the blocks."""
    tokens: list[tuple[int, str]] = []
    remarks = []
    for number, line in enumerate(text.split("\n"), 1):
        words = [word for word in _SEPARATORS.split(line) if word]
        printings = sum(Printing.parse(word) is not None for word in words)
        if printings * 2 > len(words):
            tokens += [(number, word[:40]) for word in words]
        elif words:
            remarks.append((number, line, printings))
    is_title = (not printings and number < tokens[0][0] for number, _, printings in remarks)
    if len(tokens) < 2 or len(remarks) > _MOST_REMARKS or not all(is_title):
        return None
    if len(tokens) > MAX_LINES:
        raise InputError(TOO_MANY_LINES)
    placed = ((bisect_right(_TTS_PARTS, index), line, word) for index, (line, word) in enumerate(tokens))
    cards = [Written(line, len(list(run)), word, block=block) for (block, line, word), run in groupby(placed)]
    return Listing(cards, title=remarks[0][1].strip()[:LONGEST_TITLE] if remarks else "")


def _from_pixelborn(text: str) -> str:
    letters = "".join(text.split())
    if not _BASE64.fullmatch(letters):
        return ""
    try:
        return base64.b64decode(letters.rstrip("=") + "==").decode("ascii").replace("\n", " ")
    except (binascii.Error, UnicodeDecodeError):
        return ""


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
