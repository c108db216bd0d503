"""Judge a list: decode an upload or a paste, read it, find its cards and check the format's rules."""

import csv
import io
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from engine.cards.card import name_key
from engine.cards.catalogue import Catalogue
from engine.decks.card_line import NEXT_COUNT
from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine
from engine.decks.formats import FormatRules, RulesInForce
from engine.decks.listing import Grammar, Listing
from engine.decks.problems import Problem, Severity, Status, status_of
from engine.decks.reading import MAX_LINES, TOO_MANY_LINES
from engine.decks.resolving import SECOND_NAME
from engine.decks.rules import DeckRules
from engine.errors import InputError
from engine.files.decoding import decode
from engine.files.opening import refuse_documents, too_large, unpack
from engine.files.workbooks import is_workbook, read_sheets
from engine.text import Text

MAX_BYTES = 512 * 1024

_DECK_OR_SIDEBOARD = ("deck_too_small", "deck_too_large", "sideboard_too_large", "sideboard_size")
_BY_COMMANDER = ("colour_identity", "banned_as_commander", "companion_condition")
_EMPTY = Text("The list is empty.", "La liste est vide.")


def to_text(source: bytes | str, grammar: Grammar) -> str:
    """Decode an upload or a paste. A workbook becomes tab-separated lines."""
    if len(source) > MAX_BYTES:
        raise too_large(MAX_BYTES)
    if isinstance(source, bytes) and is_workbook(source := unpack(source, MAX_BYTES)):
        return _sheets_as_text(source, grammar)
    refuse_documents(source)
    return decode(source)


def check_length(text: str) -> str:
    if len(text) > MAX_BYTES:
        raise too_large(MAX_BYTES)
    if text.count("\n") > MAX_LINES:
        raise InputError(TOO_MANY_LINES)
    if not text.strip():
        raise InputError(_EMPTY)
    return text


def _sheets_as_text(data: bytes, grammar: Grammar) -> str:
    """Join the sheets that are named after a section, and the first one unless another is named as the deck."""
    sheets = read_sheets(data, MAX_LINES, MAX_BYTES)
    titled = {title: grammar.section(title) for title in sheets}
    output = io.StringIO()
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    for index, (title, rows) in enumerate(sheets.items()):
        if titled[title] and len(sheets) > 1:
            writer.writerow([title])
        if titled[title] or (index == 0 and "main" not in titled.values()):
            cells = dict(rows)
            writer.writerows([" ".join(cell.split()) for cell in cells.get(line + 1, ())] for line in range(max(cells)))
    return output.getvalue()


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    deck: Deck
    problems: tuple[Problem, ...]
    """The gravest first, then by line."""
    text: str
    """What was read, as text: the problems' lines are its lines."""

    def to_json(self, language: str = "en") -> dict[str, Any]:
        problems = [problem.to_json(language) for problem in self.problems]
        return {"status": self.status.value, "sections": self.deck.sections(), "problems": problems}


def judge(
    decks: DeckRules,
    source: bytes | str,
    rules: FormatRules,
    catalogue: Catalogue,
    day: date,
    pool: Deck | None = None,
    accepted: Collection[str] = (),
) -> Verdict:
    """Give any input a verdict, without raising. Doubts about the cards that a judge `accepted` become notes."""
    read = _read(decks, source, catalogue)
    if isinstance(read, Verdict):
        return read
    in_force = rules.at(day)
    lines, questions = decks.arrange(read.lines, in_force)
    deck = Deck(tuple(lines), read.listing.title)
    faults = decks.check(deck, in_force)
    faults += decks.check_pool(deck, pool, in_force) if pool else decks.check_without_pool(in_force)
    if any(problem.code == "no_catalogue" for problem in read.problems):
        # Every card is then in doubt, and saying so once is enough.
        faults = [fault for fault in faults if fault.severity is Severity.ILLEGAL]
    found = [*read.problems, *questions, *_doubt_guesses(faults, decks, deck, in_force, read, questions)]
    if not read.listing.lines:
        found = [replace(problem, choices=()) for problem in found]
    return _verdict(deck, _accept(found, accepted), read.text)


