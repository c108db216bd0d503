"""My decks, and the card search that adds to them."""

import re
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.actions.personal_data import delete_account
from decklists import personal_data
from decklists.actions import decks
from decklists.actions.catalogues import add_cards, store_cards
from decklists.actions.formats import add_rulings
from decklists.actions.lists import submit_list
from decklists.models import SavedDeck, StoredCard
from decklists.queries.search import search_cards
from engine.cards.search import Query
from engine.decks.formats import Kind, Ruling
from online.models import Room
from tests.support.api import Api, failure
from tests.support.browser import form_on
from tests.support.decks import CARDS, FIVE_BOLTS, LEGAL, MAGIC, make_card
from tests.support.factories import owner_of, start_round

BODY = {"game": "magic", "format": "modern", "name": "Burn", "text": LEGAL}


@pytest.fixture
def deck(event, malo, client):
    client.force_login(malo)
    return decks.save_deck(malo, None, "magic", "modern", "Burn", LEGAL)


def test_the_api_keeps_a_deck_with_todays_verdict(event, malo, zoe, administrator):
    api = Api(malo)
    made = api("POST", "me/decks/", BODY).json()
    path = f"me/decks/{made['id']}/"
    assert ({key: made[key] for key in BODY}, made["verdict"]["status"]) == (BODY, "legal")
    add_rulings(administrator, MAGIC, "modern", [Ruling(Kind.BANNED, "Test Bolt")])
    assert [each["verdict"]["status"] for each in api.get("me/decks/")["results"]] == ["illegal"]
    changed = api("PATCH", path, {"format": "legacy", "seen_version": made["version"]}).json()
    assert (changed["name"], changed["text"], changed["verdict"]["status"]) == ("Burn", LEGAL, "legal")
    assert failure(api("PATCH", path, {"name": "Late", "seen_version": made["version"]})) == (409, "stale")
    assert [Api(who)("GET", path).status_code for who in (zoe, administrator)] == [404, 404]
    assert (api("DELETE", path).status_code, api("DELETE", path).status_code) == (204, 404)


@pytest.mark.parametrize(
    "change", [{"game": "go"}, {"format": "x"}, {"text": "4 Test Bolt\n" * 2000}, {"text": "%PDF-1.4"}]
)
def test_a_bad_deck_is_refused(event, malo, change):
    assert failure(Api(malo)("POST", "me/decks/", BODY | change))[0] in (400, 409)
    assert not SavedDeck.objects.exists()


def test_an_account_holds_a_limited_number(deck, malo):
    SavedDeck.objects.bulk_create(SavedDeck(owner=malo) for _ in range(decks.MAX_DECKS - 1))
    assert failure(Api(malo)("POST", "me/decks/", BODY))[1] == "too_many_decks"


def test_decks_are_exported_and_go_with_the_account(deck, malo):
    assert [each["text"] for each in personal_data.export(malo)["saved_decks"]] == [LEGAL]
    delete_account(malo)
    assert not SavedDeck.objects.exists()


def test_an_editor_left_open_does_not_undo_an_added_card(deck, malo, client):
    left_open = form_on(client.get(deck.get_absolute_url()), "text") | {"name": "Renamed"}
    client.post(reverse("decklists:add_card", args=[deck.pk]), {"card": "eclair d'essai", "quantity": 1})
    refused = client.post(deck.get_absolute_url(), left_open)
    assert "changed this meanwhile" in refused.text
    assert client.post(deck.get_absolute_url(), form_on(refused, "text")).status_code == 302
    deck.refresh_from_db()
    assert (deck.name, deck.text) == ("Renamed", LEGAL.replace("4 Test Bolt", "5 Test Bolt"))


