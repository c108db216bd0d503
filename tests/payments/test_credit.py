"""Store credit belongs to a profile, and follows merges and corrections by new lines."""

from decimal import Decimal

import pytest

from payments.actions.credit import adjust_credit
from payments.actions.ledger import correct_payment, pay_with_own_credit, record_payment
from payments.actions.prizes import add_prize, hand_over, take_back_prize
from payments.models import CreditLine, Customer
from tests.support.api import Api, failure
from tests.support.directory import next_event, walk_in
from tests.support.factories import make_event, make_user, owner_of, play_round
from tests.support.money import give_credit
from tournaments.actions.directory import identify_player, merge_profiles, undo_merge
from tournaments.actions.events import finish_event
from tournaments.actions.guests import adopt_guest
from tournaments.actions.registration import join_as_guest, register
from web.errors import ActionRefusedError


@pytest.fixture
def first(db):
    return make_event()


def balances():
    customers = list(Customer.objects.order_by("pk"))
    assert all(each.balance == sum(line.amount for line in each.lines.all()) for each in customers)
    return [each.balance for each in customers]


def win(event, player, amount):
    """The player, who registered first, wins the event and that much credit."""
    owner = owner_of(event)
    walk_in(event, f"Rival {event.pk}")
    add_prize(owner, event, first_rank=1, amount=Decimal(amount))
    play_round(event)
    finish_event(owner, event)
    hand_over(owner, player.entry)


def test_undoing_a_merge_gives_the_credit_back_by_new_lines(first):
    owner, short, full = owner_of(first), walk_in(first, "Emma D."), walk_in(next_event(first), "Emma Dupont")
    old, kept = give_credit(short.entry, 12), give_credit(full.entry, 5)
    later = walk_in(next_event(first, entry_fee=Decimal(4)), "Emma D.")
    merge_profiles(owner, short.profile, full.profile)
    assert balances() == [0, 17]
    lines = list(CreditLine.objects.values())

    record_payment(owner, later.entry, Decimal(4), "credit")
    adjust_credit(owner, old, Decimal(-6), "From a page left open")
    with pytest.raises(ActionRefusedError, match=r"spent 1\s€"):
        undo_merge(owner, short.profile)
    assert (balances(), full.profile.players.count()) == ([0, 7], 3)
    adjust_credit(owner, kept, Decimal(6), "")
    undo_merge(owner, short.profile)

    assert balances() == [8, 5]
    assert list(CreditLine.objects.values())[: len(lines)] == lines


def test_a_correction_after_a_merge_reaches_the_person(first):
    owner, short = owner_of(first), walk_in(next_event(first, entry_fee=Decimal(4)), "Emma D.")
    give_credit(short.entry, 4)
    line = record_payment(owner, short.entry, Decimal(4), "credit")
    merge_profiles(owner, short.profile, walk_in(first, "Emma Dupont").profile)
    correct_payment(owner, line)
    assert balances() == [0, 4]


def test_a_prize_leaves_with_the_namesake_who_won_it(first):
    owner, second = owner_of(first), next_event(first, rounds=1, cut=0)
    give_credit(walk_in(first, "Alex").entry, 20)
    win(second, other := walk_in(second, "Alex"), 7)
    identify_player(owner, other, None)
    assert balances() == [20, 7]
    take_back_prize(owner, other.entry)
    assert balances() == [20, 0]


def test_taking_a_name_then_an_account_gives_only_ones_own_prize(first):
    second, thief = next_event(first, rounds=1, cut=0), make_user("Emma")
    give_credit(walk_in(first, "Emma").entry, 20)
    guest = join_as_guest(second, "Emma")
    win(second, guest.players.get(), 3)
    adopt_guest(thief, guest)
    entry = register(thief, next_event(first, entry_fee=Decimal(10)))
    assert pay_with_own_credit(thief, entry.players.get()).amount == 3
    assert balances() == [20, 0]


def test_the_desk_confirms_a_name_before_it_spends_the_credit(first, client):
    give_credit(walk_in(first, "Emma").entry, 20)
    again = walk_in(next_event(first, entry_fee=Decimal(5)), "Emma")
    base, payment = again.event.get_absolute_url(), {"amount": "5", "method": "credit", "seen_lines": 0}
    client.force_login(owner_of(first))
    assert "Confirm who Emma is first" in client.post(f"{base}money/1/pay/", payment, follow=True).text
    path = f"events/{again.event.slug}/entries/1/"
    api = Api(owner_of(first))
    assert failure(api("POST", f"{path}payments/", {"amount": "5", "method": "credit"}))[1] == "unconfirmed"
    assert api("POST", f"{path}payments/", {"amount": "1", "method": "cash"}).status_code == 201
    assert failure(api("POST", f"{path}refunds/", {"amount": "1", "method": "credit"}))[1] == "unconfirmed"
    payment |= {"amount": "4", "seen_lines": 1}
    assert balances() == [20]
    client.post(f"{base}desk/who-is-who/confirm/", {"seen_match": f"{again.pk}:{again.profile_id}"})
    client.post(f"{base}money/1/pay/", payment)
    assert balances() == [16]
