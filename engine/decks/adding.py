"""Adding a card to a list while keeping the rest of its text as the player typed it.

The reader infers sections from headings, blank lines and counts, so each possible edit is read back, and the first
that gives the expected deck is kept.
"""

import re
from collections.abc import Callable, Iterator

from engine.cards.card import Card
from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine
from engine.decks.formats import RulesInForce
from engine.decks.listing import UNPLACED
from engine.decks.problems import Status
from engine.decks.rules import DeckRules, write_text
from engine.decks.verdict import Verdict
from engine.errors import InputError
from engine.text import Text

Read = Callable[[str], Verdict]

_NUMBER = re.compile(r"\d{1,3}")
_NO_SECTION = Text(
    "This game has no section “{key}”. Its sections are: {known}.",
    "Ce jeu n’a pas de section « {key} ». Ses sections sont : {known}.",
)
_NO_PLACE = Text(
    "{card} could not be added there without changing how the rest of the list reads. Type it in the list yourself.",
    "La carte {card} n’a pas pu être ajoutée là sans changer la lecture du reste de la liste. Saisissez-la vous-même.",
)


def add_card(
    decks: DeckRules,
    rules: RulesInForce,
    read: Read,
    text: str,
    card: Card,
    quantity: int = 1,
    section: str = "",
    language: str = "en",
) -> str:
    """Return the text with more copies of a card in `section`, or by default where the game's rules put it.

    A deck code or a table is first written out as one card a line.
    """
    headings = {each.key: each.label.render(language) for each in decks.sections}
    if section and section not in headings:
        raise InputError(_NO_SECTION.format(key=section[:40], known=", ".join(headings)))
    before = read(text)
    if text.strip() and before.status is Status.UNREADABLE:
        raise InputError(before.problems[0].message)
    if text.strip() and not decks.read(text).lines:
        text = write_text(before.deck, headings)
        before = read(text)
    deck = before.deck
    added = DeckLine(section or _home(decks, rules, deck, card), quantity, card.name, card)
    expected = Deck((*deck.lines, added))
    row = f"{quantity} {_spelling(read, card, language)}"
    close = None
    for rows in _edits(decks, text.split("\n") if text.strip() else [], deck, added, row, headings):
        found = read(edited := "\n".join(rows)).deck
        if found.sections() == expected.sections():
            return edited
        # The reader may now settle on a commander or a champion that the list does not mark.
        kept = (SIDEBOARD,) if added.section == MAIN else (SIDEBOARD, added.section)
        if close is None and all(found.counts(*part) == expected.counts(*part) for part in ((), kept)):
            close = edited
    if close is None:
        raise InputError(_NO_PLACE.format(card=card.name_in(language)))
    return close


def _home(decks: DeckRules, rules: RulesInForce, deck: Deck, card: Card) -> str:
    """Return the section in which the reader would put the card, under no heading, at the end of the list."""
    block = deck.lines[-1].block if deck.lines else 0
    lines, _ = decks.arrange([*deck.lines, DeckLine(UNPLACED, 1, card.name, card, line=0, block=block)], rules)
    return next((line.section for line in lines if line.line == 0 and line.section != SIDEBOARD), MAIN)


def _spelling(read: Read, card: Card, language: str) -> str:
    """Choose a name or a reference that reads back as this very card, since cards may share a name."""
    spellings = (card.name_in(language), card.name, *card.references[:1])
    fitting = (each for each in spellings if [line.key for line in read(f"1 {each}").deck.lines] == [card.key])
    return next(fitting, card.name)


def _edits(
    decks: DeckRules, rows: list[str], deck: Deck, added: DeckLine, row: str, headings: dict[str, str]
) -> Iterator[list[str]]:
    """Yield the possible new texts, from the smallest change to one that spells every section out."""
    own = [line.line for line in deck.of(added.section) if line.line]
    for number in (line.line for line in deck.lines if line.key == added.key and line.line in own):
        assert number is not None
        for digits in _NUMBER.finditer(old := rows[number - 1]):
            raised = f"{old[: digits.start()]}{int(digits[0]) + added.quantity}{old[digits.end() :]}"
            yield [*rows[: number - 1], raised, *rows[number:]]
    titles = [number for number, line in enumerate(rows, 1) if decks.grammar.heading(line) == added.section]
    for number in (*sorted(own)[-1:], *titles[-1:]):
        yield [*rows[:number], row, *rows[number:]]
    yield _appended(rows, headings[added.section], row)
    yield _appended(_with_headings(rows, deck, headings), headings[added.section], row)


def _appended(rows: list[str], heading: str, row: str) -> list[str]:
    gap = [""] if rows and rows[-1].strip() else []
    return [*rows, *gap, heading, row]


def _with_headings(rows: list[str], deck: Deck, headings: dict[str, str]) -> list[str]:
    """Write a heading wherever the section changes, so that nothing is left for the reader to infer."""
    sections = {line.line: line.section for line in deck.lines}
    headed, current = [], None
    for number, row in enumerate(rows, 1):
        if sections.get(number, current) != current:
            current = sections[number]
            headed.append(headings[current])
        headed.append(row)
    return headed