def read_pool(decks: DeckRules, source: bytes | str, catalogue: Catalogue) -> Verdict:
    """A sealed or draft pool: any list, with all its cards in `main` and no rule applied."""
    read = _read(decks, source, catalogue)
    if isinstance(read, Verdict):
        return read
    return _verdict(Deck(tuple(replace(line, section=MAIN) for line in read.lines)), read.problems, read.text)


class _Read(NamedTuple):
    text: str
    listing: Listing
    lines: list[DeckLine]
    problems: list[Problem]


def _read(decks: DeckRules, source: bytes | str, catalogue: Catalogue) -> _Read | Verdict:
    """The list with its cards found, or the verdict that it is unreadable or unchecked."""
    text = source if isinstance(source, str) else ""
    try:
        text = to_text(source, decks.grammar)
        if not decks.checks_lists:
            return Verdict(Status.UNCHECKED, Deck(), (), check_length(text))
        listing = decks.read(check_length(text))
        lines, problems = decks.resolve(listing, catalogue)
    except InputError as error:
        return unreadable(error.text, text)
    return _Read(text, listing, lines, [*listing.problems, *problems])


def _doubt_guesses(
    faults: list[Problem], decks: DeckRules, deck: Deck, rules: RulesInForce, read: _Read, questions: list[Problem]
) -> list[Problem]:
    """Make `unverified` each fault that holds only if the reader guessed right."""
    if status_of(faults) is not Status.ILLEGAL:
        return faults
    guesses = {problem.code for problem in questions}
    bare = {card.line for card in read.listing.cards if not card.counted}
    # Among lines with quantities, an unknown name without one may be a greeting, and not a card.
    sure = [line for line in deck.lines if line.card or line.line not in bare or len(bare) * 2 > len(deck.lines)]
    left = decks.check(Deck(tuple(sure)), rules) if len(sure) < len(deck.lines) else faults
    renamed = {problem.line for problem in read.problems if problem.code == SECOND_NAME}
    has_run_on_line = any(line.card is None and NEXT_COUNT.search(line.name) for line in deck.lines)
    # In a table, an empty cell among the quantities was counted as one copy.
    has_gap = not read.listing.lines and 0 < 2 * sum(line.line in bare for line in deck.lines) <= len(deck.lines)
    # The commander, once it is named, may leave the sideboard.
    spare = 0 < deck.size(SIDEBOARD) <= 3 and any(fault.code == "ambiguous_commander" for fault in faults)
    may_be_whole = deck.size() >= (rules.number("main_min") or 0)

    def is_guessed(fault: Problem) -> bool:
        is_size = fault.code in _DECK_OR_SIDEBOARD and (may_be_whole or fault.code != "deck_too_small")
        return (
            (has_run_on_line and not fault.card and "too_large" not in fault.code)
            or (has_gap and fault.code.endswith("too_small"))
            or (is_size and (spare or "ambiguous_sideboard" in guesses))
            or (fault.code in _BY_COMMANDER and "guessed_commander" in guesses)
            or (fault.line is not None and fault.line in renamed and fault.code != "too_many_copies")
            or (fault.code.endswith("too_large") and fault.code not in {other.code for other in left})
        )

    return [
        replace(fault, severity=Severity.UNVERIFIED)
        if fault.severity is Severity.ILLEGAL and is_guessed(fault)
        else fault
        for fault in faults
    ]


def unreadable(cause: Text, text: str = "") -> Verdict:
    return Verdict(Status.UNREADABLE, Deck(), (Problem("unreadable", cause),), text)


def _accept(problems: list[Problem], accepted: Collection[str]) -> list[Problem]:
    vouched = set(map(name_key, accepted))
    return [
        replace(problem, severity=Severity.NOTE)
        if problem.severity is Severity.UNVERIFIED and problem.card and name_key(problem.card) in vouched
        else problem
        for problem in problems
    ]


def _verdict(deck: Deck, problems: list[Problem], text: str) -> Verdict:
    order = list(Severity)
    problems = sorted(problems, key=lambda problem: (order.index(problem.severity), problem.line or 0))
    return Verdict(status_of(problems), deck, tuple(problems), text)
