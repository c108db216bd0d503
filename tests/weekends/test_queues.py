from datetime import timedelta
from decimal import Decimal

import pytest
from django.test import Client
from django.utils import timezone

from accounts.actions.people import create_guest
from accounts.actions.personal_data import delete_account, export_account
from engine.games import event_game
from notifications.models import OutboxMessage
from payments.actions.prizes import add_prize
from payments.queries.ledger import balance_of
from tests.support.factories import finish_round, make_event, make_user, owner_of, play_round, start_round
from tests.support.floor import refused, win
from tests.support.weekend import add_queue, held, line_up, make_weekend, tables_of
from tournaments.actions.directory import bar_profile
from tournaments.actions.guests import adopt_guest
from tournaments.actions.registration import register
from tournaments.actions.weekends import update_weekend
from tournaments.models import Event
from weekends.actions.pods import start_short_pod, start_waiting_pods
from weekends.actions.queues import add_to_queue, join_queue, leave_queue, remove_from_queue, save_queue

pytestmark = pytest.mark.django_db


def queue_in_hall(tables="1-12", **settings):
    main = make_event(walk_ins=8, name="Main", rounds=1, cut=0)
    return main, add_queue(make_weekend(main, tables), **settings)


def pods(queue):
    return [pod.event for pod in queue.pods.all()]


def names(rows):
    return "".join(sorted(row.name for row in rows.all()))


def test_the_eighth_player_starts_a_pod_and_the_ninth_waits(settings, client):
    settings.MAIL_SERVER = "smtp://127.0.0.1:9"
    _main, queue = queue_in_hall(entry_fee=Decimal(15))
    ada = make_user("H", language="fr")
    ada.push_subscriptions.create(endpoint="https://push.test/a")
    line_up(queue, "ABCDEF")
    add_to_queue(owner_of(queue.weekend), queue, "G", "g@example.org")
    assert pods(queue) == []
    join_queue(ada, queue)
    line_up(queue, "I")

    (pod,) = pods(queue)
    assert (pod.name, names(pod.entries), names(queue.tickets)) == ("Draft 1", "ABCDEFGH", "I")
    assert (held(pod), pod.takes_registrations, pod.is_listed) == ([9, 10, 11, 12], False, False)
    own = pod.players.get(user=ada).entry
    assert balance_of(own).due == 15
    told = [str(message.payload) for message in OutboxMessage.objects.all()]
    seat = own.draft_seats.get().seat
    assert sum(f"Rendez-vous aux tables 9–12, place {seat}." in each for each in told) == 2, "a push and a mail"
    assert sum("g@example.org" in each and "Go to tables 9–12" in each for each in told) == 1
    client.force_login(ada)
    for path in (queue.weekend.get_absolute_url(), f"/events/{pod.slug}/seat/", f"/events/{pod.slug}/pods/"):
        assert "9–12" in client.get(path).text, path
    assert [tables_of(play_round(pod)) for _round in range(3)] == [[9, 10, 11, 12]] * 3
    assert held(pod) == []


def test_a_pod_without_tables_waits_for_a_last_result(django_capture_on_commit_callbacks):
    main, queue = queue_in_hall("1-6")
    line_up(queue, "ABCDEFGHI")
    assert pods(queue) == [], "four tables are set aside for the main event"
    round_ = start_round(main)
    with django_capture_on_commit_callbacks(execute=True):
        finish_round(round_)
    assert ([held(pod) for pod in pods(queue)], names(queue.tickets)) == ([[3, 4, 5, 6]], "I")


def test_beat_starts_a_pod_whose_tables_came_free_with_time():
    main, queue = queue_in_hall("1-4", size=4)
    line_up(queue, "ABCD")
    start_waiting_pods()
    assert pods(queue) == []
    Event.objects.filter(pk=main.pk).update(starts_at=timezone.now() - timedelta(hours=4))
    start_waiting_pods()
    assert len(pods(queue)) == 1


