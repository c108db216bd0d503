import io
import json

import pytest
from openpyxl import Workbook

from engine.errors import InputError
from engine.imported import read_standings
from ronde.cli import main

EXPECTED = [(1, "Zoé Martin", 9), (2, "Ana Ruiz", 7.5), (3, "Bo Li", 3), (3, "Cy Dunn", 3)]
CSV = "Rank,Name,Points\n1,Zoé Martin,9\n2,Ana Ruiz,7.5\n3,Bo Li,3\n3,Cy Dunn,3\n"
PRINTED = """EventLink            1/2/2030, 1:52 PM
Report: Standings by Rank
Event: Friday Draft (123456)

Rank   Name                    Pod    Points OMW%   GW%
--------------------------------------------------------
1      Zoé Martin              1      9      44     85
2      Ana Ruiz                1      7.5    66     3
3      Bo Li                   1      3      44     80
3      Cy Dunn                 1      3      33     57

EventLink - Copyright
"""


def read(source):
    return [(row.rank, row.player, row.points) for row in read_standings(source).rows]


def workbook(**sheets):
    book, saved = Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


SAME_STANDINGS = {
    "plain": CSV,
    "utf-16": CSV.replace(",", "\t").encode("utf-16"),
    "french": (
        "Classement des joueurs;;;\r\n\r\nClt;Nom;Prénom;Pts\r\n1er;Martin;Zoé;9,0\r\n2e;Ruiz;Ana;7,5\r\n"
        "3e ex æquo;Li;Bo;3\r\n3ème;Dunn;Cy;3\r\nTotal;;;22,5\r\n"
    ).encode("cp1252"),
    "unsorted": "Player|Game points|Match Points|#|Place\nBo Li|1|3|1|T3\nAna Ruiz|2|7½|2|2nd\nCy Dunn|3|3|3|3=\n"
    "Zoé Martin|4|9 pts|4|#1",
    "exponent": CSV.replace("7.5", "7.5E+00"),
    "melee in capitals": CSV.replace("Name", "TEAMPLAYERS1NAME"),
    "blank tie": CSV.replace("3,Cy", ",Cy"),
    "range": CSV.replace("\n3,", "\n3-4,"),
    "no rank": "Joueur;Points\nBo Li;3\nZoé Martin;9\nCy Dunn;3\nAna Ruiz;7,5",
    "unheaded rank": CSV.replace("Rank", ""),
    "repeated header": CSV.replace("3,Bo", "Rank,Name,Points\n3,Bo") + "Exported on 1/2/2030\n",
    "no header": CSV.partition("\n")[2],
    "typed": "Friday\n1. Zoé Martin - 9 pts\n2) Ana Ruiz (7,5 points)\n3 Bo Li 3\nT3 Cy Dunn: 3",
    "typed tie": "1. Zoé Martin - 9 pts\n2. Ana Ruiz - 7,5 pts\n3. Bo Li - 3 pts\nCy Dunn - 3 pts\nThanks to all!",
    "printed tie": "Rank  Name        Points\n1     Zoé Martin  9\n2     Ana Ruiz    7.5\n3     Bo Li       3\n"
    "      Cy Dunn     3",
    "numbered total and bye": CSV + "5,BYE,0\n6,Total,22.5\n",
    "totals without ranks": "Nom;Points\nBo Li;3\nZoé Martin;9\nCy Dunn;3\nAna Ruiz;7,5\nTotal du soir;22,5\nJoueurs;4",
    "match points": "Rank,Name,Points,Match Points\n" + "\n".join(f"{a},{b},40,{c}" for a, b, c in EXPECTED),
    "matches played": "Pos,Name,MP,W,D,L,Score\n" + "\n".join(f"{a},{b},4,1,1,2,{c}" for a, b, c in EXPECTED),
    "markdown": "| Rank | Name | Points |\n|--:|---|---|\n"
    + "\n".join(f"| {a} | **{b}** | {c} |" for a, b, c in EXPECTED),
    "one cell a line": "Standings\n" + CSV.replace(",", "\n"),
    "spaces": "Rank Player Name Record Match Points OMW %\n"
    + "\n".join(f"{a} {b} 1-2 {c} 50 %" for a, b, c in EXPECTED),
    "printed": PRINTED,
    "printed, no pod": PRINTED.replace("   1      ", "          "),
    "printed, two pages": PRINTED.replace("3      Bo", PRINTED.partition("1      Zoé")[0] + "3      Bo"),
    "printed on one line": " ".join(PRINTED.split()),
    "melee": "TeamPlayers1ID,TeamPlayers1DisplayName,TeamPlayers1Name,TeamName,Points,Rank,RoundNumber\n"
    + "\n".join(f"7{at},nick{at},{b},,{c},{a},3" for at, (a, b, c) in enumerate(EXPECTED)),
    "json": json.dumps({"standings": [{"rank": a, "player": b, "points": c} for a, b, c in EXPECTED]}),
    "workbook": workbook(
        Notes=[["Pizza at 8"]],
        Friday=[["Cup"], [], [None, "Pos.", "Name", "Score"], *([None, *row] for row in EXPECTED)],
    ),
}


