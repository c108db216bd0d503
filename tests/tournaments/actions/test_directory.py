"""Merging and undoing it, barring, and what a deleted account leaves in a directory."""

from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from accounts.actions.personal_data import delete_account, export_account
from decklists.actions.lists import submit_list
from tests.ronde.guards.test_personal_data import tables_holding
from tests.support.browser import form_on
from tests.support.directory import next_event, walk_in
from tests.support.factories import make_event, make_staff, make_user, owner_of, start_round
from tournaments.actions import directory
from tournaments.actions.drops import drop_entry
from tournaments.actions.entries import mark_paid
from tournaments.actions.guests import open_private_link
from tournaments.actions.latecomers import add_late_entry, undrop_entry
from tournaments.actions.profiles import new_profile
from tournaments.actions.registration import NewEntry, Person, import_roster, join_as_guest, register
from tournaments.links import link_path
from tournaments.models import Bar, Player, Profile
from tournaments.queries.bars import bar_on
from tournaments.queries.directory import doubts_in, likely_duplicates, notes_on
from tournaments.queries.history import history_of_player
from tournaments.queries.profiles import directory_version
from web.errors import ActionRefusedError


@pytest.fixture
def first(db):
    return make_event()


def state():
    return list(Profile.objects.values()), list(Player.objects.order_by("pk").values()), list(Bar.objects.values())


def refusal(action, *arguments, **options):
    with pytest.raises(ActionRefusedError) as refused:
        action(*arguments, **options)
    return refused.value


def test_a_merge_joins_everything_and_undoing_it_restores_exactly(first):
    owner, short = owner_of(first), walk_in(first, "Emma D.").profile
    walk_in(next_event(first), "Emma D.")
    full = walk_in(next_event(first), "Emma Dupont").profile
    directory.add_note(owner, short, "Left-handed")
    assert likely_duplicates(first.organisation) == [(short, full)]
    before, version = state(), directory_version(first.organisation_id)

    assert directory.merge_profiles(owner, short, full) == full

    assert full.players.count() == 3
    assert "Left-handed" in [note.text for note in notes_on(full)]
    assert likely_duplicates(first.organisation) == []
    assert directory_version(first.organisation_id) != version
    assert refusal(directory.merge_profiles, owner, short, full).code == "stale"
    directory.undo_merge(owner, short)
    assert state() == before
    assert refusal(directory.undo_merge, owner, short).code == "stale"


def test_a_merged_name_leads_to_the_account_and_goes_back_with_its_later_players(first):
    owner, emma = owner_of(first), make_user("Emma Dupont")
    own, short = register(emma, first).players.get().profile, walk_in(next_event(first), "Emma D.").profile
    assert directory.merge_profiles(owner, own, short) == own
    later = walk_in(next_event(first), "emma d.")
    assert (later.profile, later.is_matched_by_name) == (own, True)
    assert history_of_player(emma).count() == 2, "A name alone adds nothing to an account's history."
    directory.undo_merge(owner, short)
    assert (short.players.count(), history_of_player(emma).count()) == (2, 1)


def test_merges_in_a_chain_are_undone_from_the_last(first):
    owner = owner_of(first)
    one, two, three = (walk_in(next_event(first), name).profile for name in ("A", "B", "C"))
    before = state()
    directory.merge_profiles(owner, one, two)
    directory.merge_profiles(owner, two, three)
    assert set(three.aliases.all()) == {one, two}
    assert refusal(directory.undo_merge, owner, one).code == "merged_again"
    directory.undo_merge(owner, two)
    directory.undo_merge(owner, one)
    assert state() == before


def test_two_players_of_one_event_or_two_accounts_are_neither_proposed_nor_merged(first):
    owner, one, two = owner_of(first), walk_in(first, "Alex"), walk_in(first, "Alex")
    accounts = [register(make_user("Sam"), next_event(first)).players.get().profile for _each in range(2)]
    assert likely_duplicates(first.organisation) == []
    assert "both in Friday Night" in refusal(directory.merge_profiles, owner, one.profile, two.profile).message
    assert "different accounts" in refusal(directory.merge_profiles, owner, *accounts).message
    drop_entry(owner, two.entry)
    directory.merge_profiles(owner, two.profile, one.profile)
    assert refusal(undrop_entry, owner, two.entry).code == "same_person"


def test_staff_separate_a_namesake_and_then_choose_between_them(first):
    owner, alex, second = owner_of(first), walk_in(first, "Alex"), next_event(first)
    other, helper = walk_in(second, "Alex"), make_staff(second, "scorekeeper")
    assert [(each.player, each.matched) for each in doubts_in(second)] == [(other, alex.profile)]
    directory.identify_player(helper, other, None, seen_profile=alex.profile_id)
    assert refusal(directory.identify_player, helper, other, None, seen_profile=alex.profile_id).code == "stale"
    with pytest.raises(PermissionDenied):
        directory.identify_player(helper, other, alex.profile)
    assert (doubts_in(second), likely_duplicates(first.organisation)) == ([], [])

    third = walk_in(next_event(first), "Alex")
    assert [each.others for each in doubts_in(third.event)] == [[alex.profile, other.profile]]
    directory.identify_player(owner, third, other.profile)
    assert [each.players.count() for each in Profile.objects.all()] == [1, 2]


