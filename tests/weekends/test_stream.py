import re

import pytest
from django.core.exceptions import PermissionDenied
from django.utils.html import strip_tags

from accounts.actions.personal_data import delete_account, export_account
from tests.support.api import Api
from tests.support.factories import finish_round, make_event, make_user, owner_of, start_round
from tests.support.floor import at, refused, round_of, win
from tests.support.weekend import add_event, make_weekend
from tournaments.actions.entries import update_entry
from tournaments.actions.guests import open_private_link, relink_player, revoke_private_link
from tournaments.actions.repairs import swap_entries
from tournaments.links import link_path
from weekends.actions.stream import feature_match, score_feature, set_stream_agreement

pytestmark = pytest.mark.django_db


@pytest.fixture
def table():
    """Round 2. Ada has won once, and P001, who has no account, has lost once."""
    ada = make_user("Ada")
    event = make_event(players=[ada], walk_ins=3, rounds=3)
    finish_round(round_of(event, (1, 2), (3, 4)))
    match = at(round_of(event, (1, 2), (3, 4)), 1)
    feature_match(owner_of(event), match)
    return event, ada, match


def shown(client, event):
    page = client.get(f"/events/{event.slug}/stream/").text
    return " ".join(strip_tags(re.search("<main.*</main>", page, re.S)[0]).split())


def agree(event, ada):
    set_stream_agreement(ada, event.players.get(user=ada), True)
    set_stream_agreement(owner_of(event), event.players.get(name="P001"), True)


def test_nothing_shows_until_all_agree_or_once_one_takes_it_back(table, client):
    event, ada, match = table
    seat, agreement = f"/events/{event.slug}/seat/", f"/events/{event.slug}/feature/agreement/"
    client.force_login(ada)
    assert "Staff would like to stream your match" in client.get(seat).text
    client.post(agreement, {"agrees": ""})
    assert (shown(client, event), Api().get(f"events/{event.slug}/stream/")) == ("", {"feature": None})
    agree(event, ada)
    score_feature(owner_of(event), match, [0, 1])
    assert shown(client, event) == "Ada 1–0 0 Round 2 50:00 Clock stopped P001 0–1 1"
    assert export_account(ada)["stream_agreements"][0]["stream_agreed_at"] is not None
    assert "I no longer agree" in client.get(seat).text
    client.post(agreement)
    assert shown(client, event) == ""


def test_nobody_agrees_for_a_player_who_has_a_page(table):
    event, ada, _match = table
    with refused("own_agreement_needed"):
        set_stream_agreement(owner_of(event), event.players.get(user=ada), True)
    with pytest.raises(PermissionDenied):
        set_stream_agreement(ada, event.players.get(name="P001"), True)


def test_the_result_replaces_the_score_and_the_next_round_starts_blank(table, client):
    event, ada, match = table
    agree(event, ada)
    with refused("bad_score"):
        score_feature(owner_of(event), match, [3, 0])
    win(match.round, 1)
    assert shown(client, event) == "Ada 1–0 2 Round 2 P001 0–1 0"
    with refused("stale"):
        score_feature(owner_of(event), match, [1, 0])
    finish_round(match.round)
    start_round(event)
    assert shown(client, event) == ""


@pytest.mark.parametrize("change", ["swap", "deletion", "other name", "other account", "revoked link"])
def test_a_changed_table_leaves_the_stream(table, client, change):
    event, ada, match = table
    agree(event, ada)
    owner, walk_in = owner_of(event), event.players.get(name="P001")
    open_private_link(link_path(walk_in).split("/")[-2], None)
    assert "P001" in shown(client, event)
    {
        "swap": lambda: swap_entries(owner, match.round, *event.entries.filter(number__in=[2, 3]), "Wrong seats"),
        "deletion": lambda: delete_account(ada),
        "other name": lambda: update_entry(owner, walk_in.entry, name="Somebody else"),
        "other account": lambda: relink_player(owner, event.players.get(user=ada), make_user()),
        "revoked link": lambda: revoke_private_link(owner, walk_in),
    }[change]()
    assert shown(client, event) == ""


def test_a_weekends_stream_follows_the_match_last_chosen_in_a_public_event(table, client):
    event, ada, match = table
    agree(event, ada)
    owner, weekend = owner_of(event), make_weekend(event)
    side, unlisted = add_event(weekend, "Side", 2), add_event(weekend, "Unlisted", 2, is_listed=False)

    def names_after_choosing(match):
        feature_match(owner, match)
        text = client.get(f"{weekend.get_absolute_url()}stream/").text
        return sorted(re.findall('class="name">(.*?)<', text))

    assert names_after_choosing(start_round(unlisted).matches.get()) == ["Ada", "P001"]
    assert names_after_choosing(other := start_round(side).matches.get()) == []
    for player in side.players.all():
        set_stream_agreement(owner, player, True)
    assert names_after_choosing(other) == ["Side 1", "Side 2"]
    assert names_after_choosing(match) == ["Ada", "P001"]
