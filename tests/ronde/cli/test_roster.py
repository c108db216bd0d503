import json

from ronde.cli import main


def test_one_line_a_file_in_order_and_the_cause_on_standard_error(tmp_path, capsys):
    good, empty = tmp_path / "good.csv", tmp_path / "empty.csv"
    good.write_bytes("Prénom;Nom;E-mail\r\nZoé;Martin;zoe@example.org\r\nLéo;Petit;\r\n".encode("cp1252"))
    empty.write_bytes(b"")
    assert main(["roster", "check", "--json", str(empty), str(good)]) == 2
    printed = capsys.readouterr()
    refused, read = map(json.loads, printed.out.splitlines())
    assert read["players"] == [{"name": "Zoé Martin", "email": "zoe@example.org"}, {"name": "Léo Petit", "email": ""}]
    assert refused["error"] == f"{empty}: The file is empty: it lists no player."
    assert printed.err == f"ronde: {refused['error']}\n"


def test_for_a_person(tmp_path, capsys):
    (path := tmp_path / "names.txt").write_text("Ana <ana@example.org>\nAna <ana@example.org>\n")
    assert main(["roster", "check", str(path)]) == 0
    assert capsys.readouterr().out.splitlines() == [
        f"{path}: 1 player",
        "1  Ana  ana@example.org",
        "Line 2: Ana is a duplicate of line 1, and counts once.",
    ]