@pytest.mark.parametrize("kind", SAME_STANDINGS)
def test_the_same_standings_read_alike(kind):
    assert read(SAME_STANDINGS[kind]) == EXPECTED
    assert read_standings(SAME_STANDINGS[kind]).digest == read_standings(CSV).digest


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "empty"),
        ("Rank Name Points\n" + "1 Ana 3\n" * 50_000, "at most 20000"),
        ("Rank,Name,Points\n", "no player"),
        ("Dear all,\nsee you on Friday", "No standings"),
        ("Rank,Name,Wins\n1,Ana,3", "holds the points"),
        ("Rank,Deck,Points\n1,Burn,3", "names"),
        (CSV.replace("7.5", "7,5"), "Line 3: This row has more cells"),
        ("Rank,Name,Points,Notes\n1,Bo,9,\n2,Ana,7,5,", "Line 3: This row has more cells"),
        ("Rank,Name,Points,Bonus,Total\n1,Ana,6,4,10\n2,Bo,9,0,9", "Both “Points” and “Total”"),
        ("#,Name,Rank (last week),Points\n1,Ana,2,9\n2,Bo,1,6", "could hold the same thing"),
        ("Rank,Name,MP,W,L\n1,Ana,3,3,0\n2,Bo,3,2,1", "holds the points"),
        ("Event,Rank,Name,Points\nA,1,Ana,9\nB,1,Cy,9\nA,2,Bo,6\nB,2,Di,6", "Line 3: Other standings"),
        ("1. Ana 9 pts\n2. Bo 6 pts\n3. Cy 1-2 3", "Line 3"),
        ("Table,Player,Points\n1,Ana,9\n1,Bo,9\n2,Cy,3\n2,Di,3", "pairings"),
        ("Name,Points\nAna,9\nBo,6\nWeek 2\nName,Points\nCy,9\nDi,6", "Line 5: Other standings"),
        (CSV.replace("7.5", "1.250"), "Line 3: “1.250” may be"),
        (CSV.replace("7.5", "3-0"), "not a number of points, for Ana Ruiz"),
        (CSV.replace("7.5", ""), "Ana Ruiz has no points"),
        (CSV.replace("2,Ana", ",Ana"), "Ana Ruiz has no rank"),
        (CSV.replace("2,Ana", "Top 8,Ana"), "not a rank"),
        (CSV.replace("Ana Ruiz", ""), "has no name"),
        (CSV.replace("Ana Ruiz", '"Ana Ruiz'), "quotation mark"),
        (CSV + "5,Di", "Di has no points"),
        (CSV + "Rank,Name,Points\n1,Di,9\n2,Ed,6", "Other standings"),
        ("Rank,Name,Points,Rank,Name,Points\n1,Ana,9,3,Bo,3\n2,Cy,6,4,Di,0", "could hold the same thing"),
        ("#,Name,Points\n1,Ana,3\n2,Bo,9", "may not be the rank"),
        ("1,Ana,9,66\n2,Bo,6,50", "No standings"),
        ("Rank Name Points\n1 Ana 9 66\n2 Bo 6 50", "does not fit the columns"),
        (PRINTED.replace("1      7.5    66     3", "7.5"), "Line 8: Ana Ruiz has no points"),
        (
            workbook(March=[["Rank", "Name", "Points"], [1, "A", 3]], May=[["Rank", "Name", "Points"], [1, "B", 3]]),
            "March, May",
        ),
        ('[{"participant": {"name": "Ana", "final_rank": null}}]', "End the tournament"),
        ('[{"TID": "a", "standings": []}, {"TID": "b", "standings": []}]', "2 events"),
        ('{"TID": "a", "standings": [{"name": "Ana", "wins": "many"}]}', "“wins”"),
        (b"%PDF-1.4", "PDF"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_what_is_ambiguous_is_refused_with_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        read_standings(source)


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("W;L;D", "3;2;1"),
        ("V;N;D", "3;1;2"),
        ("Pl;W;D;L", "6;3;1;2"),
        ("Record", "3-2-1"),
        ("D;W;L", "1.0;3.0;2.0"),
        ("Bilan", "3-1-2"),
        ("Bilan", "3-2-1"),
        ("V-N-D", "3-1-2"),
    ],
)
def test_a_record_is_read_in_its_own_order(headings, cells):
    (row,) = read_standings(f"Name;{headings};Pts\nAna;{cells};10").rows
    assert (row.rank, row.points, row.record) == (1, 10, (3, 2, 1))


