"""The rows that are not players: titles above the list, and totals and remarks among it."""

import re
from collections.abc import Sequence
from functools import cache

from engine.files.messages import is_closing, is_greeting
from engine.files.tables import Row
from engine.folding import fold
from engine.games import all_games
from engine.roster import wording
from engine.roster.cells import as_email, could_be_name, emails_in, people_in
from engine.roster.columns import cell_of, filled, quoted
from engine.roster.marks import is_marked
from engine.roster.roster import Note

_MOST_TITLES = 6
_LONGEST_SIGNATURE = 3
_TITLE = re.compile(
    r"\b(tournois?|tournaments?|inscriptions?|inscrite?s|registrations?|liste|list of|roster|players|joueurs|joueuses"
    r"|participants|attendees|entrants|sign-?ups?|export(ed|e|ee)?|generated|genere|updated|mise? a jour|event"
    r"|evenement|championnat|championship|fnm|friday night|prerelease|avant-premiere|player list|soiree"
    r"|open|cup|coupe|league|ligue|trophy|trophee|qualifier|\d+(er|st|nd|rd|th)? (january|february|march|april|may|june"
    r"|july|august|(septem|octo|novem|decem)b(er|re)|janvier|fevrier|mars|avril|mai|juin|juillet|aout)(?! [a-z]))\b"
    r"|\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|\s20\d\d\b|[:?]$|^(date|lieu|venue|format|source)\s*:"
    r"|^(colonne|column|feuil|sheet) ?\d+$"
)
_EVENT_WORDS = (
    "lundi mardi mercredi jeudi vendredi samedi dimanche monday tuesday wednesday thursday friday saturday sunday "
    "soir night evening weekly hebdo du de des the et and presents presences attendance qui who list locals"
)
_TOTAL = re.compile(
    r"(grand |sous-|sub-?)?tota(l|ux)\s*($|[:=\d(]|general|des? |players|joueurs|inscrits|participants)"
    r"|(somme|count) ?($|[:=])|\(?\d+ (joueurs|players|inscrits|participants|rows|lignes|entries)\b"
    r"|page \d+( ?(/|of|sur) ?\d+)?$|(nombre (de|d')|number of )"
    r"|(exported|exporte|generated|genere|printed|imprime|updated|mise? a jour) (on|le|by|par|at|from)\b"
    r"|(notes?|n\.?b\.?|source|remarques?) ?:|# |//|(end of (list|report|file)|fin de (la )?liste)$"
    r"|(liste d'attente|wait(ing)?[ -]?list)\W*$"
)


def is_title(cell: str) -> bool:
    if "@" in cell:
        return False
    folded = fold(cell)
    words = re.findall(r"\w+", folded)
    return bool(_TITLE.search(folded)) or sum(word in _event_words() for word in words) * 2 > len(words)


@cache
def _event_words() -> frozenset[str]:
    """Events are named after their day, their game and their format."""
    games = all_games().values()
    formats = (name for game in games for one in game.formats for name in (one.name.en, one.name.fr))
    return frozenset(re.findall(r"\w+", fold(" ".join([_EVENT_WORDS, *(game.name for game in games), *formats]))))


def left_out(row: Row) -> Note:
    return Note(row.line, wording.NOT_A_PLAYER.format(words=quoted(row)))


def without_remarks(rows: list[Row], notes: list[Note]) -> list[Row]:
    """Totals, comments, subheadings, and the ending of a message."""
    last = range(max(1, len(rows) - _LONGEST_SIGNATURE), len(rows))
    end = next((at for at in last if len(filled(rows[at])) == 1 and is_closing(filled(rows[at])[0])), len(rows))
    kept = []
    for at, row in enumerate(rows):
        if at >= end or _is_remark(filled(row)):
            notes.append(left_out(row))
        else:
            kept.append(row)
    return kept


def _is_remark(cells: list[str]) -> bool:
    if any(map(emails_in, cells)):
        return cells[0].startswith(("# ", "//"))
    return bool(_TOTAL.match(fold(cells[0]))) or (len(cells) == 1 and (cells[0].endswith(":") or is_greeting(cells[0])))


def without_titles(rows: list[Row], notes: list[Note]) -> list[Row]:
    """Without a header, a title shows by its words, or by differing in two ways from every row below it."""
    for at, row in enumerate(rows[: min(_MOST_TITLES, len(rows) - 1)]):
        cells, below = filled(row), rows[at + 1 :]
        if any(map(emails_in, cells)):
            return rows[at:]
        is_odd = len(cells) == 1 or len(cells) != len(filled(below[-1]))
        differences = _differences(row, below) if len(cells) == 1 and len(below) > 1 else 0
        if not ((is_odd and is_title(cells[0])) or differences > 1 or _heads_addresses(row, below)):
            if differences:
                notes.append(Note(row.line, wording.MAYBE_A_TITLE.format(words=quoted(row))))
            return rows[at:]
        notes.append(left_out(row))
    return rows[min(_MOST_TITLES, len(rows) - 1) :]


def _differences(row: Row, below: Sequence[Row]) -> int:
    if is_marked(row):
        return 0
    is_apart = below[0].line > row.line + 1 and below[1].line == below[0].line + 1
    is_above_a_title = len(filled(below[0])) == 1 and is_title(filled(below[0])[0])
    players = below[1:] if is_above_a_title else below
    return (
        (is_apart or is_above_a_title)
        + (_count_words(row) == 1 and all(_count_words(other) > 1 for other in players))
        + all(len(filled(other)) > 1 or emails_in(filled(other)[0]) for other in players)
        + 2 * all(map(is_marked, players))
    )


def _count_words(row: Row) -> int:
    return sum(len(people_in(cell)[0][0].split()) for cell in row.cells if could_be_name(cell))


def _heads_addresses(row: Row, below: Sequence[Row]) -> bool:
    """A header in unknown words still has one above the column of addresses."""
    return any(
        cell and "@" not in cell and all(emails_in(cell_of(other, [at])) for other in below[:2])
        for at, cell in enumerate(row.cells[1:], 1)
    ) or (len(filled(row)) > 1 and "@" not in row.cells[0] and all(as_email(other.cells[0]) for other in below[:2]))
