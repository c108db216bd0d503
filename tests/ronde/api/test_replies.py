"""What some endpoints do and answer, beyond the shape that test_endpoints.py checks."""

import io

import openpyxl

from notifications.models import OutboxMessage
from tests.support.api import Api, failure
from tests.support.api_examples import Scene
from tests.support.factories import make_event, make_staff, play_round, start_round
from tests.support.world import RULEBOOK
from tournaments.actions.events import create_event, finish_event
from tournaments.actions.leagues import save_league


def test_a_player_who_had_conceded_is_left_out_of_a_pods_draw(owner):
    event = make_event(owner, format_key="commander", walk_ins=4)
    api, path = Api(owner), f"events/{event.slug}/matches/{start_round(event).matches.get().pk}/result/"
    for body in ({"wins": [0, 0, 0, 0], "draws": 1}, {"kind": "intentional_draw"}):
        result = api("PUT", path, body | {"out_of_draw": [2], "reason": "Time"}).json()["result"]
        assert result["outcomes"] == ["draw", "draw", "loss", "draw"]
    assert failure(api("PUT", path, {"kind": "intentional_draw", "out_of_draw": [4]})) == (400, "invalid")


def test_links_are_mailed_a_rulebook_is_read_and_a_rooms_absentee_loses(world):
    scene, api = Scene(world), world.as_owner
    OutboxMessage.objects.all().delete()
    assert scene.send("mail_private_links").json() == {"count": 3}
    assert sorted(each.payload["to"] for each in OutboxMessage.objects.all()) == [
        f"hushmail{number}@example.org" for number in range(3)
    ]

    edition = scene.send("import_rulebook", RULEBOOK.encode()).json()["name"]
    sections = api.get("games/magic/rules/", edition=edition, kind="section")["results"]
    assert (edition, [each["title"] for each in sections]) == ("2022-02-18", ["Réserve"])

    scene.late_room()
    assert scene.send("record_room_no_show").status_code == 204
    match = scene.send("get_match").json()
    own = [entry["name"] for entry in match["entries"]].index("Ada")
    assert (match["result"]["outcomes"][own], match["result"]["outcomes"][1 - own]) == ("win", "loss")

    workbook = openpyxl.load_workbook(io.BytesIO(scene.send("export_penalties", query={"type": "xlsx"}).content))
    assert "Hushnotes" in [cell.value for cell in workbook.active[2]]


def test_an_invitation_is_read_without_being_used(world):
    read = [world.as_player("POST", "invitations/read/", {"token": each}).json() for each in world.invitations * 2]
    places = [(each["role"], (each["event"] or each["organisation"])["name"]) for each in read]
    assert places == [("judge", "The Shop"), ("judge", "Friday Night")] * 2
    assert failure(world.as_player("POST", "invitations/read/", {"token": "x"})) == (409, "invitation_closed")


def test_standings_of_one_entry_and_of_a_league(owner):
    event = make_event(owner, walk_ins=2, rounds=1, cut=0)
    play_round(event)
    finish_event(owner, event)
    assert [row["rank"] for row in Api().get(f"events/{event.slug}/standings/", entry=2)["results"]] == [2]
    league = save_league(owner, event.organisation, None, events=[event], name="League")
    league = f"organisations/{event.organisation.slug}/series/{league.slug}/"
    assert Api(owner)("GET", f"{league}spreadsheet/").text.splitlines()[1].startswith('1,"P001",')
    best = Api().get(f"{league}standings/")["results"][0]
    assert (best["name"], best["results"]) == (
        "P001",
        [{"event": "Friday Night", "is_imported": False, "points": best["total"], "counts": True}],
    )


def test_regulars_are_named_to_the_organisations_staff_only(owner):
    earlier = make_event(owner, walk_ins=2)
    start_round(earlier)
    event = create_event(owner, earlier.organisation, name="Next", game_key="magic", format_key="modern")
    callers = (owner, make_staff(event, "scorekeeper"))
    names = [Api(each).get(f"events/{event.slug}/desk/regulars/")["names"] for each in callers]
    assert names == [["P001", "P002"], []]
