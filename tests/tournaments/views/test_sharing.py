"""A shared page must equal one rendered from scratch for that reader, right after every change."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.test import Client
from django.utils import timezone

from accounts.actions.organisations import update_organisation
from accounts.actions.people import create_guest, update_profile
from accounts.models import Role
from judging.actions.floor import call_judge, claim_call
from judging.actions.penalties import Decision, issue_penalty
from payments.actions.online import connect_stripe, disconnect_stripe
from ronde.administration.actions import hide_event
from shop.actions.front import update_storefront
from tests.support.factories import finish_round, make_event, make_user, owner_of, start_round
from tournaments.actions.announcements import announce, set_event_mail, set_own_mail, stop_mail
from tournaments.actions.drops import drop_entry
from tournaments.actions.entries import update_entry, update_player
from tournaments.actions.events import copy_event, finish_event, update_event
from tournaments.actions.leagues import save_league
from tournaments.actions.registration import NewEntry, Person, add_entries, add_walk_ins
from tournaments.actions.repairs import swap_entries
from tournaments.actions.reports import report_result
from tournaments.actions.results import clear_result, enter_result, store_result
from tournaments.actions.rounds import extend_match, pause_clock, set_clock, start_clock
from tournaments.actions.stages import make_cut
from tournaments.scores import Score
from tournaments.views import sharing
from web.page_cache import VersionedCache

pytestmark = pytest.mark.django_db
NAMES = ["Zoé <b>Martin</b>", "O'Neil & fils", "Twin", "Twin", "<!--hole:csrf--> {0} \\1"]
VARYING = re.compile(
    r'name="csrfmiddlewaretoken" value="\w{64}"|(?<=data-left=")-?\d+" data-running>[+\d:]+'
    r'|<meta name="page-version"[^>]*>'
)
HEADER = sharing.VERSION_HEADER


class Hall:
    def __init__(self, **details):
        self.users = [*map(make_user, NAMES[1:]), create_guest(NAMES[0])]
        self.event = make_event(players=self.users, rounds=2, cut=2, **details)
        self.owner, self.address = owner_of(self.event), self.event.get_absolute_url()
        self.clients = [Client(headers={"Accept-Language": ("fr", "en")[index % 2]}) for index in range(len(NAMES))]
        for client, user in zip(self.clients, self.users, strict=True):
            client.force_login(user)

    def client_of(self, entry):
        return self.clients[self.users.index(entry.players.get().user)]

    def assert_current(self):
        pages = [(client, "seat/") for client in self.clients]
        pages += [(client, page) for client in (self.clients[0], Client()) for page in ("pairings/", "standings/")]
        for client, page in pages:
            shared = client.get(self.address + page).text
            with (
                patch.object(VersionedCache, "get", lambda cache, key, version, compute: compute()),
                patch.object(sharing, "_has_own_frame", lambda request: True),
            ):
                assert VARYING.sub("", shared) == VARYING.sub("", client.get(self.address + page).text)


def test_every_change_shows_at_once_to_every_reader(settings):
    settings.MAIL_SERVER = "smtp://127.0.0.1"
    hall = Hall(level="competitive")
    event, owner = hall.event, hall.owner
    hall.assert_current()
    round_ = start_round(event)
    first, second = round_.matches.filter(table__isnull=False)

    def player():
        return round_.matches.first().entries[0].players.get()

    def finish_first_round():
        # The first table's first seat has a game loss, so it cannot win 2–0.
        enter_result(owner, round_.matches.first(), Score.of([1, 2]))
        finish_round(round_)

    for change in (
        lambda: start_clock(owner, round_),
        lambda: pause_clock(owner, round_),
        lambda: set_clock(owner, round_, 0),
        lambda: announce(owner, event, "Pizza <i>at</i> noon"),
        lambda: update_event(owner, event, name="Renamed"),
        lambda: swap_entries(owner, round_, first.entries[0], second.entries[0], "Asked"),
        lambda: set_own_mail(player().user, player(), wanted=False),
        lambda: extend_match(owner, round_.matches.first(), 3),
        lambda: call_judge(player().user, round_.matches.first(), ""),
        lambda: issue_penalty(owner, player(), Decision("3.4")),
        lambda: report_result(player().user, round_.matches.first(), Score.of([1, 2])),
        lambda: event.staff.create(user=hall.users[0], role=Role.JUDGE),
        finish_first_round,
        lambda: enter_result(
            owner, round_.matches.first(), Score.of([1, 1]), seen_version=round_.matches.first().version
        ),
        lambda: clear_result(owner, round_.matches.first()),
        finish_first_round,
        lambda: update_entry(owner, event.entries.last(), name="Another name"),
        lambda: finish_round(start_round(event)),
        lambda: drop_entry(owner, event.entries.first()),
        lambda: make_cut(owner, event),
        lambda: finish_round(start_round(event)),
        lambda: finish_event(owner, event),
    ):
        hall.assert_current()
        change()
    hall.assert_current()


def test_the_seat_follows_every_choice_about_mail(settings):
    settings.MAIL_SERVER = "smtp://127.0.0.1"
    hall = Hall()
    start_round(hall.event)
    guest = hall.event.players.get(user=hall.users[-1])
    for change, button in [
        (lambda: set_event_mail(hall.owner, hall.event, wanted=True), None),
        (lambda: update_player(hall.owner, guest, email="zoe@example.org"), "Stop the emails"),
        (lambda: stop_mail(guest), "Email me my table"),
        (lambda: set_event_mail(hall.owner, hall.event, wanted=False), None),
    ]:
        change()
        page = hall.clients[-1].get(hall.address + "seat/", headers={"Accept-Language": "en"}).text
        assert re.findall("Stop the emails|Email me my table", page) == ([button] if button else [])


def test_the_seat_follows_what_changes_outside_its_event(client):
    player = make_user()
    event = make_event(players=[player], walk_ins=1, entry_fee=10)
    owner, shop = owner_of(event), event.organisation
    client.force_login(player)

    def shows(words):
        return words in client.get(event.get_absolute_url() + "seat/").text

    assert not shows("Pay online")
    with patch("payments.actions.online.Stripe.check_key"):
        connect_stripe(owner, shop, "sk_test_12345678")
    assert shows("Pay online")
    disconnect_stripe(owner, shop)
    assert not shows("Pay online")
    update_organisation(owner, shop, "The Den")
    assert shows("<dd>The Den</dd>")
    update_storefront(owner, shop, address="1 High St")
    assert shows("1 High St")
    claim_call(owner, call_judge(player, start_round(event).matches.get(), ""))
    assert shows("Owner is coming")
    update_profile(owner, name="Judy")
    assert shows("Judy is coming")


def test_a_teammates_new_name_shows_on_both_teams_seats(client):
    event = make_event(team_size=3)
    teams = [NewEntry([Person(team + n, user=make_user(team + n)) for n in "123"], team) for team in "XY"]
    add_entries(owner_of(event), event, teams)
    start_round(event)
    for reader, name in (("X1", "Ana Roux"), ("Y1", "Léo Petit")):
        client.force_login(event.players.get(name=reader).user)
        assert name not in client.get(event.get_absolute_url() + "seat/").text
        update_player(owner_of(event), event.players.get(user__name="X2"), name=name)
        assert name in client.get(event.get_absolute_url() + "seat/").text


def test_each_reader_gets_their_own_row_and_a_token_that_works():
    hall = Hall()
    finish_round(start_round(hall.event))
    match = start_round(hall.event).matches.first()
    for entry in hall.event.entries.all():
        page = hall.client_of(entry).get(f"{hall.address}standings/").text
        assert re.findall(r'id="entry-(\d+)" class="mine', page) == [entry.key]
        assert f'data-user="{entry.players.get().user_id}"' in page
    assert 'class="mine' not in Client().get(f"{hall.address}standings/").text

    client = Client(enforce_csrf_checks=True)
    client.force_login(match.entries[0].players.get().user)
    client.get(f"{hall.address}seat/")
    page = client.get(f"{hall.address}seat/").text
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
    client.post(re.search(r'action="([^"]+/report/)"', page)[1], {"choice": "2-0", "csrfmiddlewaretoken": token})
    assert match.reports.get().wins == [2, 0]


def test_an_open_page_gets_only_what_changed():
    hall = Hall()
    own, other = start_round(hall.event).matches.filter(table__isnull=False)
    client, seat = hall.client_of(own.entries[0]), f"{hall.address}seat/"
    page = client.get(seat)
    assert f'<meta name="page-version" content="{page[HEADER]}">' in page.text

    enter_result(hall.owner, other, Score.of([2, 0]))
    assert client.get(seat, headers={HEADER: page[HEADER]}).status_code == 204
    enter_result(hall.owner, own, Score.of([2, 1]))
    changed = client.get(seat, headers={HEADER: page[HEADER]})
    assert ("2–1" in changed.text, "<head>" in changed.text) == (True, False)
    update_event(hall.owner, hall.event, name="Renamed")
    assert "<h1>Renamed</h1>" in client.get(seat, headers={HEADER: changed[HEADER]}).text
    assert "<head>" in hall.client_of(own.entries[1]).get(seat, headers={HEADER: client.get(seat)[HEADER]}).text


@pytest.mark.parametrize("page", ["seat/", "pairings/", "standings/"])
def test_a_page_that_has_not_changed_takes_three_queries(page, django_assert_num_queries):
    hall = Hall()
    finish_round(start_round(hall.event))
    match = start_round(hall.event).matches.first()
    report_result(match.entries[0].players.get().user, match, Score.of([2, 0]))
    client = hall.client_of(match.entries[1])
    client.get(hall.address + page)
    with django_assert_num_queries(3):
        assert client.get(hall.address + page).status_code == 200


def test_a_first_view_of_an_untouched_seat_takes_no_more(django_assert_num_queries):
    hall = Hall()
    start_round(hall.event)
    for client in hall.clients[:2]:
        client.get(f"{hall.address}seat/")
    # The last is the first guest, whose frame is yet to be rendered, with the shop's colours.
    for client, queries in zip(hall.clients[2:], (3, 3, 4), strict=True):
        with django_assert_num_queries(queries):
            assert client.get(f"{hall.address}seat/").status_code == 200


def test_a_result_at_another_table_costs_a_seat_nothing(django_assert_num_queries):
    hall = Hall()
    first, second = start_round(hall.event).matches.filter(table__isnull=False)
    client = hall.client_of(first.entries[0])
    client.get(f"{hall.address}seat/")
    enter_result(hall.owner, second, Score.of([2, 0]))
    with django_assert_num_queries(3):
        client.get(f"{hall.address}seat/")


def test_a_result_stored_through_an_older_copy_of_the_event_brings_no_old_frame_back():
    hall = Hall()
    match = start_round(hall.event).matches.select_related("round__event").first()
    hall.assert_current()
    update_event(hall.owner, hall.event, name="Renamed")
    store_result(hall.owner, match, Score.of([2, 0]))
    hall.assert_current()


def test_a_finished_event_is_ranked_once_for_all_its_seats(django_assert_max_num_queries):
    hall = Hall()
    finish_round(start_round(hall.event))
    finish_event(hall.owner, hall.event)
    hall.clients[0].get(f"{hall.address}seat/")
    with django_assert_max_num_queries(3):
        assert "Rang" in hall.clients[2].get(f"{hall.address}seat/").text


def test_a_kept_page_follows_the_clock_and_the_deadlines():
    now = timezone.now()
    hall = Hall(check_in="phone", starts_at=now + timedelta(days=2))
    client, seat = hall.clients[1], f"{hall.address}seat/"
    assert "I am here" not in client.get(seat).text
    with patch("django.utils.timezone.now", lambda: now + timedelta(days=2, minutes=-1)):
        assert "I am here" in client.get(seat).text

    hall = Hall(minutes=50)
    start_clock(hall.owner, start_round(hall.event))
    Client().get(f"{hall.address}pairings/")
    with patch("django.utils.timezone.now", lambda: hall.event.rounds.get().clock_ends_at - timedelta(minutes=7)):
        assert "data-running>7:00<" in Client().get(f"{hall.address}pairings/").text


def test_signing_out_a_new_password_or_a_closed_account_ends_it():
    hall = Hall()
    start_round(hall.event)
    assert {client.get(f"{hall.address}seat/").status_code for client in hall.clients} == {200}
    hall.users[0].set_password("another-long-password")
    hall.users[1].is_active = False
    hall.users[0].save()
    hall.users[1].save()
    hall.clients[2].session.delete()
    assert [client.get(f"{hall.address}seat/").status_code for client in hall.clients] == [302, 302, 302, 200, 200]


def test_simultaneous_first_requests_share_one_computation():
    cache, computed, everyone_asks = VersionedCache(2), [], threading.Barrier(4)

    def ask(version):
        everyone_asks.wait(10)
        return cache.get("page", version, lambda: (threading.Event().wait(0.05), computed.append(version), version)[2])

    with ThreadPoolExecutor(4) as threads:
        assert [*threads.map(ask, [1] * 4), *threads.map(ask, [2] * 4)] == [1] * 4 + [2] * 4
    assert computed == [1, 2]
    for key in "abc":
        cache.get(key, 1, str)
    assert list(cache.slots) == ["b", "c"]


def test_a_league_follows_its_events_and_takes_no_query_for_each(client, django_assert_num_queries):
    first = make_event(walk_ins=2, rounds=1, cut=0)
    owner, shop = owner_of(first), first.organisation
    events = [first, *(copy_event(owner, first, name=f"Week {week}", starts_at=first.starts_at) for week in range(5))]
    for event in events[1:]:
        add_walk_ins(owner, event, ["Ada", "Bo"])
    league = save_league(owner, shop, None, events=events, name="Winter")
    for played, event in enumerate(events, 1):
        finish_round(start_round(event))
        finish_event(owner, event)
        assert client.get(league.get_absolute_url()).text.count("<abbr") == played
        # One more names the formats of the coming events.
        with django_assert_num_queries(9 + (played < len(events))):
            client.get(league.get_absolute_url())

    update_entry(owner, first.entries.first(), name="Renamed")
    save_league(owner, shop, league, events=events, attendance_points=100)
    page = client.get(league.get_absolute_url()).text
    assert ("Renamed" in page, "<strong>100</strong>" in page, "<strong>103</strong>" in page) == (True, True, True)


def test_a_hidden_event_still_counts_in_its_league_without_its_name(client):
    event = make_event(walk_ins=2, rounds=1, cut=0, name="Rude words")
    league = save_league(owner_of(event), event.organisation, None, events=[event], name="Winter")
    finish_round(start_round(event))
    finish_event(owner_of(event), event)
    pages = (league.get_absolute_url(), f"/api/v1{league.get_absolute_url()}standings/")
    assert ["Rude words" in client.get(page).text for page in pages] == [True, True]
    hide_event(make_user(is_administrator=True), event, hidden=True)
    for text in (client.get(page).text for page in pages):
        assert ("Rude words" in text, "Hidden event" in text, "P001" in text) == (False, True, True)
