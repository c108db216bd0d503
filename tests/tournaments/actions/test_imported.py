"""Events played elsewhere: adding, correcting and deleting one, and what the rest of the site makes of it."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.actions.personal_data import delete_account
from engine.imported import read_standings
from tests.support.api import ENDPOINTS, Api, address
from tests.support.browser import form_on
from tests.support.event_file import bring_in
from tests.support.factories import make_event, make_user, owner_of
from tests.support.routes import page_routes
from tournaments.actions.directory import identify_player, merge_profiles, undo_merge
from tournaments.actions.entries import update_entry
from tournaments.actions.events import delete_event, reopen_event
from tournaments.actions.files import export_event
from tournaments.actions.imported import correct_standings, import_standings
from tournaments.actions.registration import add_walk_ins
from tournaments.models import Event
from tournaments.queries.history import history_of_player
from web.errors import ActionRefusedError

pytestmark = pytest.mark.django_db

SHEET = "Rang;Joueur;Points;Bilan\n1;Emma D.;9;3-0\n2;Malo;7,5;2-0-1\n3e;Zoé;3;1-2\n3e;<b>Noé;3;1-2\n"
PLACED = [(1, "Emma D.", 9, 3), (2, "Malo", 7.5, 2), (3, "Zoé", 3, 1), (3, "<b>Noé", 3, 1)]
DETAILS = {"name": "Spring Open", "game_key": "magic", "format_key": "modern"}


@pytest.fixture
def shop():
    """It knows Emma Dupont and Malo by name, and Zoé by her account."""
    event = make_event(players=[make_user("Zoé")])
    add_walk_ins(owner_of(event), event, ["Emma Dupont", "Malo"])
    return event.organisation


def owner_in(shop):
    return shop.staff.get().user


def placed(event):
    return list(event.placings.values_list("rank", "entry__name", "points", "wins"))


def add(shop, text=SHEET, chosen=None, **details):
    return import_standings(owner_in(shop), shop, read_standings(text), chosen, **DETAILS | details)


def test_the_preview_adds_nothing_and_staff_say_who_is_who(shop, client):
    client.force_login(owner_in(shop))
    path, known = f"/organisations/{shop.slug}/played-elsewhere/", {each.name: each for each in shop.profiles.all()}
    assert "Malo has no points" in client.post(path, {"text": SHEET.replace("7,5", "")}).text
    preview = client.post(path, {"file": SimpleUploadedFile("a.csv", SHEET.encode("cp1252"))})
    form = form_on(preview, "previewed")
    assert (form["row-0"], form["row-1"], form["row-2"]) == (["new"], [str(known["Malo"].pk)], ["new"])
    assert (shop.events.count(), shop.profiles.count()) == (1, 3)

    form |= {"name": "Open", "day": "2020-05-04", "row-0": known["Emma Dupont"].pk, "row-2": known["Zoé"].pk}
    assert "in the future" in client.post(path, form | {"day": "2100-01-01"}).text
    assert "already in this event" in client.post(path, form | {"row-0": known["Zoé"].pk}).text
    assert client.post(path, form).status_code == 302
    event = shop.events.get(name="Open")
    assert (placed(event), str(event.starts_on), event.placings.get(is_champion=True).rank) == (PLACED, "2020-05-04", 1)
    assert [player.profile.name for player in event.players.all()] == ["Emma Dupont", "Malo", "Zoé", "<b>Noé"]
    assert event.players.get(name="Zoé") in history_of_player(known["Zoé"].user)

    assert "already imported" in client.post(path, form).text
    assert shop.events.count() == 2
    client.post(path, form | {"allow_duplicate": "on"})
    assert shop.events.count() == 3


def test_every_page_and_endpoint_of_an_imported_event_answers(shop, client):
    event, owner = add(shop), owner_in(shop)
    client.force_login(owner)
    routes = [route for route in page_routes() if route.parameters == ["event"] and "GET" in route.methods]
    paths = [route.fill({"event": event.slug}) for route in routes]
    paths += [
        f"/events/{event.slug}/{end}" for end in ("control/print/standings.pdf", "settings/exports/standings.csv")
    ]
    assert [path for path in paths if client.get(path).status_code >= 500] == []
    api = Api(owner)
    reads = [each for each in ENDPOINTS.values() if each.method == "GET" and each.route.count("<") == 1]
    for endpoint in (each for each in reads if "<slug:event>" in each.route):
        assert api("GET", address(endpoint, {"event": event.slug})).status_code < 500
    rows = Api().get(f"events/{event.slug}/standings/")["results"]
    assert [(row["rank"], row["entry"]["name"], row["points"], row["wins"]) for row in rows] == PLACED
    assert Api().get(f"events/{event.slug}/")["is_imported"] is True
    page = client.get(f"/events/{event.slug}/standings/?open=1").text
    assert "Imported" in page
    assert "&lt;b&gt;Noé" in page
    with pytest.raises(ActionRefusedError, match="cannot be reopened"):
        reopen_event(owner, event)


def test_a_correction_keeps_who_stays_and_is_refused_from_a_page_left_open(shop, client):
    event, path = add(shop, chosen={0: shop.profiles.get(name="Emma Dupont").pk}), "/events/{}/correct-standings/"
    client.force_login(owner_in(shop))
    form = form_on(client.get(path := path.format(event.slug)), "text")
    assert read_standings(form["text"][0]).digest == event.import_digest
    form["text"] = form["text"][0].replace("<b>Noé", "Noé").replace("Emma D.;9", "Emma D.;12")
    confirmation = form_on(client.post(path, form), "previewed")
    assert placed(event) == PLACED
    assert client.post(path, confirmation).status_code == 302
    assert placed(event) == [(1, "Emma D.", 12, 3), *PLACED[1:3], (3, "Noé", 3, 1)]
    assert event.players.get(name="Emma D.").profile.name == "Emma Dupont"
    assert not shop.profiles.filter(name="<b>Noé").exists()
    assert event.log.first().after == ["1. Emma D. (12)", "3. Noé (3)"]
    assert "corrected meanwhile" in client.post(path, confirmation).text
    confirmation = form_on(client.post(path, form_on(client.get(path), "text")), "previewed")
    update_entry(owner_in(shop), event.entries.get(name="Malo"), name="Malo Roux")
    assert "corrected meanwhile" in client.post(path, confirmation).text
    with pytest.raises(ActionRefusedError, match="played here"):
        correct_standings(owner_in(shop), shop.events.get(imported_from=""), read_standings(SHEET))


def test_it_travels_in_an_event_file_and_leaves_nothing_when_deleted(shop):
    event = add(shop)
    moved = bring_in(export_event(owner_in(shop), event))
    assert (placed(moved), moved.is_imported, moved.status) == (PLACED, True, Event.Status.FINISHED)
    delete_event(owner_in(shop), event)
    assert sorted(each.name for each in shop.profiles.all()) == ["Emma Dupont", "Malo", "Zoé"]


def test_a_shared_first_place_names_no_champion(shop):
    assert not add(shop, "Rank,Name,Points\nT1,Ana,9\nT1,Bo,9").placings.filter(is_champion=True).exists()


def test_a_deleted_account_leaves_its_imported_results_without_its_name(shop):
    zoe = shop.profiles.get(name="Zoé")
    event = add(shop, chosen={2: zoe.pk})
    delete_account(zoe.user)
    assert "Zoé" not in str(placed(event) + list(event.log.values_list("subject", "after")))
    assert event.placings.count() == 4


def test_who_a_name_stood_for_is_remembered_until_staff_take_it_back(shop):
    emma, zoe = shop.profiles.get(name="Emma Dupont"), shop.profiles.get(name="Zoé")
    first = add(shop, chosen={0: emma.pk, 2: zoe.pk})
    second = add(shop, "Rank,Name,Points\n1,zoé,9\n2,Emma D.,6")
    assert [player.profile for player in second.players.all()] == [zoe, emma]
    both = add(shop, "Rank,Name,Points\n1,Emma D.,9\n2,Emma Dupont,6")
    assert [player.profile == emma for player in both.players.all()] == [False, True]

    identify_player(owner_in(shop), first.players.get(name="Zoé"), None)
    assert history_of_player(zoe.user).filter(event=first).count() == 0
    assert add(shop, "Rank,Name,Points\n1,Zoé,3").players.get().profile != zoe


def test_undoing_a_merge_gives_back_what_was_imported_under_the_merged_name(shop):
    short, zoe = add(shop, "Rank,Name,Points\n1,Zoé M.,9").players.get().profile, shop.profiles.get(name="Zoé")
    merge_profiles(owner_in(shop), short, zoe)
    add(shop, "Rank,Name,Points\n1,Zoé M.,6", chosen={0: zoe.pk})
    undo_merge(owner_in(shop), short)
    assert (short.players.count(), history_of_player(zoe.user).count()) == (2, 1)
