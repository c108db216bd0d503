"""Card files given one at a time, or to the wrong game, and names typed as they are printed."""

import json

import pytest

from ronde.cli import main

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("step", [1, -1])
def test_a_uniques_faction_may_be_imported_before_or_after_its_set(shared, tmp_path, capsys, step):
    cards = shared / "data/altered/cards"
    for path in [cards / "SETS/CORE/CORE_EN.json.gz", cards / "factionRanges/CORE.json.gz"][::step]:
        assert main(["cards", "import", "altered", str(path)]) == 0
    starter = (shared / "data/altered/decks/starter-akesha.txt").read_text(encoding="utf-8")
    deck = tmp_path / "deck.txt"
    deck.write_text(f"{starter}\n1 ALT_CORE_B_BR_10_U_7203", encoding="utf-8")
    capsys.readouterr()
    main(["deck", "check", "--game", "altered", "--format", "standard", "--date", "2026-04-30", "--json", str(deck)])
    assert json.loads(capsys.readouterr().out)["status"] == "legal"


def test_another_games_table_is_not_taken_for_an_organisers_sheet(shared, capsys):
    table = str(shared / "data/mage-noir/cards/cards_fr_en.csv")
    assert main(["cards", "import", "magic", table]) == 2
    assert "No cards of this game were found in cards_fr_en.csv." in capsys.readouterr().err
    assert main(["cards", "import", "Mage Noir", table]) == 0


def test_a_game_and_a_format_may_be_typed_in_capitals(tmp_path, capsys):
    deck = tmp_path / "deck.txt"
    deck.write_text("60 Island")
    assert main(["deck", "check", "--game", "Magic", "--format", "MODERN", "--json", str(deck)]) == 1
    assert json.loads(capsys.readouterr().out)["status"] == "unverified"


def test_the_version_is_shown_without_a_command(capsys):
    with pytest.raises(SystemExit) as stop:
        main(["--version"])
    assert (stop.value.code, capsys.readouterr().out.split()[0]) == (0, "ronde")