def test_one_tap_submits_a_copy_unless_it_is_stale_or_late(deck, event, malo, client):
    path = reverse("decklists:submit_deck", args=[event.slug])
    assert path in client.get(reverse("decklists:mine", args=[event.slug])).text
    tap = form_on(client.get(deck.get_absolute_url()), "csrfmiddlewaretoken") | {"deck": deck.pk, "seen_version": 0}
    for _ in range(2):
        client.post(path, tap)
    decks.save_deck(malo, deck, "magic", "modern", "Burn", FIVE_BOLTS)
    assert "changed meanwhile" in client.post(path, tap, follow=True).text
    start_round(event)
    assert "are locked" in client.post(path, tap | {"seen_version": 1}, follow=True).text
    assert list(event.decklists.values_list("name", "text")) == [("Burn", LEGAL)]
    assert path not in client.get(deck.get_absolute_url()).text


def test_one_tap_opens_a_practice_table(deck, client):
    tap = form_on(client.get(deck.get_absolute_url()), "decklist")
    client.post(reverse("online:practice"), tap | {"players": 1})
    assert Room.objects.get().game is not None


def test_a_list_is_saved_once_and_only_by_who_may_see_it(event, player, zoe, malo):
    path = f"events/{event.slug}/decklists/{submit_list(zoe, player, LEGAL, name='Mine').pk}/save/"
    assert [Api(who)("POST", path).status_code for who in (zoe, zoe, malo)] == [201, 201, 404]
    assert list(SavedDeck.objects.values_list("owner", "name", "text")) == [(zoe.pk, "Mine", LEGAL)]


def found(**query):
    return [card["name"] for card in Api().get("games/magic/cards/search/", **query)["results"]]


def test_cards_are_found_by_words_type_cost_and_format(administrator):
    golem = replace(make_card("Golem", "Artifact Creature — Golem", 2, text="Draw a card. Test it."), group="creature")
    store_cards(MAGIC, [*CARDS, golem, make_card("Relic", "Artifact", 3, legalities={"legacy": "legal"})])
    assert found(q="test") == ["Test Bear", "Test Bolt", "Test Giant", "Golem"]
    assert found(q="ECLAIR d'essai") == ["Test Bolt"]
    assert (found(q="card draw"), found(q='"card draw"'), found(q="%")) == (["Golem"], [], [])
    assert found(type="artifact") == found(type="Artefact") == ["Golem", "Relic"]
    assert (found(cost=2), found(cost_min=3, cost_max=8)) == (["Golem", "Test Bear"], ["Relic"])
    assert found(type="artifact", format="modern") == ["Golem"]
    add_rulings(administrator, MAGIC, "modern", [Ruling(Kind.BANNED, "Golem")])
    assert found(type="creature", format="modern") == ["Test Bear", "Test Giant"]
    add_cards(administrator, MAGIC, [make_card("Newcomer")])
    assert found(q="newc") == ["Newcomer"]
    assert Api()("GET", "games/magic/cards/search/", query={"format": "x"}).status_code == 400


def test_the_search_page_adds_to_a_deck_without_a_script(deck, client):
    address = f"{reverse('decklists:cards')}?deck={deck.pk}&q=bear"
    form = form_on(client.get(address), "card")
    shown = client.post(reverse("decklists:add_card", args=[deck.pk]), form | {"section": "sideboard"}, follow=True)
    deck.refresh_from_db()
    assert deck.text == f"{LEGAL}1 Test Bear\n"
    assert re.search(r"\b5 in my list", shown.text)


def test_an_organisations_own_card_does_not_make_the_search_index_the_catalogue_again(event, administrator):
    search_cards(MAGIC, Query("bolt"))
    add_cards(owner_of(event), MAGIC, [make_card("House Bolt")], event.organisation)
    with CaptureQueriesContext(connection) as queries:
        assert len(search_cards(MAGIC, Query("house"))) == 0
    assert not any(StoredCard._meta.db_table in query["sql"] for query in queries)
    add_cards(administrator, MAGIC, [make_card("House Cat")])
    assert [card.name for card in search_cards(MAGIC, Query("house"))[:5]] == ["House Cat"]
