"""Riftbound's own list forms: deck codes, Tabletop Simulator, Pixelborn and deck builders' JSON."""

import base64
import binascii
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from engine.decks.card_line import read_quantity
from engine.decks.codes import read_code
from engine.decks.deck import MAIN, SIDEBOARD, DeckLine
from engine.decks.documents import is_json, read_json
from engine.decks.grammar import Grammar
from engine.decks.listing import Listing, Reading, Written
from engine.decks.reading import LONGEST_TITLE, MAX_LINES, TOO_MANY_LINES
from engine.errors import InputError
from engine.games.riftbound.decks import deck_code
from engine.games.riftbound.decks.formats import NAMED_PRINTINGS
from engine.games.riftbound.decks.parts import CHAMPION, EXTRA_LEGENDS, LEGEND
from engine.games.riftbound.printing import Printing

_CODE = re.compile(r"C[A-Z2-7]{9,}", re.IGNORECASE | re.ASCII)
_BASE64 = re.compile(r"[A-Za-z0-9+/]{12,}={0,2}")
_SEPARATORS = re.compile(r"[\s$,;\"]+")
_TTS_PARTS = (1, 2, 41, 44, 56)
"""Where the champion, main deck, battlefields, runes and sideboard start."""
_MOST_REMARKS = 3


@dataclass(slots=True)
class WholeListing(Listing):
    """A list that names its chosen champion and counts it again in the main deck."""


def read_own_forms(text: str, grammar: Grammar) -> Listing | None:
    if is_json(text):
        document = read_json(text, grammar)
        return WholeListing(document.cards, title=document.title)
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


def take_champion_out(lines: Sequence[DeckLine]) -> list[DeckLine]:
    left = list(lines)
    for champion in (line for line in lines if line.section == CHAMPION):
        index = next((at for at, line in enumerate(left) if line.section == MAIN and line.key == champion.key), None)
        if index is not None:
            left[index] = replace(left[index], quantity=left[index].quantity - 1)
    return [line for line in left if line.quantity > 0]


def _read_tts(text: str) -> Listing | None:
    """One token a copy. Their order gives the blocks; the cards' types have the last word."""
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
