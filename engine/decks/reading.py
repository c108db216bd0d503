"""The reader that every game shares: `N Name` lines under headings, or a table of them.

It also finds where the sideboard starts, in a list that does not say.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from engine.decks.card_line import LONGEST_LINE, read_card, tidy_lines
from engine.decks.deck import MAIN, SIDEBOARD, DeckLine, size
from engine.decks.formats import RulesInForce
from engine.decks.listing import GROUP, OUTSIDE, TOKENS, TOTAL, UNPLACED, Grammar, Listing, Written
from engine.decks.problems import Choice, Problem, Severity
from engine.decks.rows import Item, read_rows
from engine.errors import InputError
from engine.text import Text

_SLACK = 5

_WHERE = Text(
    "Does the sideboard start at {card}? Write “Sideboard” above its first card, or remove the blank lines if there "
    "is none.",
    "La réserve commence-t-elle à {card} ? Écrivez « Réserve » au-dessus de sa première carte, ou supprimez les lignes "
    "vides s’il n’y en a pas.",
)
_NONE_MARKED = Text(
    "No sideboard is marked, so all {count} cards are in the deck. If it starts at {card}, write “Sideboard” above.",
    "Aucune réserve n’est indiquée : les {count} cartes sont dans le deck. Si elle commence à {card}, écrivez "
    "« Réserve » au-dessus.",
)
_FIRST = Text(
    "The first {count} cards were taken for the sideboard. Write “Sideboard” and “Deck” above the two parts.",
    "Les {count} premières cartes ont été prises pour la réserve. Écrivez « Réserve » et « Deck » au-dessus des deux "
    "parties.",
)
_STARTS_HERE = Text("The sideboard starts here", "La réserve commence ici")
_NO_SIDEBOARD = Text("These cards are in the deck", "Ces cartes sont dans le deck")
MAX_LINES = 3000
LONGEST_TITLE = 120

TOO_MANY_LINES = Text(
    "A list may have {limit} lines at most.", "Une liste ne peut pas dépasser {limit} lignes."
).format(limit=MAX_LINES)

_COMMENT = re.compile(r"//|#|;|<!--|LAYOUT (?:MAIN|SIDEBOARD)\b")
_RULE = re.compile(r"[-=_*~–—#/+.]{2,}")
_PREAMBLE = re.compile(r"about|à propos|\[metadata\]", re.IGNORECASE)
_TITLE = re.compile(r"(?://\s*)?(?:deck ?name|name|title|titre|nom du deck|nom)\s*[:=]\s*(.*)", re.IGNORECASE)
_DETAIL = re.compile(
    r"(?:author|auteur|player|joueur|joueuse|pilot|creator|format|date|event|évènement|événement|tournament|tournoi"
    r"|source|description|comments?|notes?|tags|url|e-?mail|deck ?type|archetype|archétype|price|prix)\s*[:=]"
    r"|\d[- ]colou?rs? |page \d+ ?(?:/|of|sur) ?\d+$|\((?:edited|modifié)\)$",
    re.IGNORECASE,
)
_PRICE = re.compile(r"[$€£]\s?\d[\d.,]*|\d[\d.,]*\s?(?:[$€£]|tix)", re.IGNORECASE)
_LABELLED = re.compile(
    r"(?P<label>[^\W\d][^:=]{1,24}?)\s*(?:[:=]|\s[-–]\s|(?:(?<=^SB)|(?<=^side)|(?<=^sideboard))\s(?=\d))\s*(?P<rest>\S.*)",
    re.IGNORECASE,
)


def read_list(text: str, grammar: Grammar) -> Listing:
    rows = read_rows(text, grammar)
    items: list[Item] = [*tidy_lines(text)] if rows is None else rows
    if len(items) > MAX_LINES:
        raise InputError(TOO_MANY_LINES)
    listing = _Reader(grammar).read(items)
    if rows is None and len(items) == text.count("\n") + 1:
        listing.lines = text.split("\n")
    return listing


class _Reader:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._listing = Listing()
        self._section = UNPLACED
        self._in_preamble = False
        self._blanks = 0
        self._headed = True
        """Whether a heading stands between the last card and here."""
        self._commented = False
        self._grouped: set[str] = set()
        """Sections that are sorted under type headings."""
        self._gaps: list[tuple[int, bool, bool]] = []
        """Before each card: blank lines, a heading, a comment."""

    def read(self, items: Iterable[Item]) -> Listing:
        for item in items:
            if isinstance(item, Written):
                self._add(item)
            else:
                self._read_line(*item)
        self._listing.cards = _mark_apart(_number_blocks(self._listing.cards, self._gaps), self._gaps)
        return self._listing

    def _read_line(self, number: int, line: str) -> None:
        if not line or _RULE.fullmatch(line):
            self._blanks += 1
        elif kind := self._grammar.heading(line):
            self._open(kind)
        elif _PREAMBLE.fullmatch(line):
            self._in_preamble = True
        elif title := _TITLE.fullmatch(line) or (self._in_preamble and re.fullmatch(r"(?:Name|Nom) (.*)", line)):
            self._name(title[1])
        elif _COMMENT.match(line):
            self._commented = True
        elif not (_DETAIL.match(line) or _PRICE.fullmatch(line) or (self._in_preamble and "=" in line)):
            self._read_card(number, line[:LONGEST_LINE])

    def _read_card(self, number: int, line: str) -> None:
        labelled = _LABELLED.fullmatch(line)
        section = self._grammar.heading(labelled["label"]) if labelled else None
        if not labelled or section is None:
            self._add(read_card(number, line, self._grammar))
            return
        card = read_card(number, labelled["rest"], self._grammar)
        if section == MAIN and not card.counted:
            self._name(labelled["rest"])
        elif section in (MAIN, GROUP) or (section == SIDEBOARD and len(labelled["label"]) > len("SB")):
            self._open(section)
            self._add(card)
        elif section != TOTAL:
            for partner in labelled["rest"].split(" + "):
                self._add(replace(read_card(number, partner, self._grammar), section=section))

    def _name(self, title: str) -> None:
        self._listing.title = self._listing.title or title.strip()[:LONGEST_TITLE]

    def _open(self, kind: str) -> None:
        if kind == TOTAL:
            return
        self._in_preamble = False
        if kind == GROUP:
            kind = self._section_of_group()
            self._grouped.add(kind)
        self._section, self._headed, self._blanks = kind, True, 0

    def _section_of_group(self) -> str:
        """Choose the section of a type heading such as “Lands”: a sideboard sorted by type, or else the deck."""
        if self._section not in (SIDEBOARD, OUTSIDE, TOKENS):
            return MAIN
        stays = self._headed or self._section in self._grouped
        has_deck = any(card.section in (MAIN, UNPLACED) for card in self._listing.cards)
        return self._section if stays or (has_deck and MAIN not in self._grouped) else MAIN

    def _add(self, card: Written) -> None:
        # Sites that sort their headings put “Sideboard” among the player's own, which no list of words can hold.
        follows_counted = self._blanks and self._listing.cards and self._listing.cards[-1].counted
        if follows_counted and not card.counted and not self._headed and MAIN in self._grouped:
            self._section = self._section_of_group()
        section = card.section or self._section
        self._listing.cards.append(card if section == card.section else replace(card, section=section))
        self._gaps.append((self._blanks, self._headed, self._commented))
        self._blanks, self._headed, self._commented, self._in_preamble = 0, False, False, False


def _usual_gap(gaps: list[tuple[int, bool, bool]]) -> int:
    """Return how many blank lines merely space the cards out, as in a double-spaced paste."""
    widths = Counter(blanks for blanks, headed, _ in gaps if not headed)
    marked = len(widths) > 1 or any(headed for _, headed, _ in gaps[1:])
    return min(widths) if widths.total() >= 4 and marked else 0


def _number_blocks(cards: list[Written], gaps: list[tuple[int, bool, bool]]) -> list[Written]:
    usual = _usual_gap(gaps)
    comments_are_headings = sum(commented for _, _, commented in gaps[1:]) > 1
    numbered: list[Written] = []
    block = 0
    for card, (blanks, headed, commented) in zip(cards, gaps, strict=True):
        block += bool(numbered) and blanks > usual and not headed and not (commented and comments_are_headings)
        numbered.append(replace(card, block=block) if block else card)
    return numbered


def _mark_apart(cards: list[Written], gaps: list[tuple[int, bool, bool]]) -> list[Written]:
    marked = []
    for _, run in groupby(zip(cards, gaps, strict=True), key=lambda pair: pair[0].block):
        seen_count = False
        for card, (blanks, headed, _) in run:
            seen_count = seen_count or card.counted
            after_heading = headed and not blanks and card.section != UNPLACED
            marked.append(card if seen_count or after_heading else replace(card, apart=True))
    return marked


def place_blocks(
    lines: Sequence[DeckLine], rules: RulesInForce, set_apart: int = 0
) -> tuple[list[DeckLine], list[Problem]]:
    """Split unheaded lines into deck and sideboard at their blank lines, and ask the player when in doubt.

    `set_apart` cards count towards the deck's size from a section of their own, such as a hero's.
    """
    loose = [line for line in lines if line.section in (UNPLACED, MAIN)]
    blocks = [list(block) for _, block in groupby(loose, key=lambda line: line.block)]
    side: list[DeckLine] = []
    problems: list[Problem] = []
    if blocks and rules.number("sideboard_max") != 0 and not any(line.section == SIDEBOARD for line in lines):
        least = (rules.number("main_min") or 0) - set_apart
        side, problems = _find_sideboard(blocks, least, rules.number("sideboard_max"))
    moved = set(map(id, side))
    return [_placed(line, SIDEBOARD if id(line) in moved else line.section or MAIN) for line in lines], problems


def _placed(line: DeckLine, section: str) -> DeckLine:
    return line if line.section == section else replace(line, section=section)


def _find_sideboard(blocks: list[list[DeckLine]], least: int, most: int | None) -> tuple[list[DeckLine], list[Problem]]:
    lines = [line for block in blocks for line in block]
    total, first, last = size(lines), size(blocks[0]), size(blocks[-1])
    room = total if most is None else most
    fits = total - last >= least and last <= room
    if len(blocks) == 1:
        return [], _hint(lines, least) if total - least == most else []
    headed = any(line.section == MAIN for line in lines)
    if len(blocks) == 2 and (fits or not headed):
        if first <= room and last >= least > first:
            return blocks[0], [Problem("ambiguous_sideboard", _FIRST.format(count=first), Severity.UNVERIFIED)]
        if total == least and last <= room:
            return [], [_ask(blocks[1][0])]
        spells_then_lands = first < least <= total and last > room and (total <= least + _SLACK or last > room + _SLACK)
        return ([] if spells_then_lands else blocks[1]), []
    # Under a “Deck” heading, only a last block that could well be a sideboard is worth a question.
    if headed and not fits and (total <= least + _SLACK or last > room + _SLACK):
        return [], []
    if total <= least:
        return [], []
    starts = accumulate(map(size, blocks))
    side = next((index for index, count in enumerate(starts, 1) if count >= least and total - count <= room), 0)
    guess = [line for block in blocks[side:] for line in block]
    return guess, [_ask((guess or blocks[-1])[0])]


def _ask(start: DeckLine) -> Problem:
    above = (start.line or 1) - 1
    choices = (Choice(_STARTS_HERE, above, "Sideboard"), Choice(_NO_SIDEBOARD, above, "Deck")) if above else ()
    message = _WHERE.format(card=start.name)
    return Problem("ambiguous_sideboard", message, Severity.UNVERIFIED, line=start.line, choices=choices)


def _hint(lines: list[DeckLine], least: int) -> list[Problem]:
    for count, line in zip(accumulate(line.quantity for line in lines), lines[1:], strict=False):
        if count == least:
            message = _NONE_MARKED.format(count=size(lines), card=line.name)
            return [Problem("no_sideboard", message, Severity.NOTE, line=line.line)]
    return []
