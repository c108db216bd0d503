"""Every way into an event gives the player the right profile, and a name alone gives nobody another's."""

import pytest
from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.test.utils import CaptureQueriesContext

from accounts.actions.people import update_profile
from accounts.models import User
from tests.support.directory import next_event, walk_in
from tests.support.factories import make_event, make_user, owner_of
from tournaments.actions.directory import add_note
from tournaments.actions.drops import drop_entry
from tournaments.actions.entries import update_entry
from tournaments.actions.events import delete_event
from tournaments.actions.files import export_event, import_event
from tournaments.actions.guests import adopt_guest, claim_entry, relink_player
from tournaments.actions.latecomers import undrop_entry
from tournaments.actions.registration import add_walk_ins, join_as_guest, register
from tournaments.models import Event, League, Player, Profile
from tournaments.queries.profiles import propose_profiles
from web.errors import ActionRefusedError


@pytest.fixture
def first(db):
    return make_event()


def test_a_returning_walk_in_lands_on_their_profile_and_is_marked(first):
    emma, again = walk_in(first, "Émma Dupont"), walk_in(next_event(first), "emma  DUPONT")
    assert again.profile == emma.profile
    assert (emma.is_matched_by_name, again.is_matched_by_name) == (False, True)
    assert walk_in(make_event(), "Émma Dupont").profile != emma.profile


def test_namesakes_are_two_people_and_nobody_guesses_between_them(first):
    one, two, three = walk_in(first, "Alex"), walk_in(first, "Alex"), walk_in(next_event(first), "Alex")
    assert len({one.profile, two.profile, three.profile}) == 3


def test_an_email_tells_namesakes_apart(first):
    one = walk_in(first, "Alex", email="one@example.org")
    two = walk_in(next_event(first), "Alex", email="two@example.org")
    again = walk_in(next_event(first), "Alex", email="ONE@example.org")
    assert (again.profile, again.is_matched_by_name) == (one.profile, False)
    assert two.profile != one.profile


def test_a_walk_in_and_an_account_of_one_name_stay_apart(first):
    emma = make_user("Emma")
    own = register(emma, first).players.get()
    assert walk_in(next_event(first), "Emma").profile != own.profile
    assert register(emma, next_event(first)).players.get().profile == own.profile
    assert register(make_user("Emma"), next_event(first)).players.get().profile.players.count() == 1


def test_a_guest_who_takes_an_account_brings_their_own_entry_alone(first):
    emma, account = walk_in(first, "Emma"), make_user("Emma")
    guest = join_as_guest(next_event(first), "Emma")
    assert guest.players.get().profile == emma.profile
    adopt_guest(account, guest)
    assert list(account.profiles.get().players.all()) == [account.players.get()]
    assert list(emma.profile.players.all()) == [emma]


def test_an_entry_follows_its_account_and_leaves_no_empty_profile(first):
    player, account = walk_in(first, "Emma"), make_user("Emma Dupont")
    relink_player(owner_of(first), player, account)
    assert list(Profile.objects.values_list("name", "user", "players")) == [("Emma Dupont", account.pk, player.pk)]
    update_profile(account, name="Emma Martin")
    assert account.profiles.get().name == "Emma Martin"
    relink_player(owner_of(first), player, None)
    assert not account.profiles.get().players.exists()


def test_a_corrected_name_finds_the_right_profile(first):
    emma, typo = walk_in(first, "Emma Dupont"), walk_in(next_event(first), "Emma Dupnt")
    update_entry(owner_of(first), typo.entry, name="Emma Dupont")
    assert list(Profile.objects.all()) == [emma.profile]
    update_entry(owner_of(first), typo.entry, name="Emma Durand")
    update_entry(owner_of(first), emma.entry, name="Emma Dupond")
    assert list(Profile.objects.values_list("name", "players")) == [("Emma Dupond", emma.pk), ("Emma Durand", typo.pk)]


