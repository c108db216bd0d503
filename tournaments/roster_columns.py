"""A roster's columns that the engine knows nothing of: real and public names, and answers to the event's questions."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import cast

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import get_language

from engine.files.tables import Row
from engine.folding import fold
from engine.roster import NAMING, Column, Listed, Note, Role, find_header, read_heading, read_roster, read_rows
from engine.text import Text
from tournaments.models import Event, Question
from tournaments.models.event import YEARS
from tournaments.models.question import NO, YES
from tournaments.names import MAX_NAME_LENGTH

REAL_NAME, PUBLIC_NAME = "real_name", "public_name"
_REAL = {"real name", "nom reel", "vrai nom"}
_PUBLIC = {"public name", "nom public"}
_TICKS = dict.fromkeys(("yes", "y", "oui", "o", "x", "1", "true", "vrai", "ok", "✓", "✔", "✅"), YES)
_TICKS |= dict.fromkeys(("no", "n", "non", "0", "false", "faux"), NO)
_MONTHS = ("jan", "fe[bv]", "mar", "a[pv]r", "ma[iy]", "jun|juin", "jul|juil", "au|aou", "sep", "oct", "nov", "dec")
_TIME = r"(?:[ t,]+(\d\d?):(\d\d)\S*(?: [ap]m)?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?){_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)[-/. ](\d\d?)[-/. ](\d{{4}}){_TIME}")
_IN_WORDS = re.compile(r"(?:(\d\d?)(?:er|st|nd|rd|th)?[ -])?([a-z]+)\.?(?: (\d\d?)(?:st|nd|rd|th)?)?,?[ -](\d{4})")

_BAD_ANSWER = Text(
    "“{words}” does not answer “{question}”, and was left out for {name}: {cause}.",
    "« {words} » ne répond pas à « {question} », et est ignoré pour {name} : {cause}.",
)
_CAUSES = {
    Question.Kind.TEXT: Text("it is too long", "c’est trop long"),
    Question.Kind.CHOICE: Text("it is none of the choices", "ce n’est aucun des choix"),
    Question.Kind.DATE: Text(
        "it is no date, or its day and month can be swapped. Write it as 2004-12-31",
        "ce n’est pas une date, ou le jour et le mois peuvent s’inverser. Écrivez-la comme 2004-12-31",
    ),
    Question.Kind.CHECKBOX: Text("it is neither yes nor no", "ce n’est ni oui ni non"),
}
_DAY_FIRST = Text(
    "The dates of “{question}” were read with the day before the month.",
    "Les dates de « {question} » ont été lues avec le jour avant le mois.",
)


@dataclass
class RosterPlayer:
    line: int
    name: str
    """The public one."""
    email: str
    club: str
    team: str
    has_paid: bool
    real_name: str = ""
    answers: dict[int, str] = field(default_factory=dict)
    answered_at: dict[int, datetime] = field(default_factory=dict)


def answer_role(question: Question) -> str:
    return f"question_{question.pk}"


def date_heading(question: Question) -> str:
    """Of the column that says when a box was ticked."""
    return f"{question.label} (date)"


def read_players(
    event: Event, source: bytes | str, chosen: Sequence[str] = ()
) -> tuple[list[RosterPlayer], list[Note], list[Column]]:
    """Read a roster. `chosen` is a person's choice for each column, which may be one of this module's roles."""
    questions = list(event.questions.all())
    own = {REAL_NAME, PUBLIC_NAME, *map(answer_role, questions)}
    notes: list[Note] = []
    rows = read_rows(source, notes)
    weight, index = find_header(rows)
    labels = rows[max(index, 0)].cells
    headings = [_heading(label) for label in labels] if weight else []
    roles = list(chosen) or _guess_roles(labels[: len(headings)], questions)
    boxes = {each.pk: _heading(date_heading(each)) for each in questions if each.is_checkbox}
    dated = {pk: headings.index(key) for pk, key in boxes.items() if key in headings}
    taken = {*(at for at, role in enumerate(roles) if role in own), *dated.values()}
    roster = read_roster([_without(row, taken) for row in rows], [cast(Role, "" if r in own else r) for r in chosen])
    # With fewer headings left to it, the engine may doubt that it found the header.
    notes += [note for note in roster.notes if note.line or not taken]
    players, columns = [_player(listed) for listed in roster.players], list(roster.columns)
    for at in taken.intersection(range(len(columns))):
        role = cast(Role, "".join(own.intersection(roles[at : at + 1])))
        columns[at] = Column("".join(labels[at : at + 1]), role)

    # Where a row lists a whole team, its answers are its first player's.
    cells = {row.line: row.cells for row in rows}
    table = _Table([(each, cells[line]) for line, each in {p.line: p for p in reversed(players)}.items()], notes)
    table.read_names(roles)
    # A column such as “Club” answers the question of that name, and keeps its own role too.
    shared = {key: at for at, key in enumerate(headings) if at not in taken and any(roles[at : at + 1])}
    for question in questions:
        asked = answer_role(question)
        if (column := roles.index(asked) if asked in roles else shared.get(_heading(question.label))) is not None:
            table.read_answers(question, column)
            if question.pk in dated:
                table.read_dates(question, dated[question.pk])
    return players, sorted(notes, key=lambda note: note.line), columns


def _without(row: Row, columns: Collection[int]) -> Row:
    """Empty some cells, so that the engine takes no answer for a name or a status. It needs one cell in each row."""
    cells = tuple("" if at in columns else cell for at, cell in enumerate(row.cells)) if columns else row.cells
    return Row(row.line, cells) if any(cells) else row


def _player(listed: Listed) -> RosterPlayer:
    return RosterPlayer(listed.line, listed.name, listed.email, listed.club, listed.team, listed.has_paid)


def _heading(label: str) -> str:
    """Forms mark a required question with a star, and people leave a question mark out."""
    return " ".join(re.findall(r"\w+", fold(label))) or label


def _guess_roles(labels: Sequence[str], questions: Iterable[Question]) -> list[str]:
    headings = [_heading(label) for label in labels]
    roles: list[str] = [read_heading(label).role for label in labels]
    asked = {_heading(question.label): answer_role(question) for question in questions}
    # The last of its name, since the players' sheet puts the questions after its own columns.
    matched = {at: asked[key] for key, at in {key: at for at, key in enumerate(headings)}.items() if key in asked}
    usual = {_family(role) for at, role in enumerate(roles) if at not in matched and headings[at] not in _REAL}
    for at, role in matched.items():
        if not roles[at] or _family(roles[at]) in usual:
            roles[at] = role
    naming = [at for at, role in enumerate(roles) if role in NAMING]
    real, public = (next((at for at in naming if headings[at] in names), None) for names in (_REAL, _PUBLIC))
    others = [at for at in naming if at not in (real, public)]
    if real is not None and public is None and others:
        if all(roles[at] == "nickname" for at in others):
            public = others[0]
        else:
            roles[real] = REAL_NAME
    if public is not None and len(naming) > 1:
        roles[public] = PUBLIC_NAME
    return roles


def _family(role: str) -> str:
    return "name" if role in NAMING else role


@dataclass
class _Table:
    rows: list[tuple[RosterPlayer, Sequence[str]]]
    notes: list[Note]

    def cells(self, at: int) -> list[tuple[RosterPlayer, str]]:
        return [(player, cells[at]) for player, cells in self.rows if any(cells[at : at + 1])]

    def read_names(self, roles: Sequence[str]) -> None:
        """Beside a public name, the name that the engine read is the real one."""
        for player, cell in self.cells(roles.index(PUBLIC_NAME)) if PUBLIC_NAME in roles else ():
            player.name, player.real_name = cell[:MAX_NAME_LENGTH], player.name
        for player, cell in self.cells(roles.index(REAL_NAME)) if REAL_NAME in roles else ():
            player.real_name = cell[:MAX_NAME_LENGTH]

    def read_answers(self, question: Question, at: int) -> None:
        days = self._moments(question, at) if question.kind == Question.Kind.DATE else {}
        for player, cell in self.cells(at):
            given: object = days[cell].date() if cell in days else cell
            if question.is_checkbox:
                # Google Forms writes the box's own words where it is ticked.
                given = YES if _heading(cell) == _heading(question.label) else _TICKS.get(fold(cell), cell)
            try:
                player.answers[question.pk] = question.clean_answer(given)
            except ValidationError:
                self._leave_out(player, cell, question.label, Question.Kind(question.kind))

    def read_dates(self, question: Question, at: int) -> None:
        moments = self._moments(question, at)
        for player, cell in self.cells(at):
            if cell in moments and moments[cell].year in YEARS:
                player.answered_at[question.pk] = timezone.make_aware(moments[cell], question.event.zone)
            else:
                self._leave_out(player, cell, date_heading(question), Question.Kind.DATE)

    def _leave_out(self, player: RosterPlayer, cell: str, heading: str, kind: Question.Kind) -> None:
        words = {"words": cell[:60], "question": heading[:60], "name": player.name, "cause": _CAUSES[kind]}
        self.notes.append(Note(player.line, _BAD_ANSWER.format(**words)))

    def _moments(self, question: Question, at: int) -> Mapping[str, datetime]:
        """Read a column's dates. One such as 25/03 settles the order for all; else French has the day first."""
        texts = {cell: fold(cell) for _player, cell in self.cells(at)}
        pairs = [(int(found[1]), int(found[2])) for text in texts.values() if (found := _YEAR_LAST.fullmatch(text))]
        orders = {first > second for first, second in pairs if min(first, second) <= 12 < max(first, second) <= 31}
        if not orders and any(first != second for first, second in pairs) and get_language() == "fr":
            self.notes.append(Note(0, _DAY_FIRST.format(question=question.label[:60])))
            orders = {True}
        day_first = orders.pop() if len(orders) == 1 else None
        return {cell: moment for cell, text in texts.items() if (moment := _read_moment(text, day_first))}


def _read_moment(text: str, day_first: bool | None) -> datetime | None:
    with suppress(ValueError, StopIteration):
        if found := _YEAR_FIRST.fullmatch(text):
            year, month, day, hour, minute = (int(part or 0) for part in found.groups())
        elif found := _YEAR_LAST.fullmatch(text):
            day, month, year, hour, minute = (int(part or 0) for part in found.groups())
            if day_first is None and day != month and max(day, month) <= 12:
                return None
            if day_first is False or (day_first is None and month > 12):
                day, month = month, day
        elif found := _IN_WORDS.fullmatch(text):
            month = next(number for number, start in enumerate(_MONTHS, 1) if re.match(start, found[2]))
            year, day, hour, minute = int(found[4]), int(found[1] or found[3] or 0), 0, 0
        else:
            return None
        hour = hour % 12 + 12 * text.endswith("pm") if text.endswith(("am", "pm")) else hour
        return datetime.combine(date(year, month, day), time(hour, minute))
    return None
