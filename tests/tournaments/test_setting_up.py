import pytest

from accounts.errors import RefusedError
from decklists.actions.formats import create_house_format, use_house_format
from tests.support.factories import make_event, play_round
from tournaments.actions.copying import copy_event
from tournaments.actions.series import save_series
from tournaments.actions.stages import update_stage
from tournaments.models import Event


def test_an_event_joins_a_league_when_it_is_created_and_its_copy_stays_in_it(owner, client):
    earlier = make_event(owner)
    league = save_series(owner, earlier.organisation, None, events=[earlier], name="Winter")
    client.force_login(owner)
    typed = {"name": "Week 2", "format": "magic:modern", "starts_at": "2030-01-04T19:00", "time_zone": "UTC"}
    chosen = {"organisation": earlier.organisation_id, "series": league.pk, "lists": "none", "level": "regular"}
    client.post("/events/new/", typed | chosen)
    event = Event.objects.get(name="Week 2")
    copy = copy_event(owner, event, name="Week 3", starts_at=event.starts_at)
    assert set(league.events.all()) == {earlier, event, copy}


def test_correcting_the_first_stages_format_corrects_the_event_and_its_playoff(owner):
    event = make_event(owner)
    update_stage(owner, event.stages.first(), format_key="commander")
    event.refresh_from_db()
    assert event.format_key == "commander"
    assert [(stage.format_key, stage.scoring.pod_size) for stage in event.stages.all()] == [("commander", 4)] * 2


def test_a_cut_to_one_player_is_refused_from_the_start(owner):
    with pytest.raises(RefusedError, match="Fewer than two"):
        make_event(owner, cut=1)
    assert not Event.objects.exists()


def test_staff_and_the_public_see_an_entrys_matches(owner, client):
    event = make_event(owner, walk_ins=2, rounds=2)
    matches = [play_round(event).matches.get() for _round in range(2)]
    assert client.get(f"/events/{event.slug}/standings/", {"open": 2}).context["matches"] == matches
    client.force_login(owner)
    assert client.get(f"/events/{event.slug}/desk/2/").content.decode().count("P001 wins 2–0") == 2


@pytest.mark.parametrize("path", ["/", "/profile/history/"])
def test_lists_of_events_name_the_house_format(owner, client, path):
    event = make_event(owner, players=[owner])
    use_house_format(
        owner, event, "modern", create_house_format(owner, event.organisation, event.game, "modern", "Tiny")
    )
    client.force_login(owner)
    page = client.get(path).content.decode()
    assert ("· Tiny" in page, "· Modern" in page) == (True, False)
