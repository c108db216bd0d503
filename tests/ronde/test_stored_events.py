"""Each release leaves event files in `stored_events/`, with their standings. All must still open."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from online import history
from online.models import Game
from tests.support.event_file import bring_in, rows_in, standings_in
from tests.support.factories import finish_round, owner_of, start_round
from tournaments.actions.files import export_event
from tournaments.queries.questions import text_answer_of
from tournaments.transfer.parts import all_parts

STORED = Path(__file__).parent / "stored_events"
FILES = sorted(path.name for path in STORED.glob("*.ronde"))
CARDS_DEALT = {"online": 120, "referee": 81}
"""In the files that hold a game."""


def values_in(data):
    return {(row["table"], row["id"], name): value for row in rows_in(data) for name, value in row["values"].items()}


def test_the_files_hold_every_field_that_travels():
    stored = {(table, name) for file in FILES for table, _, name in values_in((STORED / file).read_bytes())}
    travelling = {(label, name) for label, part in all_parts().items() for name in part.fields}
    assert travelling - stored == set(), "export an event that has these, and keep it beside the others"


@pytest.mark.django_db
@pytest.mark.parametrize("name", FILES)
def test_an_event_that_a_release_exported_opens_whole_and_goes_on(name, monkeypatch):
    # So that a running game, which an export withholds, is compared too.
    monkeypatch.setitem(all_parts(), "online.game", replace(all_parts()["online.game"], withheld=None))
    release, kind = name.removesuffix(".ronde").split("-")
    event = bring_in(data := (STORED / name).read_bytes())
    stored, now = values_in(data), values_in(export_event(owner_of(event), event))
    # An entry's one answer is now its first player's.
    now |= {
        ("tournaments.entry", number, "answer"): text_answer_of(entry)
        for number, entry in enumerate(event.entries.order_by("pk"), 1)
    }
    assert {key: now.get(key) for key in stored} == stored
    expected = json.loads((STORED / f"{release}.json").read_text(encoding="utf-8"))
    assert [" ".join(map(str, row)) for row in standings_in(event)] == expected[kind]
    games = [len(history.latest_state(game).cards) >= CARDS_DEALT[kind] for game in Game.objects.all()]
    assert games == [True] * (kind in CARDS_DEALT)

    if event.is_imported:
        return
    finish_round(last := event.rounds.published().last())
    assert start_round(event).number == last.number + 1
