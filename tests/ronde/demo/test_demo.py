from datetime import timedelta
from importlib import import_module

import pytest
from django.db.models import F
from django.utils import timezone

from accounts.actions.personal_data import delete_account
from accounts.models import Organisation, Role, User
from decklists.actions.catalogues import add_cards, store_cards
from decklists.queries.catalogues import catalogue_of
from engine.cards.card import Card
from engine.decks.verdict import judge
from engine.games import all_games, get_game
from judging.models import Call, Penalty
from online.models import Room
from payments.queries.prizes import awards_of
from ronde.demo import building, events
from ronde.demo.decks import SAMPLE_DECKS, add_demo_cards, decks_by_game
from ronde.demo.guide import VISITOR, things_to_try
from ronde.demo.people import PARTS, PLAYER, create_cast, email_of
from tests.support.factories import make_event
from tournaments.models import Event, League, Round
from tournaments.queries.leagues import league_table
from tournaments.queries.standings import final_standings

pytestmark = [pytest.mark.django_db, pytest.mark.laptop]


@pytest.fixture
def demo_site(settings):
    settings.ROOT_URLCONF = "tests.ronde.demo.urls"
    # The site's routes read DEMO once, when imported: other tests must not inherit the demo's.
    import_module(settings.ROOT_URLCONF)
    settings.DEMO = True


def prepare():
    said = []
    building.prepare_demo(said.append)
    return [text.en for text in said]


def event(slug):
    return Event.objects.get(slug=slug)


def test_the_demo_holds_every_game_role_and_moment_and_its_guide_leads_to_them(demo_site, client):
    assert prepare() == ["Preparing the demo…"]

    assert {each.slug: (each.game_key, each.status, each.entries.count()) for each in Event.objects.all()} == {
        "demo-open": ("magic", "running", 24),
        "demo-remote": ("magic", "running", 6),
        "demo-pods": ("magic", "running", 15),
        "demo-draft": ("altered", "registration", 16),
        "demo-soon": ("altered", "registration", 0),
        "demo-full": ("wakfu", "registration", 15),
        "demo-league-1": ("mage-noir", "finished", 6),
        "demo-league-2": ("mage-noir", "finished", 6),
        "demo-league-3": ("mage-noir", "finished", 6),
        "demo-league-4": ("mage-noir", "registration", 5),
        "demo-championship": ("riftbound", "finished", 16),
    }
    assert sorted(event(events.OPEN).organisation.staff.values_list("role", flat=True)) == sorted(Role.values)
    assert not any(user.has_usable_password() for user in User.objects.all())
    assert event(events.SOON).opens_later
    assert event(events.FULL).entries.waiting().count() == 3
    assert event(events.DRAFT).stages.get(number=1).draft_seats.count() == 16
    assert League.objects.get().events.count() == 4
    assert event(events.ELSEWHERE).is_imported
    season = [line.name for line in league_table(League.objects.get()).lines]
    assert len(season) == len(set(season)) == 8
    assert User.objects.get(email=email_of(PLAYER)).saved_decks.count() == len(all_games())
    assert sorted(len(match.entries) for match in event(events.PODS).rounds.get(number=2).matches.all()) == [3, 4, 4, 4]
    assert event(events.CHAMPIONSHIP).rounds.count() == 7
    assert final_standings(event(events.CHAMPIONSHIP)).champion is not None
    check_mid_round(event(events.OPEN))
    assert not Event.objects.filter(picture=None).exists()
    assert [(award.credit, bool(award.handed_over)) for award in awards_of(event(events.CHAMPIONSHIP))[:2]] == [
        (64, True),
        (32, False),
    ]
    home = client.get("/").text
    assert all(each in home for each in ("organisation-logo", "rue des Épices", "7a1f4f", 'name="bot"'))
    room = Room.objects.get(event=event(events.REMOTE), places__player__user__email=email_of(PLAYER))
    assert sorted(place.name for place in room.places.all()) == ["Koala Wasabi", "Panda Paprika"]

    for part in (VISITOR, *PARTS):
        if part:
            assert client.post("/demo/sign-in/", {"part": part}).url == "/"
        guide = client.get("/demo/").text
        for _wording, url in things_to_try(part):
            assert f'href="{url}"' in guide
            assert client.get(url).status_code == 200, (part, url)


