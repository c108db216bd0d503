import json

import pytest
from django.apps import apps

from accounts.actions.organisations import create_organisation
from accounts.actions.people import update_profile
from accounts.actions.personal_data import delete_account, obstacles_to_deletion, parts
from accounts.models import Role, User
from decklists.actions.catalogues import store_cards
from decklists.actions.lists import submit_list
from online import history
from online.models import Room
from online.queries.access import person_at, seating_of
from online.sockets.feed import Feed
from tests.support.decks import LEGAL, MAGIC, make_card, make_list_event
from tests.support.factories import PASSWORD, make_event, make_user, owner_of, play_round
from tests.support.leaks import Secrets
from tests.support.online import act, begin, make_remote_event, next_game, users_of
from tournaments.actions.announcements import announce
from tournaments.actions.entries import update_entry
from tournaments.actions.events import cancel_event
from tournaments.actions.registration import register
from tournaments.models import League
from tournaments.queries.leagues import league_table
from tournaments.queries.standings import standings_of
from web.errors import ActionRefusedError

pytestmark = pytest.mark.django_db

# These only say who did something. They hold no name, the log tells the same, and deletion empties or removes them.
LEFT_OUT = {
    *("tournaments.Result.entered_by", "tournaments.Report.entered_by", "tournaments.SeatResult.entered_by"),
    "tournaments.SeatReport.entered_by",
    *("decklists.Decklist.submitted_by", "decklists.Pool.submitted_by", "decklists.AcceptedCard.accepted_by"),
    *("judging.DeckCheck.judge", "judging.Call.judge", "judging.Watch.judge", "online.Inspection.judge"),
}


def tables_holding(*words):
    found = set()
    for model in apps.get_models():
        text = repr(list(model._base_manager.values())).lower()
        if any(word.lower() in text for word in words):
            found.add(model._meta.label)
    return found


def fresh(user):
    return User.objects.get(pk=user.pk)


def ranking(event):
    return [(row.entry.number, row.standing.points) for row in standings_of(event).rows]


def test_every_field_that_points_at_an_account_is_accounted_for():
    relations = [each for each in User._meta.get_fields(include_hidden=True) if each.auto_created and not each.concrete]
    fields = sorted(f"{each.related_model._meta.label}.{each.field.name}" for each in relations)
    assert fields == sorted([*LEFT_OUT, *(field for part in parts() for field in part.HANDLED)])


def test_the_export_holds_ones_own_data_and_nobody_elses(world):
    response = world.client("player").get("/profile/data/download/")
    data, secrets = json.loads(response.content), Secrets(world)
    assert data["account"]["email"] == "oursecretmailplayer@example.org"
    assert [len(entry["matches"]) for entry in data["entries"]] == [2, 2, 0, 0, 1, 1]
    counts = {name: len(data[name]) for name in ("decklists", "sideboard_plans", "penalties", "chat", "api_tokens")}
    assert counts == {"decklists": 5, "sideboard_plans": 1, "penalties": 1, "chat": 1, "api_tokens": 1}
    assert secrets.leaked("player", response.text) == set()
    assert world.users["player"].api_tokens.get().digest not in response.text


@pytest.mark.parametrize("role", ["player", "opponent", "guest", "judge", "organiser"])
def test_a_deleted_account_leaves_its_name_and_address_in_no_table(world, role):
    shop = world.shop
    room = Room.objects.get(key=shop.ids["room"])
    next_game(room)
    act(shop.people["judge"], room, "inspect")
    traces = (f"={shop.mark}{role}", f"-{shop.mark}{role}", f"{shop.mark}{role} ", f"{shop.secret('mail')}{role}")
    traces += (shop.secret(f"answer{role}"), shop.secret(f"real{role}"))
    before = [ranking(event) for event in (shop.running, shop.finished)]
    assert "accounts.User" in tables_holding(*traces)

    response = world.client(role).post("/profile/data/", {"confirm": "on"})

    assert response.status_code == 302
    assert tables_holding(*traces) == set()
    assert [ranking(event) for event in (shop.running, shop.finished)] == before
    assert len(league_table(League.objects.get(slug=shop.ids["league"])).lines) == 4
    assert history.latest_state(room.game).version == room.game.moves.count() - 1


def test_every_page_still_opens_afterwards(world):
    for role in ("opponent", "judge"):
        delete_account(fresh(world.users[role]))
    clients = {role: world.client(role) for role in ("owner", "player")}
    for name, address, role in world.pages():
        if role in clients and name.startswith(("judging:", "online:", "tournaments:log", "tournaments:pairings")):
            response = clients[role].get(address)
            assert (response.status_code < 400, "Ouropponent" in response.text) == (True, False), name