@pytest.mark.parametrize(
    ("headings", "cells", "quoted"),
    [
        ("Wins;Losses;Draws", "three;2;1", "three / 2 / 1"),
        ("V;D;N", "3;2;x", "3 / 2 / x"),
        ("W;L", ";2", "? / 2"),
        ("W;L", "2.5;1", "2.5 / 1"),
        ("Record", "03-Feb", "03-Feb"),
        ("W;L", "-;", ""),
        ("Wins", "3", ""),
    ],
)
def test_a_record_that_cannot_be_read_is_noted(headings, cells, quoted):
    standings = read_standings(f"Rank;Name;{headings};Pts\n1;Ana;{cells};10")
    assert [(row.points, row.record) for row in standings.rows] == [(10, None)]
    said = f"Line 2: “{quoted}” cannot be read as wins, losses and draws, so Ana keeps only a rank and points."
    assert [note.message.en for note in standings.notes] == ([said] if quoted else [])


def test_a_name_is_never_taken_for_a_total():
    assert read("Name,Points\nMax Roy,3\nMin Li,6\nAverage,4.5") == [(1, "Min Li", 6), (2, "Max Roy", 3)]


@pytest.mark.parametrize(
    ("rows", "doubted"),
    [
        ("Max;9\nMin.;3\nMédiane;6\nMoyenne;6\nAverage;6", ["Max", "Min.", "Médiane"]),
        ("Max;6\nMin;0", []),
        ("Max;9\n" + "\n".join(f"Player {at};0" for at in range(6)), []),
    ],
)
def test_a_last_row_that_may_be_a_statistic_is_kept_and_pointed_out(rows, doubted):
    found = read_standings(f"Nom;Points\nAna;9\nBo;6\nCy;3\n{rows}")
    names = {row.line: row.player for row in found.rows}
    assert [names[note.line] for note in found.notes if "may sum up" in note.text.en] == doubted
    assert {"Max", "Moyenne", "Average"} & set(names.values()) == {"Max"}


def test_rare_chinese_characters_stay_utf_8():
    name, padding = "剪缔款档剪缔款档剪缔", "\n".join(f"{at},Player {at},0,{'Round 1 ' * 40}" for at in range(2, 6))
    assert read(f"Rank,Name,Points,Notes\n1,{name},3\n{padding}".encode())[0] == (1, name, 3)


def test_a_teams_members_share_its_place_and_the_disqualified_are_left_out():
    found = read_standings("Rank,Player 1,Player 2,Points\n1,Ana,Bo,9\nDQ,Cy,Di,6\n2,Ed,Flo,3")
    assert [(row.rank, row.player) for row in found.rows] == [(1, "Ana"), (1, "Bo"), (2, "Ed"), (2, "Flo")]
    assert "Cy was disqualified" in found.notes[0].text.en


def test_a_challonge_tournament_with_its_matches_has_points():
    people = [{"participant": {"id": at, "name": name, "final_rank": at}} for at, name in ((2, "Bo"), (1, "Ana"))]
    match = {"state": "complete", "player1_id": 2, "player2_id": 1, "winner_id": 1}
    event = {"tournament": {"name": "Cup", "participants": people, "matches": [{"match": match}]}}
    assert read(json.dumps(event)) == [(1, "Ana", 3), (2, "Bo", 0)]


@pytest.mark.parametrize(
    ("name", "ranks", "points"),
    [
        ("eventlink-standings.txt", [1, 2, 3, 4, 5, 6, 7, 8], [9, 6, 6, 6, 3, 3, 1, 1]),
        ("melee-standings-excerpt.csv", [1, 10, 17, 23], [3, 3, 1, 0]),
        ("topdeck-v2-tournament.json", [1, 2, 3, 4, 5, 6], [9, 6, 6, 3, 3, 0]),
        ("challonge-v1-participants.json", [1, 2, 3, 4, 5, 5, 7, 7, 9, 9, 9, 9, 13, 13], [None] * 14),
    ],
)
def test_each_platforms_own_file(shared, name, ranks, points):
    found = read_standings((shared / "data" / "results" / name).read_bytes())
    assert ([row.rank for row in found.rows], [row.points for row in found.rows]) == (ranks, points)
    assert found.source == name.partition("-")[0]


def test_the_command_gives_each_file_its_line(tmp_path, capsys):
    (good := tmp_path / "good.csv").write_text(CSV, encoding="utf-8")
    (bad := tmp_path / "bad.csv").write_text("Rank,Name\n1,Ana", encoding="utf-8")
    assert main(["results", "check", "--json", str(bad), str(good)]) == 2
    refused, answer = map(json.loads, capsys.readouterr().out.splitlines())
    assert "Points" in refused["error"]
    assert answer["standings"] == [{"rank": a, "player": b, "points": c} for a, b, c in EXPECTED]