def check_mid_round(open_):
    round_ = open_.rounds.get(number=2)
    assert timedelta(minutes=30) < round_.clock_ends_at - timezone.now() < timedelta(minutes=50)
    assert round_.matches.outstanding().count() == 7
    assert sum(match.in_conflict for match in round_.matches.all()) == 1
    rivals = round_.matches.get(seats__entry__name="Panda Paprika").entries
    assert sorted(entry.name for entry in rivals) == ["Koala Wasabi", "Panda Paprika"]
    assert (Call.objects.open().count(), Penalty.objects.count(), open_.announcements.count()) == (1, 2, 1)
    assert sorted(open_.decklists.values_list("status", flat=True)) == ["illegal"] + ["legal"] * 22


def test_a_stale_demo_keeps_an_event_that_its_user_made():
    make_event(name="Demo night")
    Event.objects.update(organisation=(shop := create_cast().shop), created_at=F("created_at") - timedelta(days=9))
    Organisation.objects.exclude(pk=shop.pk).delete()
    assert (prepare(), Event.objects.get().name) == ([], "Demo night")


def test_a_stale_demo_starts_afresh_but_keeps_imported_cards_even_without_the_online_table(settings, monkeypatch):
    magic, cast = get_game("magic"), create_cast()
    make_event(name="Yesterday")
    Event.objects.update(slug=events.OPEN, organisation=cast.shop)
    Organisation.objects.exclude(pk=cast.shop.pk).delete()
    store_cards(magic, [Card("real", "Real Card")])
    add_cards(None, magic, [Card("added", "Added Card")])
    assert prepare() == []

    Event.objects.update(created_at=F("created_at") - timedelta(hours=25))
    online_match = f"/events/{events.REMOTE}/seat/"
    ideas = {url for _wording, url in things_to_try(PLAYER)}
    settings.ONLINE = False
    # SQLite cannot copy a database from under the test's open transaction.
    monkeypatch.setattr(building, "take_snapshot", lambda kind: "backup")
    assert prepare() == ["The demo is over a day old, so its events start afresh. The earlier ones are saved in backup"]
    assert Event.objects.count() == Event.objects.filter(slug__startswith="demo-").count() == 10
    assert sorted(catalogue_of(magic).find({"realcard", "addedcard"})) == ["addedcard", "realcard"]
    assert event(events.OPEN).players.filter(user=cast.parts[PLAYER]).exists()
    assert ideas - {url for _wording, url in things_to_try(PLAYER)} == {online_match}

    running = Round.objects.filter(event__slug=events.OPEN, number=2)
    running.update(clock_ends_at=timezone.now() - timedelta(hours=5))
    assert prepare() == []
    assert running.get().clock_ends_at > timezone.now()


def test_each_game_has_legal_sample_lists_of_cards_marked_as_demo_in_both_languages():
    add_demo_cards()
    assert decks_by_game().keys() == all_games().keys()
    for deck in SAMPLE_DECKS:
        rules = deck.game.decks
        verdict = judge(rules, deck.text, rules.formats[deck.format_key], catalogue_of(deck.game), timezone.localdate())
        assert (verdict.status, list(verdict.problems)) == ("legal", []), deck.key
        assert all(
            "Demo" in line.card.name_in("en") and "démo" in line.card.name_in("fr") for line in verdict.deck.lines
        )


def test_one_click_deals_a_visitor_a_practice_table_in_each_game(demo_site, client):
    add_demo_cards()
    create_cast()
    page = client.get("/demo/").text
    for game_key, (deck, *_others) in decks_by_game().items():
        assert deck.text in page
        table = client.post("/demo/practice/", {"deck": deck.key}).url
        room = Room.objects.get(game_key=game_key, places__user__email=email_of(PLAYER), game__isnull=False)
        assert table == f"/rooms/{room.key}/table/"
    client.post("/demo/practice/", {"deck": "altered-trail", "bot": ""})
    assert Room.objects.get(places__is_bot=True).game.refereed
    assert client.post("/demo/practice/", {"deck": "../decks"}).status_code == 404
    assert client.post("/demo/sign-in/", {"part": "axolotl"}).status_code == 404


def test_a_part_can_be_taken_again_after_a_visitor_deleted_its_account(demo_site, client):
    cast = create_cast()
    delete_account(cast.parts[Role.JUDGE])
    assert client.post("/demo/sign-in/", {"part": Role.JUDGE}).url == "/"
    assert cast.shop.staff.get(role=Role.JUDGE).user_id == int(client.session["_auth_user_id"])


def test_a_real_site_has_no_demo_account_page_or_sign_in(client):
    assert not User.objects.exists()
    create_cast()
    assert client.post("/demo/sign-in/", {"part": "owner"}).status_code == 404
    assert client.get("/demo/").status_code == 404
    assert "/demo/" not in client.get("/").text + client.get("/accounts/login/").text