def test_a_barred_player_enters_by_no_door_and_no_refusal_says_why(first):
    owner, mal = owner_of(first), make_user("Mal Roy")
    entry, open_event, teams = register(mal, first), next_event(first), next_event(first, team_size=3)
    profile, spare = mal.profiles.get(), walk_in(open_event, "Spare")
    running = next_event(first)
    walk_in(running, "A"), walk_in(running, "B"), start_round(running)
    directory.bar_profile(owner, profile, "Stole sleeves")
    entry.refresh_from_db()
    assert entry.status == "withdrawn"

    own_doors = [
        lambda: register(mal, first),
        lambda: register(mal, open_event),
        lambda: register(make_user("MAL ROY"), open_event),
        lambda: join_as_guest(open_event, "mal roy"),
        lambda: register(make_user(), teams, teammates=["Mal Roy", "Bo"]),
        lambda: open_private_link(link_path(spare).split("/")[2], mal),
    ]
    desk_doors = [
        lambda: undrop_entry(owner, entry),
        lambda: walk_in(open_event, "Mal Roy"),
        lambda: walk_in(open_event, "M. R.", email=mal.email),
        lambda: import_roster(owner, open_event, "name\nZoé\nMal Roy\n"),
        lambda: directory.add_known_player(owner, open_event, profile),
        lambda: directory.identify_player(owner, spare, profile),
        lambda: add_late_entry(owner, running, NewEntry([Person("Mal Roy")])),
    ]
    for door in own_doors + desk_doors:
        refused = refusal(door)
        assert (refused.code, "Barred" in refused.message) == ("barred", door in desk_doors)
    assert tables_holding("Stole sleeves") == {"tournaments.Bar"}
    assert [bar["reason"] for bar in export_account(mal)["directories"][0]["bars"]] == ["Stole sleeves"]
    assert register(mal, make_event()).is_active
    assert directory.add_known_player(owner, open_event, new_profile(first.organisation_id, "Mal Roy")).is_active

    Bar.objects.update(ends_at=timezone.now() - timedelta(seconds=1))
    assert register(mal, first).is_active


def test_a_bar_follows_a_merge_and_spares_a_known_namesake(first):
    owner, namesake = owner_of(first), make_user("Mal")
    register(namesake, first)
    mal, alias = walk_in(first, "Mal").profile, walk_in(next_event(first), "Malo").profile
    directory.bar_profile(owner, mal, "Cheating")
    assert register(namesake, next_event(first)).is_active
    directory.merge_profiles(owner, mal, alias)
    assert refusal(join_as_guest, next_event(first), "Malo").code == "barred"
    directory.lift_bar(owner, alias)
    assert bar_on(alias) is None


def test_notes_and_merged_entries_are_exported_and_erased_with_the_account(first):
    owner, emma = owner_of(first), make_user("Emma Dupont")
    own = register(emma, first).players.get().profile
    typed = walk_in(next_event(first, entry_fee=5), "Emmy Dupe", email="emmy@example.org")
    mark_paid(owner, typed.entry)
    submit_list(owner, typed, "60 Island", typed.event.stages.first())
    short = typed.profile
    friend = walk_in(first, "Zoé").profile
    directory.add_note(owner, short, "Allergic to peanuts")
    directory.add_note(owner, friend, "Comes with Emma Dupont")
    directory.merge_profiles(owner, short, own)
    directory.bar_profile(owner, own, "Shouted")

    data = export_account(emma)
    assert [len(data[part]) for part in ("entries", "payments", "decklists")] == [2, 1, 1]
    assert "Allergic to peanuts" in str(data["directories"])
    assert "Comes with" not in str(data)

    delete_account(emma)
    assert tables_holding("Dupont", "Emmy", "peanuts", "Shouted") == set()
    assert own.players.count() == 2, "A league still adds their results up."
    assert list(first.organisation.profiles.current()) == [friend]
    assert walk_in(next_event(first), emma.deletion_alias).profile != own


def test_an_organiser_erases_somebody_who_has_no_account(first, client):
    owner, played = owner_of(first), walk_in(first, "Emma Dupont", email="emma@example.org")
    emma, account = played.profile, register(make_user(), first).players.get().profile
    start_round(first)
    coming = join_as_guest(next_event(first), "Emmy Dupe").players.get()
    directory.merge_profiles(owner, coming.profile, emma)
    directory.add_note(owner, emma, "Allergic to peanuts")
    assert refusal(directory.erase_profile, owner, account).code == "has_account"
    assert refusal(directory.erase_profile, owner, emma, seen_entries=1).code == "stale"

    client.force_login(owner)
    path = emma.get_absolute_url()
    assert client.post(f"{path}erase/", form_on(client.get(path), "seen_entries")).status_code == 302

    assert tables_holding("Dupont", "Emmy", "emma@", "peanuts") == set()
    assert list(first.organisation.profiles.current()) == [account]
    assert [player.entry.status for player in emma.players.all()] == ["dropped", "withdrawn"]
    assert len({player.name for player in emma.players.all()}) == 1
