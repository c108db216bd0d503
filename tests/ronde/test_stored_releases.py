"""Each release leaves a database and a backup of its demo in `stored/`, with what they held. All must still open."""

import json
from pathlib import Path

import pytest

from decklists.models import Decklist
from judging.models import Penalty
from online import history
from online.models import Game
from ronde.backups.restoring import restore_backup
from tests.support.factories import finish_round, owner_of
from tournaments.models import Event
from tournaments.queries.standings import final_standings

STORED = Path(__file__).parent / "stored"
FILES = sorted(path.name for path in STORED.iterdir() if path.suffix != ".json")


def what_the_site_holds():
    return {
        "standings": {
            event.name: [f"{row.entry} {row.standing.points}" for row in final_standings(event).rows]
            for event in Event.objects.filter(status__in=["running", "finished"])
        },
        "lists": [f"{each.status} {each.deck.size('main')}" for each in Decklist.objects.order_by("pk")],
        "penalties": [str(penalty.ruling.sanction) for penalty in Penalty.objects.order_by("pk")],
        "cards_at_tables": [len(history.latest_state(game).cards) for game in Game.objects.order_by("pk")],
    }


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("name", FILES)
def test_what_a_release_stored_opens_whole_and_its_events_go_on(name, client):
    expected = json.loads((STORED / f"{name.split('-')[0]}.json").read_text(encoding="utf-8"))
    rows, _ = restore_backup(STORED / name)
    assert {label: rows[label] for label in expected["rows"]} == expected["rows"]
    assert what_the_site_holds() == expected["holds"]

    event = Event.objects.get(name=expected["in_play"])
    finish_round(event.rounds.published().last())
    client.force_login(owner_of(event))
    assert "Every result is in" in client.get(f"{event.get_absolute_url()}control/").text