def test_whoever_leaves_a_full_queue_gives_their_place_to_the_next():
    _main, queue = queue_in_hall("1-4", size=2)
    join_queue(ada := make_user("A"), queue)
    line_up(queue, "BC")
    for _tap in range(2):
        leave_queue(ada, queue)
    type(queue.weekend).objects.update(tables="1-5")
    start_waiting_pods()
    assert [names(pod.entries) for pod in pods(queue)] == ["BC"]


def test_a_double_tap_counts_once_even_when_the_first_starts_the_pod():
    _main, queue = queue_in_hall(size=3)
    ada, basile = make_user("A"), make_user("B")
    for _tap in range(2):
        join_queue(ada, queue)
    line_up(queue, "C")
    with refused("namesake"):
        line_up(queue, "c")
    join_queue(basile, queue)
    for again in (lambda: join_queue(basile, queue), lambda: line_up(queue, "C"), lambda: leave_queue(ada, queue)):
        with refused("already_playing"):
            again()
    assert ([names(pod.entries) for pod in pods(queue)], names(queue.tickets)) == (["ABC"], "")


def test_the_first_pod_to_start_takes_a_player_out_of_the_other_queues():
    _main, queue = queue_in_hall(size=2)
    other, ada = add_queue(queue.weekend, "Sealed", "sealed", size=4), make_user("A")
    line_up(other, "BZ")
    for each in (other, queue):
        join_queue(ada, each)
    line_up(queue, "B")
    assert (names(pods(queue)[0].entries), names(other.tickets)) == ("AB", "Z")


def test_somebody_who_signed_up_by_phone_and_at_the_desk_plays_one_pod():
    _main, queue = queue_in_hall(size=2)
    other = add_queue(queue.weekend, "Sealed", "sealed", size=4)
    line_up(other, "AZ")
    join_queue(create_guest("B"), other, queue.weekend.join_code)
    join_queue(make_user("A"), queue)
    line_up(queue, "B")
    assert names(other.tickets) == "Z"


@pytest.mark.parametrize("days", [7, -7])
def test_outside_the_weekend_only_the_desks_code_lets_a_phone_in(days):
    _main, queue = queue_in_hall()
    Event.objects.update(starts_at=timezone.now() + timedelta(days=days))
    with refused("code_needed"):
        join_queue(ada := make_user("A"), queue)
    join_queue(ada, queue, queue.weekend.join_code)
    assert names(queue.tickets) == "A"


def test_a_constructed_pod_is_paired_at_once_and_its_losers_may_queue_again():
    _main, queue = queue_in_hall(format_key="modern", size=4, system="single_elimination")
    line_up(queue, "ABCD")
    round_ = pods(queue)[0].rounds.published().get()
    assert tables_of(round_) == [11, 12]
    loser = next(each for each in round_.matches.get(seats__entry__number=1).entries if each.number != 1)
    win(round_, 1)
    line_up(queue, [loser.name])
    with refused("already_playing"):
        line_up(queue, "A")


@pytest.mark.parametrize("system", ["swiss", "single_elimination"])
@pytest.mark.parametrize(("format_key", "size"), [("draft", 7), ("sealed", 3), ("commander", 4), ("commander", 6)])
def test_any_pod_plays_to_its_end_on_the_tables_that_it_was_given(format_key, size, system):
    _main, queue = queue_in_hall(format_key=format_key, size=size, system=system)
    line_up(queue, "ABCDEFG"[:size])
    (pod,) = pods(queue)
    given = set(held(pod))
    for _round in range(3):
        if held(pod):
            round_ = pod.rounds.filter(matches__results=None).first() or start_round(pod)
            assert set(tables_of(round_)) <= given
            finish_round(round_)
    assert (bool(given), held(pod)) == (True, [])


def test_a_player_keeps_their_public_name_in_a_pod_of_any_game():
    main, queue = queue_in_hall()
    owner, ada = owner_of(main), make_user("Ada Lovelace")
    game = {"game_key": "other", "format_key": event_game("other").formats[0].key, "game_name": "Chess"}
    save_queue(owner, queue.weekend, queue, size=2, **game)
    register(ada, main, name="Countess")
    join_queue(ada, queue)
    line_up(queue, "B")
    assert (names(pods(queue)[0].entries), pods(queue)[0].game.name) == ("BCountess", "Chess")


