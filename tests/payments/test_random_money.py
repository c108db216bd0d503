"""Random payments, refunds, prizes and merges, held against totals that are kept apart, in whole cents."""

import random
from collections import Counter
from decimal import Decimal

import pytest

from payments.actions import credit, ledger, prizes
from payments.actions.prices import add_price
from payments.models import Method, Payment
from payments.queries.ledger import takings_of
from payments.queries.prizes import awards_of
from tests.support.directory import confirm_everybody
from tests.support.factories import make_event, owner_of, play_round
from tournaments.actions.directory import merge_profiles, undo_merge
from tournaments.actions.drops import drop_entry
from tournaments.actions.entries import mark_paid
from tournaments.actions.events import copy_event, finish_event
from tournaments.actions.latecomers import undrop_entry
from tournaments.actions.registration import add_walk_ins
from web.errors import ActionRefusedError

STEPS = 150


def cents(amount):
    return int(amount * 100)


class Shop:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.past = make_event(walk_ins=3, rounds=1, cut=0, entry_fee=Decimal("7.10"))
        self.owner = owner_of(self.past)
        prizes.add_prize(self.owner, self.past, first_rank=1, last_rank=3, amount=Decimal("4.01"), share=70)
        self.next = copy_event(self.owner, self.past, name="Next", starts_at=self.past.starts_at)
        add_walk_ins(self.owner, self.next, ["P001", "P002", "P003"])
        confirm_everybody(self.next)
        self.member = add_price(self.owner, self.next, "Member", Decimal(3))
        play_round(self.past)
        finish_event(self.owner, self.past)
        self.customers = [credit.open_customer(player) for player in self.past.players.all()]
        self.customers.append(credit.add_customer(self.owner, self.past.organisation, "Another spelling", "EUR"))
        self.gifts, self.known = 0, []

    def step(self):
        pick, owner = self.random.choice, self.owner
        winner, coming = pick(self.past.entries.all()), pick(self.next.entries.all())
        entry, amount, method = pick([winner, coming]), Decimal(self.random.randint(1, 400)) / 100, pick(Method.values)
        people = list(self.past.organisation.profiles.order_by("pk"))
        actions = {
            "pay": lambda: ledger.record_payment(owner, entry, amount, method),
            "spend": lambda: ledger.record_payment(owner, coming, amount, "credit"),
            "refund": lambda: ledger.record_refund(owner, entry, amount, method),
            "correct": lambda: (
                self.known and ledger.correct_payment(owner, Payment.objects.get(pk=pick(self.known)[0]))
            ),
            "mark": lambda: mark_paid(owner, entry, not entry.is_paid),
            "price": lambda: ledger.choose_price(owner, coming, pick([self.member, None])),
            "come or go": lambda: (drop_entry if coming.is_active else undrop_entry)(owner, coming),
            "hand over": lambda: prizes.hand_over(owner, winner),
            "take back": lambda: prizes.take_back_prize(owner, winner),
            "adjust": lambda: self.adjust(pick([amount, -amount])),
            "merge": lambda: credit.merge_customers(owner, *self.random.sample(self.customers, 2)),
            "merge people": lambda: merge_profiles(owner, *self.random.sample(people, 2)),
            "undo merge": lambda: undo_merge(owner, next((each for each in people if each.merged_into), people[0])),
        }
        name = pick(list(actions))
        try:
            actions[name]()
        except ActionRefusedError:
            assert self.lines() == self.known
            return "refused"
        return name

    def adjust(self, amount):
        credit.adjust_credit(self.owner, self.random.choice(self.customers), amount, "")
        self.gifts += cents(amount)

    def lines(self):
        return list(Payment.objects.values_list("pk", "entry", "method", "amount"))

    def check(self):
        lines = self.lines()
        assert lines[: len(self.known)] == self.known
        self.known = lines
        for event in (self.past, self.next):
            takings = takings_of(event)
            for balance in takings.balances:
                own = [(method, cents(amount)) for _pk, entry, method, amount in lines if entry == balance.entry.pk]
                left = cents(balance.bill.amount) - sum(amount for _method, amount in own)
                assert cents(balance.paid) == sum(amount for method, amount in own if method != "waived") >= 0
                assert cents(balance.due) == max(0, left) * balance.entry.is_active
                assert balance.entry.is_paid == (left <= 0)
                assert 0 <= balance.to_refund <= balance.paid
            assert sum(each.net for each in takings.methods) == takings.paid
        held = 0
        for customer in self.past.organisation.customers.prefetch_related("lines"):
            assert customer.balance == sum(line.amount for line in customer.lines.all()) >= 0
            held += cents(customer.balance)
        won = sum(cents(payout.credit) for payout in self.past.payouts.all())
        assert held == self.gifts + won - sum(cents(amount) for *_ids, method, amount in lines if method == "credit")


@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(2))
def test_every_balance_equals_its_ledger(seed):
    shop, done = Shop(seed), Counter()
    for _step in range(STEPS):
        done[shop.step()] += 1
        shop.check()
    assert len(done) == 14, done
    kept = sum(min(each.paid, each.bill.amount) for each in takings_of(shop.past).balances)
    pot = cents(kept) * 70 // 100
    assert sum(cents(award.credit) for award in awards_of(shop.past)) == 3 * 401 + pot
