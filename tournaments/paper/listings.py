"""The sheets that a hall posts or hands out: lists and result slips."""

from collections.abc import Sequence
from math import ceil

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from engine.folding import fold
from engine.pairing.tables import number_tables, parse_ranges
from engine.standings import TIEBREAKERS
from tournaments.models import Event, Round
from tournaments.paper.lettering import shortened
from tournaments.paper.sheet import MARGIN, Column, PageSize, Sheet, print_rows
from tournaments.queries.boards import NameRange, NameRow, by_name, lone_results, split_by_range
from tournaments.queries.hall import Hall
from tournaments.queries.rounds import TableRow
from tournaments.queries.stages import current_stage, entrants_of
from tournaments.queries.standings import latest_standings
from web.text import localise

LETTERS_OF_A_POD = 68
SEAT_HEIGHT = 27
FRAME_HEIGHT = 88
"""All of a slip but its seats."""
BOX = 20


def pairings_by_name(round_: Round, size: PageSize, ranges: Sequence[NameRange] = ()) -> bytes:
    """Each range starts on a sheet of its own, to be posted on its own board."""
    sheet = Sheet(round_.event, _("Round %(number)s: pairings by name") % {"number": round_.number}, size)
    in_pods = round_.stage.scoring.pod_size > 2
    for index, rows in enumerate(split_by_range(by_name(round_), ranges)):
        _print_names(sheet, rows, str(ranges[index]) if ranges else "", in_pods=in_pods)
    return sheet.finish()


def _print_names(sheet: Sheet, rows: list[NameRow], label: str, *, in_pods: bool) -> None:
    def corner(first: int, last: int) -> str:
        return label or str(NameRange(rows[first].folded[:2], rows[last].folded[:2]))

    columns = [
        Column(_("Name"), 30, bold=True),
        Column(_("Table"), 8, "right", bold=True),
        *([Column(_("Seat"), 7, "right")] if in_pods else []),
        Column(_("Points"), 8, "right"),
        Column(_("Opponents") if in_pods else _("Opponent"), 50 if in_pods else 30),
    ]
    cells = [
        [
            row.name,
            row.table or "–",
            *([row.seat if row.table else ""] if in_pods else []),
            row.points,
            _side_by_side(row.opponents) or row.alone,
        ]
        for row in rows
    ]
    print_rows(sheet, columns, cells, corner, label_alone=bool(label))


def _side_by_side(names: Sequence[str]) -> str:
    """The longest are shortened first, or one long name would push its neighbour off the line."""
    longest = max(map(len, names), default=0)
    while len(names) > 1 and longest > 8 and sum(min(len(name), longest) + 3 for name in names) > LETTERS_OF_A_POD:
        longest -= 1
    return " / ".join(name if len(name) <= longest else shortened(name, longest - 1) for name in names)


def pairings_by_table(round_: Round, size: PageSize) -> bytes:
    sheet = Sheet(round_.event, _("Round %(number)s: pairings by table") % {"number": round_.number}, size)
    tables: list[TableRow] = round_.snapshot.tables
    lines = (max((len(table["seats"]) for table in tables), default=1) + 1) // 2
    rows, lone = [], lone_results(round_)
    for table in tables:
        seats = [(seat["name"], seat["points"]) for seat in table["seats"]]
        seats += [(lone.get(table["match"], ""), "")] if len(seats) == 1 else []  # type: ignore[list-item]
        cells = [cell for seat in seats for cell in seat] + [""] * 4 * lines
        number = f"{'* ' * table['manual']}{table['table'] or '–'}"
        rows += [["" if line else number, *cells[4 * line : 4 * line + 4]] for line in range(lines)]
    player = [Column(_("Player"), 30), Column(_("Points"), 8, "right")]
    print_rows(sheet, [Column(_("Table"), 9, "right", bold=True), *player, *player], rows, together=lines)
    if any(table["manual"] for table in tables):
        sheet.text(f"* {_('Paired by staff')}", 36, sheet.height - 22, 200, size=8)
    return sheet.finish()


def standings(event: Event, size: PageSize) -> bytes:
    """Print the standings after the last complete round, so that the new round's bye does not count yet."""
    found = latest_standings(event)
    tiebreakers = {key: TIEBREAKERS[key] for key in found.scoring.tiebreakers}
    columns = [
        Column(_("Rank"), 8, "right", bold=True),
        Column(_("Name"), 36),
        Column(_("Points"), 9, "right", bold=True),
        Column(pgettext("wins, losses, draws", "W–L–D"), 11, "right"),
        *(Column(localise(tiebreaker.short), 12, "right") for tiebreaker in tiebreakers.values()),
    ]
    rows = [
        [
            row.rank,
            row.entry.label,
            row.standing.points,
            f"{row.standing.wins}–{row.standing.losses}–{row.standing.draws}",
            *(localise(tiebreaker.show(row.standing.tiebreakers[key])) for key, tiebreaker in tiebreakers.items()),
        ]
        for row in found.rows
    ]
    sheet = Sheet(event, found.title, size)
    print_rows(sheet, columns, rows, lambda first, last: f"{first + 1} – {last + 1}")
    return sheet.finish()


