"""A roster pasted with its email's headers above it, or its sender's address under it."""

import re

from engine.files.messages import is_closing
from engine.files.postal import ONLY_A_STREET, PHONE_OR_DATE, STREET, TOWN
from engine.files.tables import Row
from engine.folding import fold
from engine.roster.asides import left_out
from engine.roster.columns import filled
from engine.roster.roster import Note

_LONGEST = 8
_HEADER = re.compile(r"(de|from|a|pour|to|cc|envoye|sent|date|objet|sujet|subject) ?:")
_SUBJECTS = ("objet", "sujet", "subject")


def without_mail_around(rows: list[Row], notes: list[Note]) -> list[Row]:
    start = _end_of_headers(rows)
    end = max(start + 1, _start_of_signature(rows))
    notes.extend(left_out(row) for row in (*rows[:start], *rows[end:]) if filled(row) != ["--"])
    return rows[start:end]


def _words(row: Row) -> str:
    return fold(" ".join(filled(row)[:_LONGEST])[:200])


def _end_of_headers(rows: list[Row]) -> int:
    """Without a subject, “To:” may well list the players."""
    labels = [found[1] if (found := _HEADER.match(_words(row))) else "" for row in rows[:-1][:_LONGEST]]
    is_mail = sum(map(bool, labels)) > 2 and any(label in _SUBJECTS for label in labels)
    return max(at for at, label in enumerate(labels) if label) + 1 if is_mail else 0


def _start_of_signature(rows: list[Row]) -> int:
    """From the closing words above an address; without any, from the street."""
    last = range(max(1, len(rows) - _LONGEST), len(rows))
    words = {at: _words(rows[at]) for at in last}
    # In a numbered list, or one of membership numbers, “3 Lucy Lane” is a player.
    if not rows or sum(row.cells[0][:1].isdigit() for row in rows[: last.start + 2]) * 2 > last.start + 2:
        streets = []
    else:
        streets = [at for at in last if _is_a_street(words[at], words.get(at + 1, ""))]
    contacts = streets or [at for at in last if len(filled(rows[at])) == 1 and PHONE_OR_DATE.fullmatch(words[at])]
    closings = [at for at in last if contacts and at < contacts[0] and (words[at] == "--" or is_closing(words[at]))]
    if closings:
        return closings[0]
    is_the_end = streets and all(len(filled(row)) < 3 for row in rows[streets[0] :]) and len(rows) - streets[0] <= 4
    return streets[0] if is_the_end else len(rows)


def _is_a_street(line: str, below: str) -> bool:
    return bool(ONLY_A_STREET.match(line) or (STREET.match(line) and TOWN.match(below)))
