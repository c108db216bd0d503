"""Cuts into cells the standings that have no separator: EventLink's report, and text copied from a page."""

import re
from collections.abc import Sequence

from engine.files.tables import Row
from engine.folding import fold
from engine.imported.cells import RANK, parse_rank, role_of
from engine.imported.sheets import HEADER_WITHIN, find_header
from engine.imported.standings import refusal
from engine.roster import TOTAL
from engine.text import Text

_WORD = re.compile(r"\S+(?: %)?")
_CHUNK = re.compile(r"\S+(?: \S+)*")
_FIGURE = re.compile(r"[-+−]?\d[\d.,/–-]*( ?%)?|[-–]")
_UNIT = re.compile(r"(?<=\d) (?=(?:pts?|points?)\b)(?:pts?|points?)\b\.?", re.IGNORECASE)
_RUN_ON = re.compile(
    r"(Ran[kg] +(?:Name|Nom|Player|Joueur)[^\n]{0,99}?(?:Points|Pts)[^\n\d]{0,200}?)(?:-{5,}|(?<= )(?=1 ))(?= *\d+ +\S)"
)
_NEXT_ROW = re.compile(r"(?<=[\d%]) +(?=\d+ +[^\d\s%])")
_FOOTER = re.compile(r"EventLink\b")
_LONGEST_LINE = 1000

_UNREADABLE = Text(
    "“{words}” does not fit the columns. Separate them with tabs or semicolons, or save a spreadsheet.",
    "« {words} » ne correspond pas aux colonnes. Séparez-les par des tabulations ou des points-virgules, ou "
    "enregistrez un tableur.",
)


def printed_rows(text: str) -> list[Row] | None:
    """Return the header and the rows under it, or None if no line is a header."""
    lines = [(at, line.replace("\xa0", " ")) for at, line in enumerate(_with_line_breaks(text).split("\n"), 1)]
    lines = [(at, line.replace("\t", "  ").rstrip()) for at, line in lines if line.strip()]
    if stacked := _stacked(lines):
        return stacked
    headings = [_headings(line[:_LONGEST_LINE]) for _, line in lines[:HEADER_WITHIN]]
    found = find_header([Row(0, tuple(own.values())) for own in headings])
    # A title such as “Ranking of the players” names two columns too.
    if found is None or (
        found[0] < 3 and not any(role_of(word)[0] == "points" for word in headings[found[1]].values())
    ):
        return None
    index = found[1]
    header, number = headings[index], lines[index][0]
    rows = [Row(number, tuple(header.values()))]
    for at, line in lines[index + 1 :]:
        if not _FOOTER.match(line.strip()) and line.split() != lines[index][1].split():
            rows.append(Row(at, _cells(at, line, header)))
    _refuse_unheaded_figures(rows)
    return rows


def _with_line_breaks(text: str) -> str:
    """Break a report that was copied as one line: a row ends where its figures do, less the next rank."""
    if not (found := _RUN_ON.search(text[:20_000])):
        return text
    rows = _NEXT_ROW.sub("\n", _FOOTER.sub("\n\\g<0>", text[found.end() :]))
    return f"{text[: found.start()]}\n{found[1]}\n{rows}"


def _stacked(lines: Sequence[tuple[int, str]]) -> list[Row] | None:
    """Some pages paste as one cell a line: the headings, then each player's cells from the first rank on."""
    cells = [line.strip() for _, line in lines]
    start = next((at for at, cell in enumerate(cells[:HEADER_WITHIN]) if parse_rank(cell)), 0)
    first = next((at for at in range(start - 1, -1, -1) if role_of(cells[at])[0] == "rank"), None)
    if first is None or not find_header([Row(0, tuple(cells[first:start]))]):
        return None
    width = start - first
    return [Row(lines[at][0], tuple(cells[at : at + width])) for at in range(first, len(cells), width)]


def _headings(line: str) -> dict[int, str]:
    """Return a line's headings by position. Words that one space parts are one heading if they read as one."""
    headings: dict[int, str] = {}
    for chunk in _CHUNK.finditer(line):
        words = list(_WORD.finditer(line, *chunk.span()))
        is_spaced = len(chunk[0]) < len(line.strip())
        if is_spaced and not (role_of(words[0][0])[0] and not role_of(chunk[0])[0]):
            headings[chunk.start()] = chunk[0]
            continue
        while words:
            spans = (size for size in (3, 2) if role_of(" ".join(word[0] for word in words[:size]))[0])
            size = next(spans, 1)
            headings[words[0].start()] = " ".join(word[0] for word in words[:size])
            del words[:size]
    return headings


def _cells(number: int, line: str, header: dict[int, str]) -> tuple[str, ...]:
    """Cut a line at its wide gaps, or else by its figures. A line that is no player's stays in one cell."""
    chunks = list(_CHUNK.finditer(line[:_LONGEST_LINE]))
    if len(chunks) == len(header):
        return tuple(chunk[0] for chunk in chunks)
    if len(chunks) > 1 and all(chunk.start() in header for chunk in chunks):
        # An empty cell shows by the others' positions.
        aligned = {chunk.start(): chunk[0] for chunk in chunks}
        return tuple(aligned.get(start, "") for start in header)
    roles = [role_of(heading)[0] for heading in header.values()]
    words = _WORD.findall(_UNIT.sub("", line[:_LONGEST_LINE]))
    if "name" in roles:
        before, after = roles.index("name"), roles[::-1].index("name")
        if roles[0] == "rank" and (rank := RANK.match(fold(" ".join(words[:4])))):
            size = len(rank[0].split())
            words[:size] = [" ".join(words[:size])]
        name, figures = words[before : len(words) - after], words[len(words) - after :]
        if len(words) > before + after and all(map(_FIGURE.fullmatch, figures)):
            return (*words[:before], " ".join(name), *[""] * (len(roles) - before - after - 1), *figures)
    is_ranked = parse_rank(words[0]) and not TOTAL.match(fold(line))
    if is_ranked or (len(words) > 2 and all(map(_FIGURE.fullmatch, words[-2:])) and ":" not in line):
        raise refusal(number, _UNREADABLE.format(words=" ".join(words)[:60]))
    return (*[""] * len(header), " ".join(words))


def _refuse_unheaded_figures(rows: Sequence[Row]) -> None:
    """Where the header lacks a column, its figure ends every name and the points are taken from the wrong one."""
    header, *body = rows
    at = next((at for at, heading in enumerate(header.cells) if role_of(heading)[0] == "name"), 0)
    names = [(row.line, *row.cells[at].rpartition(" ")[::2]) for row in body if row.cells[at]]
    # “Player 1” and “Player 2” are names.
    if names and all(_FIGURE.fullmatch(last) for _, _, last in names) and len({first for _, first, _ in names}) > 1:
        raise refusal(names[0][0], _UNREADABLE.format(words=" ".join(names[0][1:])[:60]))