def test_a_reinstated_entry_is_not_the_namesake_who_came_meanwhile(first):
    drop_entry(owner_of(first), (gone := walk_in(first, "Alex")).entry)
    assert walk_in(first, "Alex").profile == gone.profile
    undrop_entry(owner_of(first), gone.entry)
    assert [each.players.count() for each in Profile.objects.all()] == [1, 1]


def test_deleting_an_event_forgets_those_who_had_nothing_else(first):
    owner, trial = owner_of(first), next_event(first)
    walk_in(first, "Regular")
    add_walk_ins(owner, trial, ["Regular", "Test 1"])
    add_note(owner, walk_in(trial, "Noted").profile, "Call back")
    delete_event(owner, trial)
    assert [each.name for each in Profile.objects.all()] == ["Noted", "Regular"]


def test_a_deleted_event_takes_the_guests_who_have_nothing_else(first):
    trial = next_event(first)
    register(regular := join_as_guest(first, "Regular"), trial, has_code=True)
    join_as_guest(trial, "Test")
    claim_entry(walk_in(trial, "Claimed"), None)
    register(account := make_user(), trial)
    delete_event(owner_of(first), trial)
    assert set(User.objects.all()) == {owner_of(first), regular, account}


def test_one_person_is_not_chosen_twice_for_an_event(first):
    emma = walk_in(first, "Emma")
    with pytest.raises(ActionRefusedError, match="already in this event"):
        walk_in(first, "Emma D.", profile=emma.profile)


def test_an_event_file_s_players_get_profiles(first):
    emma, owner = walk_in(first, "Emma"), owner_of(first)
    copy = import_event(owner, first.organisation, export_event(owner, first))
    assert list(copy.players.values_list("profile", "is_matched_by_name")) == [(emma.profile_id, True)]


def test_a_long_list_takes_as_many_queries_as_a_short_one(first):
    counts = []
    for size in (2, 2, 30):
        event, owner = next_event(first), owner_of(first)
        with CaptureQueriesContext(connection) as queries:
            add_walk_ins(owner, event, [f"New {len(counts)}", *(f"Player {number}" for number in range(size))])
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_alike_names_are_proposed_and_only_the_same_is_chosen(first):
    add_walk_ins(owner_of(first), first, ["Emma Dupont", "Emma Martin", "Jean-Baptiste Roy", "Player 1"])
    typed = ["emma dupont", "Emma Dupont", "Emma D.", "DUPONT, Emma", "Emma Dupond", "JB Roy", "Player 12", "Emma", "?"]
    found = [
        (bool(each.profile), [profile.name for profile in each.candidates])
        for each in propose_profiles(first.organisation, typed)
    ]
    assert found == [
        (True, ["Emma Dupont"]),
        *[(False, ["Emma Dupont"])] * 4,
        (False, ["Jean-Baptiste Roy"]),
        *[(False, [])] * 3,
    ]


def test_the_upgrade_keeps_each_league_s_lines(first):
    second, outside, emma = next_event(first), next_event(first), make_user("Emma")
    register(emma, first)
    register(make_user("Emma"), outside)
    for event, names in ((first, ["Bob", "Bob"]), (second, ["emma", "Bob", "Bob"]), (outside, ["Bob", "Emma"])):
        add_walk_ins(owner_of(first), event, names)
    League.objects.create(organisation=first.organisation, slug="season", name="Season").events.set([first, second])
    Event.objects.update(status=Event.Status.FINISHED)
    Profile.objects.all().delete()

    migrations = MigrationLoader(None).disk_migrations
    next(each for (_app, name), each in migrations.items() if "past_players" in name).operations[0].code(apps, None)

    lines = sorted([each.entry.label for each in profile.players.order_by("pk")] for profile in Profile.objects.all())
    assert lines == [["Bob", "Bob", "Bob"], ["Bob (2)", "Bob (2)"], ["Emma"], ["Emma", "emma"], ["Emma (2)"]]
    assert Player.objects.get(name="emma").is_matched_by_name
