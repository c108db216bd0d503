import pytest

from accounts.actions.personal_data import delete_account
from accounts.models import Role
from decklists.actions.formats import create_house_format, use_house_format
from tests.support.factories import make_event, make_staff, make_user, play_round
from tournaments.actions.events import copy_event, finish_event, update_event
from tournaments.actions.leagues import save_league
from tournaments.actions.registration import add_walk_ins
from tournaments.actions.stages import update_stage
from tournaments.models import Event
from web.errors import ActionRefusedError


def test_an_event_joins_a_league_when_it_is_created_and_its_copy_stays_in_it(owner, client):
    earlier = make_event(owner)
    league = save_league(owner, earlier.organisation, None, events=[earlier], name="Winter")
    client.force_login(owner)
    typed = {"name": "Week 2", "format": "magic:modern", "starts_at": "2030-01-04T19:00", "time_zone": "UTC"}
    chosen = {"organisation": earlier.organisation_id, "league": league.pk, "lists": "none", "level": "regular"}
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
    with pytest.raises(ActionRefusedError, match="Fewer than two"):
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
    page = " ".join(client.get(path).text.split())
    assert ("· Tiny" in page, "· Modern" in page) == (True, False)


def structure_form(client, event):
    page = client.get(f"/events/{event.slug}/settings/structure/")
    fields = [field for _stage, form in page.context["stages"] for field in form]
    typed = {field.html_name: field.value() for field in fields if field.value() is not None}
    return typed | {"stage": [stage.pk for stage, _form in page.context["stages"]]}


def test_one_save_keeps_what_was_typed_in_every_stage_or_nothing(owner, client):
    event = make_event(owner)
    client.force_login(owner)
    path, typed = f"/events/{event.slug}/settings/structure/", structure_form(client, event)
    typed |= {"stage-1-planned_rounds": 4, "stage-1-format_key": "pauper"}
    refused = client.post(path, typed | {"stage-2-cut": 1})
    assert "Fewer than two players" in refused.text
    assert list(event.stages.values_list("planned_rounds", "cut", "format_key")) == [(None, None, "modern")] * 2
    client.post(path, typed | {"stage-2-cut": 4})
    assert list(event.stages.values_list("planned_rounds", "cut", "format_key")) == [
        (4, None, "pauper"),
        (None, 4, "pauper"),
    ]


def test_the_desk_offers_the_regulars_who_are_not_in_yet(owner, client):
    leaver = make_user("Leaver")
    earlier = make_event(owner, walk_ins=3, players=[leaver])
    play_round(earlier)
    delete_account(leaver)
    event = copy_event(owner, earlier, name="Week 2", starts_at=earlier.starts_at)
    add_walk_ins(owner, event, ["p002"])
    desk = f"/events/{event.slug}/desk/"
    client.force_login(make_staff(event, Role.ORGANISER))
    assert "P001" not in client.get(desk).text
    client.force_login(owner)
    assert [name for name, _label in client.get(desk).context["form"].fields["regulars"].choices] == ["P001", "P003"]
    assert client.post(desk, {"names": ""}).context["form"].errors == {"names": ["This field is required."]}
    client.post(desk, {"regulars": ["P003"], "names": "Zoé"})
    assert "P003 registered meanwhile." in client.post(desk, {"regulars": ["P003"]}).text
    assert [entry.label for entry in event.entries.all()] == ["p002", "P003", "Zoé"]


def test_a_leagues_table_downloads_as_a_spreadsheet(owner, client):
    event = make_event(owner, walk_ins=2)
    play_round(event)
    finish_event(owner, event)
    league = save_league(owner, event.organisation, None, events=[event], name="Winter", attendance_points=1)
    client.force_login(owner)
    lines = client.get(f"{league.get_absolute_url()}table.csv").content.decode("utf-8-sig").splitlines()
    assert lines == ['"Rank","Name","Points","Friday Night"', '1,"P001",4,4', '2,"P002",1,1']


def test_a_leagues_page_leads_to_its_next_events_and_hides_the_unlisted(owner, client):
    listed = make_event(owner)
    hidden = copy_event(owner, listed, name="Secret", starts_at=listed.starts_at)
    update_event(owner, hidden, is_listed=False)
    league = save_league(owner, listed.organisation, None, events=[listed, hidden], name="Winter")
    assert list(client.get(league.get_absolute_url()).context["coming"]) == [listed]
    client.force_login(owner)
    assert list(client.get(league.get_absolute_url()).context["coming"]) == [listed, hidden]
    assert client.get("/events/new/", {"league": league.slug}).context["form"].initial["league"] == league