def test_a_barred_player_cannot_join_and_one_barred_while_waiting_holds_up_no_pod():
    main, queue = queue_in_hall(size=2)
    register(ada := make_user("Ada"), main)
    join_queue(ada, queue)
    bar_profile(owner_of(main), ada.profiles.get(), "Theft")
    line_up(queue, "BC")
    for again in (lambda: join_queue(ada, queue), lambda: line_up(queue, ["ada"])):
        with refused("barred"):
            again()
    assert ([names(pod.entries) for pod in pods(queue)], names(queue.tickets)) == (["BC"], "")


def test_a_short_pod_offers_the_last_pods_prizes():
    _main, queue = queue_in_hall(size=4)
    owner = owner_of(queue.weekend)
    line_up(queue, "ABCDEF")
    add_prize(owner, pods(queue)[0], first_rank=1, amount=Decimal(5))
    with refused("stale"):
        start_short_pod(owner, queue, seen_count=3)
    pod = start_short_pod(owner, queue, seen_count=2)
    assert (pod.name, names(pod.entries), pod.prizes.get().amount) == ("Draft 2", "EF", 5)


def test_the_fee_is_fixed_while_players_wait_and_a_closed_queue_is_the_desks():
    _main, queue = queue_in_hall(entry_fee=Decimal(10))
    owner, weekend = owner_of(queue.weekend), queue.weekend
    line_up(queue, "A")
    with refused("players_waiting"):
        save_queue(owner, weekend, queue, entry_fee=Decimal(12))
    save_queue(owner, weekend, queue, entry_fee=Decimal(10), is_open=False)
    with refused("queue_closed"):
        join_queue(make_user(), queue)
    line_up(queue, "B")
    save_queue(owner, weekend, queue, size=2)
    assert pods(queue)[0].entry_fee == 10


def test_a_phone_without_an_account_needs_the_desks_code():
    _main, queue = queue_in_hall()
    weekend, phone = queue.weekend, Client()
    path = f"{weekend.get_absolute_url()}queues/{queue.pk}/join/"
    assert weekend.join_code not in phone.get(weekend.get_absolute_url(), {"code": "wrong"}).text
    phone.post(path, {"name": "Zoé", "code": "wrong"})
    assert queue.tickets.count() == 0
    for _tap in range(2):
        phone.post(path, {"name": "Zoé", "code": weekend.join_code})
    assert (names(queue.tickets), queue.tickets.get().user.is_guest) == ("Zoé", True)
    assert "You are number 1." in phone.get(weekend.get_absolute_url()).text


def test_a_place_follows_a_guest_to_their_account_and_goes_with_it():
    _main, queue = queue_in_hall()
    guest, ada = create_guest("Ada"), make_user("Ada")
    join_queue(guest, queue, queue.weekend.join_code)
    adopt_guest(ada, guest)
    assert [row["queue__name"] for row in export_account(ada)["queues"]] == ["Draft"]
    delete_account(ada)
    assert queue.tickets.count() == 0
    assert "Ada" not in str(list(queue.weekend.log.values()))


def test_the_weekends_log_tells_who_changed_a_queue_and_who_lost_a_place(client):
    _main, queue = queue_in_hall(size=2)
    weekend, owner, ada = queue.weekend, owner_of(queue.weekend), make_user("Ada")
    update_weekend(owner, weekend, tables="1-20")
    save_queue(owner, weekend, queue, entry_fee=Decimal(5), currency="CAD", format_key="sealed")
    join_queue(ada, queue)
    leave_queue(ada, queue)
    line_up(queue, "B")
    remove_from_queue(owner, queue.tickets.get())
    line_up(queue, "CD")
    client.force_login(owner)
    text = client.get(f"{weekend.get_absolute_url()}log/").text
    for line in (
        f"{owner.name} added the event “Main”.",
        "Tables: 1-12 → 1-20",
        "Entry fee: – → 5.00 CAD",
        "Ada joined the queue “Draft”.",
        "Ada left the queue “Draft”.",
        f"{owner.name} took B out of the queue “Draft”.",
        "Ronde started the pod “Draft 1”.",
    ):
        assert line in text
