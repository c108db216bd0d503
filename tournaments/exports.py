"""An event as files for other programs: spreadsheets, public JSON and a calendar entry.

In CSV and xlsx, text stays text: a name that starts like a formula is never run. Anyone may download the JSON, which
`ronde standings` and `ronde pair` read.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, timedelta
from decimal import Decimal
from itertools import groupby
from typing import Any
from urllib.parse import urlsplit

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext
from django_stubs_ext import StrOrPromise

from engine.results import Outcome, Played, outcomes_of
from engine.standings import TIEBREAKERS
from engine.standings.leagues import LeagueRow, Qualification
from tournaments.models import Answer, Entry, Event, League, Question, Result, Seat, Stage
from tournaments.models.round import RoundQuerySet
from tournaments.queries.leagues import league_table
from tournaments.queries.stages import (
    adjustments_in,
    entrants_of,
    group_by_points,
    history_of,
    is_skipped,
    planned_rounds,
)
from tournaments.queries.standings import latest_standings
from tournaments.roster_columns import date_heading
from web.database import read_snapshot
from web.text import absolute_url, localise, one_line

Cell = str | int | float | Decimal | None
Rows = Sequence[Sequence[Cell]]

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_WIDEST_COLUMN = 45
_ROWS_MEASURED = 200
BETWEEN_ROUNDS = 10
SHORTEST = timedelta(hours=3)
# RFC 5545 allows no control character in a text but the tab, and the line break, which is escaped.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Sheet:
    title: StrOrPromise
    rows_of: Callable[[Event], Rows]


def standings_rows(event: Event) -> Rows:
    standings = latest_standings(event)
    columns = [TIEBREAKERS[key] for key in standings.scoring.tiebreakers]
    headings = [_("Rank"), _("Name"), _("Points"), _("Wins"), _("Losses"), _("Draws")]
    rows: list[list[Cell]] = [[*headings, *(localise(column.short) for column in columns), _("Status")]]
    for row in standings.rows:
        own = row.standing
        values = (own.tiebreakers[column.key] * (100 if column.is_percentage else 1) for column in columns)
        record = (own.points, own.wins, own.losses, own.draws)
        tiebreakers = (round(float(value), 4) for value in values)
        rows.append([row.rank, row.entry.label, *record, *tiebreakers, row.entry.get_status_display()])
    return rows


def results_rows(event: Event) -> Rows:
    """List results one row a seat, so that byes, duels and pods share their columns."""
    published = event.rounds.published()
    labels = {entry.pk: entry.label for entry in event.entries.all()}
    scores = {each.match_id: each.score for each in Result.objects.filter(match__round__in=published, is_current=True)}
    seats = Seat.objects.filter(round__in=published).order_by("round__number", "match_id", "position")
    tables: dict[tuple[int, int | None, int], list[str]] = {}
    for number, table, match, entry in seats.values_list("round__number", "match__table", "match", "entry"):
        tables.setdefault((number, table, match), []).append(labels[entry])
    outcomes = {
        "win": pgettext("match outcome", "Win"),
        "loss": pgettext("match outcome", "Loss"),
        "draw": pgettext("match outcome", "Draw"),
        "bye": _("Bye"),
    }
    games = [_("Games won"), _("Games lost"), _("Games drawn")]
    rows: list[list[Cell]] = [[_("Round"), _("Table"), _("Name"), _("Opponent"), _("Result"), *games]]
    for (number, table, match), names in sorted(tables.items(), key=lambda item: (item[0][0], item[0][1] or 10**9)):
        for at, name in enumerate(names):
            result: list[Cell] = [None] * 4
            if score := scores.get(match):
                result = [
                    outcomes[score.outcomes[at].value],
                    score.wins[at],
                    sum(score.wins) - score.wins[at],
                    score.draws,
                ]
            rows.append([number, table, name, " / ".join(names[:at] + names[at + 1 :]), *result])
    return rows


def players_rows(event: Event) -> Rows:
    """List the players with their emails, for organisers only. The roster import reads it back."""
    questions = list(event.questions.all())
    asked = [heading for each in questions for heading in (each.label, date_heading(each))[: 1 + each.is_checkbox]]
    answers = Answer.objects.filter(question__event=event).select_related("question")
    given = {(answer.player_id, answer.question_id): answer for answer in answers}
    headings = [_("Name"), _("Email"), _("Team"), _("Club"), _("Status"), _("Paid"), _("Check-in")]
    rows: list[list[Cell]] = [
        [*headings, _("Awarded byes"), _("Fixed table"), _("Registered on"), _("Real name"), *asked]
    ]
    for player in event.players.select_related("entry", "user").order_by("entry__number", "position"):
        entry = player.entry
        email = (player.user and player.user.email) or player.email
        who = [player.name, email, entry.label if event.team_size > 1 else "", entry.club, entry.get_status_display()]
        marks = [_("Yes") if mark else _("No") for mark in (entry.is_paid, entry.checked_in_at)]
        when = timezone.localtime(entry.registered_at, event.zone).strftime("%Y-%m-%d %H:%M")
        own = [cell for each in questions for cell in _answer_cells(each, given.get((player.pk, each.pk)), event)]
        rows.append([*who, *marks, entry.awarded_byes, entry.fixed_table, when, player.real_name, *own])
    return rows


def _answer_cells(question: Question, answer: Answer | None, event: Event) -> list[Cell]:
    """A tick box has a second column, for its date. A tick to an earlier wording quotes it."""
    if answer is None:
        return [""] * (1 + question.is_checkbox)
    if not question.is_checkbox:
        return [answer.value]
    when = timezone.localtime(answer.given_at, event.zone).strftime("%Y-%m-%d %H:%M")
    return [f"{answer} ({answer.wording})" if answer.is_outdated else str(answer), when]


def league_rows(league: League) -> Rows:
    table = league_table(league)
    rows: list[list[Cell]] = [[_("Rank"), _("Name"), _("Points"), *(event.name for event in table.events)]]
    if table.adjustments:
        rows[0].append(_("Point adjustments"))
    if has_line := league.qualifying_places or league.min_events:
        rows[0].append(_("Qualification"))
    for line in table.lines:
        rows.append([line.rank, line.name, line.total, *(cell.points if cell else None for cell in line.cells)])
        if table.adjustments:
            rows[-1].append(line.row.adjustment or None)
        if has_line:
            rows[-1].append(_qualification_of(line.row))
    return rows


def _qualification_of(row: LeagueRow) -> str:
    if total := row.events_missing:
        return ngettext("%(total)s event short", "%(total)s events short", total) % {"total": total}
    return {Qualification.IN: _("Above the line"), Qualification.TIED: _("Tied at the line")}.get(row.qualification, "")


SHEETS = {
    "standings": Sheet(gettext_lazy("Standings"), standings_rows),
    "results": Sheet(gettext_lazy("Results"), results_rows),
    "players": Sheet(gettext_lazy("Players"), players_rows),
}


def write_csv(rows: Rows, *, decimal_comma: bool = False) -> bytes:
    """Write rows as CSV.

    With a byte-order mark, without which Excel misreads accents. Where decimals take a comma, it wants `;`.
    """

    def spell(cell: Cell) -> Cell:
        if isinstance(cell, str):
            words = one_line(cell)
            return f"'{words}" if words.startswith(_FORMULA_STARTS) else words
        return str(cell).replace(".", ",") if decimal_comma and isinstance(cell, float | Decimal) else cell

    text = io.StringIO()
    # All text is quoted, so that a program which splits on the other separator cannot cut a name in two.
    writer = csv.writer(text, delimiter=";" if decimal_comma else ",", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([spell(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def write_xlsx(rows: Rows, title: str) -> bytes:
    # Slow to import, and most processes never export.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(title)
    sheet.freeze_panes = "A2"
    for index, column in enumerate(zip(*rows[:_ROWS_MEASURED], strict=True), 1):
        width = max(len(str(cell)) for cell in column) + 2
        sheet.column_dimensions[get_column_letter(index)].width = min(width, _WIDEST_COLUMN)

    def text(words: str, *, bold: bool) -> object:
        cell = WriteOnlyCell(sheet, one_line(words))
        cell.data_type = "s"
        if str(cell.value).startswith(_FORMULA_STARTS):
            cell.quotePrefix = True
        if bold:
            cell.font = Font(bold=True)
        return cell

    for index, row in enumerate(rows):
        sheet.append([text(cell, bold=index == 0) if isinstance(cell, str) else cell for cell in row])
    saved = io.BytesIO()
    workbook.save(saved)
    return saved.getvalue()


@read_snapshot()
def public_file_of(event: Event) -> dict[str, Any]:
    """Build an event's public JSON file.

    `rounds` are the complete ones that count for the present points. Elimination rounds are under `playoff`.
    """
    opened = list(event.stages.filter(is_open=True))
    stages = group_by_points([stage for stage in opened if not stage.is_elimination] or opened)[-1]
    entries = list(event.entries.taking_part().order_by("number"))
    names = _names(entries)
    playing = set(entrants_of(stages[-1]).values_list("pk", flat=True))
    later = event.rounds.filter(stage__number__gt=stages[-1].number)
    return {
        "name": event.name,
        "game": event.game_key,
        **({"game_name": event.game_name} if event.game_name else {}),
        "format": event.format_key,
        "date": event.starts_on.isoformat(),
        "pod_size": stages[-1].scoring.pod_size,
        "scoring": stages[-1].scoring.to_json(),
        "players": list(names.values()),
        "dropped": [names[entry.key] for entry in entries if entry.pk not in playing],
        "disqualified": [names[entry.key] for entry in entries if entry.status == Entry.Status.DISQUALIFIED],
        "adjustments": {names[key]: points for key, points in adjustments_in(stages).items() if key in names},
        "rounds": _rounds(event.rounds.filter(stage__in=stages), names, stages[-1].scoring.pod_size),
        "playoff": _rounds(later, names, stages[-1].scoring.pod_size),
    }


def _names(entries: list[Entry]) -> dict[str, str]:
    """The file knows players by name, and somebody may really be called “Ana (2)”."""
    names: dict[str, str] = {}
    taken = set()
    for entry in entries:
        name = entry.label
        while name in taken:
            name = f"{name} #{entry.number}"
        taken.add(name)
        names[entry.key] = name
    return names


def _rounds(rounds: RoundQuerySet, names: Mapping[str, str], pod_size: int) -> list[list[dict[str, Any]]]:
    complete = []
    for _number, grouped in groupby(history_of(rounds), key=lambda match: match.round):
        matches = list(grouped)
        if not all(match.outcomes for match in matches):
            break
        complete.append([_match(match, [names[key] for key in match.entries], pod_size) for match in matches])
    return complete


def _match(match: Played, names: list[str], pod_size: int) -> dict[str, Any]:
    written: dict[str, Any]
    if pod_size > 2:
        winner = names[match.outcomes.index(Outcome.WIN)] if Outcome.WIN in match.outcomes else None
        written, implied = {"pod": names, "winner": winner}, outcomes_of([int(name == winner) for name in names])
    else:
        wins = (*match.wins, 0, 0)
        opponent = names[1] if names[1:] else None
        written = {"a": names[0], "b": opponent, "wins_a": wins[0], "wins_b": wins[1], "draws": match.draws}
        implied = outcomes_of(wins[:2])
    if match.bye_games:
        written["bye_games"] = match.bye_games
    if match.outcomes != (implied if names[1:] else (Outcome.BYE,)):
        # A missed round or a double loss, which games alone cannot say.
        written["outcomes"] = [outcome.value for outcome in match.outcomes]
    return written


def calendar_file(event: Event) -> bytes:
    """Write an event as an iCalendar file. Its end is estimated from the Swiss rounds."""
    timed = [stage for stage in event.stages.all() if not stage.is_elimination and not is_skipped(stage)]
    return write_calendar([calendar_entry(event, {stage: planned_rounds(stage) for stage in timed}, event.log.count())])


def calendar_entry(event: Event, rounds: Mapping[Stage, int], log_length: int) -> dict[str, Any]:
    """In UTC, which every calendar shows in its owner's zone."""
    url = absolute_url(event.get_absolute_url())
    minutes = sum(count * (stage.round_minutes + BETWEEN_ROUNDS) for stage, count in rounds.items())
    start = event.starts_at.astimezone(UTC)
    return {
        "uid": f"{event.slug}@{urlsplit(url).hostname}",
        "dtstamp": timezone.now(),
        # Calendars keep the version with the higher number. The log only grows, and each edit adds to it.
        "sequence": log_length,
        "dtstart": start,
        "dtend": start + max(SHORTEST, timedelta(minutes=minutes)),
        "summary": event.name,
        "location": event.venue,
        "description": f"{event.description}\n\n{url}".strip(),
        "url": url,
        "status": "CANCELLED" if event.status == Event.Status.CANCELLED else "CONFIRMED",
    }


def write_calendar(entries: Iterable[dict[str, Any]], name: str = "") -> bytes:
    """`name` is for a calendar that people subscribe to."""
    import icalendar  # Slow to import.

    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Ronde//Ronde//EN")
    calendar.add("version", "2.0")
    if name:
        calendar.add("x-wr-calname", icalendar.vText(_CONTROL.sub("", name)))
    for details in entries:
        occasion = icalendar.Event()
        for key, value in details.items():
            if value != "":
                occasion.add(key, _CONTROL.sub("", value) if isinstance(value, str) else value)
        calendar.add_component(occasion)
    return bytes(calendar.to_ical())
