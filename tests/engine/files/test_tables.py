import io
from datetime import date

import openpyxl
import pytest

from engine.errors import InputError
from engine.files.tables import Row, read_table

ROWS = [("Name", "Note"), ("Martin, Zoé", "1,5"), ("Léa", "2")]


@pytest.mark.parametrize(
    "text",
    [
        'Name,Note\n"Martin, Zoé","1,5"\nLéa,2',
        "Name;Note\r\nMartin, Zoé;1,5\r\n;\r\nLéa ; 2\r\n",
        "Name\tNote\nMartin, Zoé\t1,5\n\nLéa\t2",
        "```csv\nName;Note\nMartin,\xa0Zoé;1,5\nLéa;2\n```",
        "sep=|\nName|Note\nMartin, Zoé|1,5\nLéa|2",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_separators_and_encodings(text, encoding):
    assert [row.cells for row in read_table(text.encode(encoding))] == ROWS


def test_rows_know_their_line():
    assert read_table('a,b\n\n"two\nlines",c\nd,e') == [
        Row(1, ("a", "b")),
        Row(3, ("two\nlines", "c")),
        Row(5, ("d", "e")),
    ]


def test_a_workbook_gives_its_first_filled_sheet_as_text():
    book, output = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet()
    sheet.append([])
    sheet.append([4.0, " Zoé ", date(2026, 5, 8)])
    book.save(output)
    assert read_table(output.getvalue()) == [Row(2, ("4", "Zoé", "2026-05-08"))]


def test_limits_and_wrong_kinds():
    assert len(read_table("a\nb", max_rows=2)) == 2
    with pytest.raises(InputError, match="more than 2 rows"):
        read_table("a\nb\nc", max_rows=2)
    with pytest.raises(InputError, match="Save it as xlsx"):
        read_table(b"\xd0\xcf\x11\xe0 an old workbook")
