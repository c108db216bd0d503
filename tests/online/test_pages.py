import hashlib

import pytest
from django.test import Client
from django.urls import reverse

from accounts.models import Role
from decklists.actions.catalogues import store_cards
from engine.cards.card import Card
from engine.games import get_game
from online.actions.practice import open_practice
from online.actions.settings import configure_remote_play, configure_tables
from online.queries.rooms import settings_of
from tests.support.factories import make_event, make_staff, make_user, owner_of
from tests.support.online import act, begin, keep_hands, make_remote_event, next_game, state_of, users_of
from tournaments.models import Event


def browser_of(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def finish(room):
    act(users_of(room)[0], room, "concede")
    next_game(room)
    act(users_of(room)[0], room, "concede")


def step(user, room, number=999):
    return browser_of(user).get(reverse("online:replay_step", args=[room.key, 1]), {"step": number})


def test_who_may_open_a_rooms_pages(dealt):
    event = dealt.event
    people = [None, make_user(), make_staff(event, Role.SCOREKEEPER), make_staff(event, Role.JUDGE), users_of(dealt)[0]]
    browsers = [browser_of(user) for user in people]

    def statuses(name, *arguments, method="get"):
        url = reverse(f"online:{name}", args=[dealt.key, *arguments])
        return [getattr(browser, method)(url).status_code for browser in browsers]

    assert statuses("room") == statuses("table") == [302, 403, 403, 200, 200]
    assert statuses("replay", 1) == statuses("replay_step", 1) == [302, 403, 403, 200, 403]
    for name in ("sideboard", "keep_deck", "concede", "call_judge", "share_link", "again", "close"):
        assert statuses(name, method="post") == [302, 403, 403, 403, 302]
    configure_remote_play(owner_of(event), event, spectators=True)
    assert statuses("table") == [200] * 5
    assert statuses("room") == [302, 403, 403, 200, 200]
    assert statuses("replay_step", 1) == [302, 403, 403, 200, 403]
    Event.objects.update(is_hidden=True, is_listed=False)
    assert statuses("table") == [302, 403, 403, 200, 200]


def test_a_replay_shows_players_their_own_cards_and_a_judge_all_of_them_which_is_logged(dealt):
    users, judge = users_of(keep_hands(dealt)), owner_of(dealt.event)

    def known(user):
        text = str(step(user, dealt).json())
        return [f"Secret of {each.name}" in text for each in users]

    assert known(judge) == [False, False]
    act(users[0], dealt, "concede")
    assert [known(user) for user in (*users, judge, judge)] == [
        [True, False],
        [False, True],
        [True, True],
        [True, True],
    ]
    assert dealt.event.log.get(change="table.replayed").actor == judge
    last = state_of(dealt).version
    assert [step(judge, dealt, asked).json()["step"] for asked in (2, 999, -1, "²")] == [2, last, 0, 0]


@pytest.mark.parametrize("lists_public_after", [False, True])
def test_the_seed_is_disclosed_only_when_the_lists_may_be(db, lists_public_after):
    room = begin(make_remote_event(lists_public_after=lists_public_after).rooms.get())
    seed, player = state_of(room).setup.seed, browser_of(users_of(room)[0])
    assert hashlib.sha256(seed.encode()).hexdigest() in player.get(room.get_absolute_url()).text
    finish(room)
    assert seed not in player.get(room.get_absolute_url()).text
    Event.objects.update(status=Event.Status.FINISHED)
    assert (seed in player.get(room.get_absolute_url()).text) == lists_public_after


def test_images_are_dealt_only_if_the_operator_allows_them(db):
    store_cards(get_game("magic"), [Card("pictured", "Pictured", image_url="https://cards.example/1.jpg")])
    user = make_user(is_administrator=True)
    images = []
    for allowed in (False, True):
        configure_tables(user, card_images=allowed)
        room = open_practice(user, "magic", "modern", "20 Pictured", players=1)
        images.append(state_of(room).setup.players[0].deck["main"][0].image)
    assert images == ["", "https://cards.example/1.jpg"]


def test_the_sideboarding_page_says_what_is_wrong_and_keeps_what_was_entered(dealt):
    user = users_of(dealt)[0]
    act(user, dealt, "concede")
    player, url = browser_of(user), reverse("online:sideboard", args=[dealt.key])
    counts = {field.name: field.initial for field in player.get(url).context["form"]} | {"card0": 1}
    form = player.post(url, counts).context["form"]
    assert ("57" in form.non_field_errors()[0], form["card0"].value()) == (True, "1")
    assert player.post(url, {"decklist": "60 Black Lotus"}).context["typed"].non_field_errors()
    assert player.post(url, counts | {"card15": 3}).status_code == 302
    assert [field.initial for field in player.get(url).context["form"]] == [1, *[4] * 14, 3]


def test_the_staffs_overview_costs_the_same_for_any_number_of_rooms(db, django_assert_max_num_queries):
    counts = []
    for walk_ins in (2, 30):
        event = make_remote_event(walk_ins=walk_ins)
        staff = browser_of(owner_of(event))
        with django_assert_max_num_queries(25) as queries:
            assert len(staff.get(reverse("online:rooms", args=[event.slug])).context["page"]) == 1 + walk_ins // 2
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_seat_page_leads_to_the_room_where_chat_stays_text(room):
    player = browser_of(users_of(room)[0])
    assert room.get_absolute_url() in player.get(reverse("tournaments:seat", args=[room.event.slug])).text
    page = player.post(reverse("online:say", args=[room.key]), {"id": "\x00", "text": "<i>Hi</i>"}, follow=True)
    assert "&lt;i&gt;Hi&lt;/i&gt;" in page.text


def test_rounds_of_days_are_set_up_and_undone_from_the_settings_page(db):
    event = make_event()
    usual, browser = list(event.stages.values_list("round_minutes", flat=True)), browser_of(owner_of(event))
    form = {"mode": "table", "check_in_minutes": 10, "reminder_hours": 24, "spectator_delay": 120, "round_days": 7}

    def save(**fields):
        reply = browser.post(reverse("online:settings", args=[event.slug]), form | fields)
        minutes = list(event.stages.values_list("round_minutes", flat=True))
        return reply.status_code, settings_of(event).check_in_minutes, minutes

    assert save(pace="days", round_days="") == save(pace="together", check_in_minutes="") == (200, 10, usual)
    assert save(pace="days") == (302, None, [7 * 1440] * 2)
    event.stages.filter(number=2).update(round_minutes=2000)
    assert save(pace="days", spectators="on") == (302, None, [7 * 1440, 2000])
    assert save(pace="days", round_days=3) == (302, None, [3 * 1440] * 2)
    assert save(pace="together") == (302, 10, usual)
    assert save(pace="days", mode="in_person") == (302, None, usual)
    assert save(pace="days") == (302, None, [7 * 1440] * 2)


def test_a_judge_goes_from_the_room_to_the_tables_call_and_penalties(dealt):
    address = reverse("judging:table", args=[dealt.event.slug, dealt.match_id])
    pages = [browser_of(user).get(dealt.get_absolute_url()) for user in (owner_of(dealt.event), users_of(dealt)[0])]
    assert [address in page.text for page in pages] == [True, False]