def seatings(event: Event, size: PageSize) -> bytes:
    """A draft's pods once they are drawn; otherwise everyone in name order, for a players' meeting or deck building."""
    stage = current_stage(event)
    if drafting := stage.draft_seats.select_related("entry").order_by("entry"):
        seats = [(seat.entry, seat.pod, seat.seat) for seat in drafting]
    else:
        entries, each = list(entrants_of(stage)), stage.scoring.pod_size
        groups = [entries[start : start + each] for start in range(0, len(entries), each)]
        numbers = number_tables(
            # The blank keeps somebody alone from being taken for a bye, which has no table.
            [[*(entry.key for entry in group), ""] for group in groups],
            ranges=[(table, table) for table in Hall(event.weekend).open_to(event)]
            if event.weekend
            else parse_ranges(event.table_ranges),
            fixed={entry.key: entry.fixed_table for entry in entries if entry.fixed_table},
        )
        placed = zip(groups, numbers, strict=True)
        seats = [(entry, table or 0, seat) for group, table in placed for seat, entry in enumerate(group, 1)]
    place = Column(_("Pod") if drafting else _("Table"), 10, "right", bold=True)
    names = [event.listed(entry.label) for entry, _number, _seat in seats]
    sheet = Sheet(event, _("Seatings"), size)
    print_rows(
        sheet,
        [Column(_("Name"), 50, bold=True), place, Column(_("Seat"), 10, "right")],
        [[name, number, seat] for name, (_entry, number, seat) in zip(names, seats, strict=True)],
        lambda first, last: str(NameRange(fold(names[first])[:2], fold(names[last])[:2])),
    )
    return sheet.finish()


def result_slips(round_: Round, size: PageSize, only: Sequence[tuple[int, int]] = ()) -> bytes:
    """Print result slips.

    Tables run through the pages, not down them: cut the stack, pile the parts, and they are in order.
    """
    sheet = Sheet(round_.event, _("Round %(number)s: result slips") % {"number": round_.number}, size)
    tables = [
        table
        for table in round_.snapshot.tables
        if table["table"] and (not only or any(first <= table["table"] <= last for first, last in only))
    ]
    seats = max((len(table["seats"]) for table in tables), default=2)
    a_page = int(sheet.height // (FRAME_HEIGHT + SEAT_HEIGHT * seats))
    pages, height = ceil(len(tables) / a_page), sheet.height / a_page
    for page in range(pages):
        sheet.blank_page()
        for place, table in enumerate(tables[page::pages]):
            _print_slip(sheet, round_, table, place * height)
            if place + 1 < a_page:
                sheet.line(0, (place + 1) * height, sheet.width, (place + 1) * height, dashed=True)
    return sheet.finish()


def _print_slip(sheet: Sheet, round_: Round, table: TableRow, top: float) -> None:
    right = sheet.width - MARGIN
    wins, drop, signature = right - 275, right - 205, right - 140
    sheet.text(_("Table %(table)s") % {"table": table["table"]}, MARGIN, top + 32, 130, size=18, bold=True)
    sheet.text(f"{round_} · {round_.event}", MARGIN + 140, top + 32, right - MARGIN - 140, size=10, align="right")
    in_pod = len(table["seats"]) > 2
    titles = (_("Winner") if in_pod else _("Games won"), pgettext("result slip", "Drop"), _("Signature"))
    for title, x, width in zip(titles, (wins, drop, signature), (68, 60, 140), strict=True):
        sheet.text(title, x, top + 46, width, size=8, align="centre")
    y = top + 50
    for seat in table["seats"]:
        sheet.text(seat["name"], MARGIN, y + 15, wins - MARGIN - 34, size=12, bold=True)
        points = ngettext("%(points)s pt", "%(points)s pts", seat["points"]) % {"points": seat["points"]}
        sheet.text(points, wins - 30, y + 15, 30, size=9, align="right")
        sheet.box(wins + 19, y, 30, BOX)
        sheet.box(drop + 24, y + 4, 12, 12)
        sheet.line(signature, y + BOX, right, y + BOX)
        y += SEAT_HEIGHT
    sheet.text(
        pgettext("pod", "Draw") if in_pod else _("Drawn games"), MARGIN, y + 13, wins - MARGIN, size=9, align="right"
    )
    sheet.box(wins + 19, y, 30, BOX)