def test_former_names_go_and_other_peoples_names_stay():
    ada, byron, namesake = make_user("Ada"), make_user("Ada Byron"), make_user("Zoé Typo")
    event = make_event(players=[ada, byron, namesake], walk_ins=1)
    update_entry(owner_of(event), event.entries.get(number=3), name="Zoé Right")
    play_round(event)
    update_profile(namesake, name="Zoé Later")
    delete_account(namesake)
    delete_account(ada)
    assert tables_holding("Zoé", "zoe ") == set()
    registered = [line.subject.split()[0] for line in event.log.filter(change="entry.registered").reverse()]
    assert registered == ["Anonymous", "Ada", "Anonymous", "P001"]
    assert [entry.status for entry in event.entries.order_by("number")] == ["dropped", "active", "dropped", "active"]


def test_a_team_plays_on_without_the_name():
    ada, event = make_user("Ada"), make_event(team_size=3)
    entry = register(ada, event, teammates=["Basile", "Chloé"])
    delete_account(ada)
    entry.refresh_from_db()
    assert (entry.name, entry.status) == (f"{entry.players.first().name} & Basile & Chloé", "active")
    assert entry.name.startswith("Anonymous ")


def test_the_last_owner_is_told_what_to_do():
    event = make_event()
    owner = owner_of(event)
    grant = event.organisation.staff.create(user=make_user(), role=Role.JUDGE)
    assert obstacles_to_deletion(owner) == [
        "You are the last owner of The Shop. On its staff page, invite another owner or remove the other staff.",
        "Friday Night would be left without an owner. Finish or cancel it first.",
    ]
    with pytest.raises(ActionRefusedError):
        delete_account(owner)
    grant.delete()
    cancel_event(owner, event)
    delete_account(owner)
    assert (event.organisation.staff.count(), event.organisation.events.count()) == (0, 1)


def test_an_old_session_must_give_the_password_again_and_confirm(client):
    user = make_user()
    client.force_login(user)
    for address in ("/profile/data/", "/profile/data/download/"):
        assert client.get(address).url.startswith("/accounts/reauthenticate/")
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert client.post("/profile/data/").status_code == 200
    assert client.post("/profile/data/", {"confirm": "on"}).url == "/"
    assert not User.objects.filter(pk=user.pk).exists()


@pytest.mark.parametrize("has_catalogue", [True, False])
def test_a_card_that_bears_the_persons_name_stays(has_catalogue):
    karn, rival = make_user("Karn"), make_user()
    if has_catalogue:
        store_cards(MAGIC, [make_card("Karn, the Great Creator"), make_card("Karn Liberated")])
    event = make_event(players=[karn, rival])
    cards = "4 Karn, the Great Creator\n2 karn, the great creator\n"
    own = submit_list(karn, event.players.get(user=karn), f"// By Karn\n{cards}")
    unplayed = " Karn Liberated too." * has_catalogue
    news = announce(owner_of(event), event, f"Karn, to the desk! Karn, the Great Creator is banned.{unplayed}")
    delete_account(karn)
    own.refresh_from_db()
    news.refresh_from_db()
    alias = own.player.name
    assert own.text == f"// By {alias}\n{cards}"
    assert news.text == f"{alias}, to the desk! Karn, the Great Creator is banned.{unplayed}"


def test_a_name_that_is_a_whole_card_or_an_ordinary_word_spoils_no_list_or_sentence():
    will, bolt = make_user("Will"), make_user("Test Bolt")
    event = make_list_event(will, bolt)
    own = submit_list(bolt, event.players.get(user=bolt), LEGAL)
    news = announce(owner_of(event), event, "Will will start.")
    delete_account(will)
    delete_account(bolt)
    assert event.decklists.get().text == own.text
    assert event.announcements.get(pk=news.pk).text == f"{will.deletion_alias} will start."


def test_an_organisation_left_without_an_owner_loses_their_name():
    zoe = make_user("Zoé Martin")
    create_organisation(zoe, "Les tournois de Zoé Martin")
    delete_account(zoe)
    assert tables_holding("Zoé", "zoe-martin") == set()


def test_a_game_in_memory_loses_the_name_at_once_and_an_open_table_is_sent_again(django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        room = begin(make_remote_event().rooms.get())
    opponent = next(user for user in users_of(room) if user.name != "Basile")
    feed = Feed(room, opponent, person_at(room, opponent, seating_of(room.pk)))
    assert "Basile" in str(feed.read())
    delete_account(User.objects.get(name="Basile"))
    frames = feed.read()
    assert frames[0]["type"] == "table"
    assert "Basile" not in str(frames)
