import random
import re
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from accounts.actions.personal_data import delete_account
from payments.actions.ledger import pay_with_own_credit, record_payment, record_refund, settle_entries
from payments.actions.prizes import add_prize, hand_over, split_prizes, take_back_prize
from payments.amounts import apportion
from payments.queries.prizes import awards_of
from tests.support.directory import confirm_everybody
from tests.support.event_file import bring_in
from tests.support.factories import finish_round, make_event, make_user, owner_of
from tests.support.floor import entry, round_of
from tests.support.money import give_credit
from tournaments.actions.events import copy_event, finish_event, reopen_event
from tournaments.actions.files import export_event
from tournaments.actions.registration import join_as_guest, register
from tournaments.actions.stages import make_cut
from web.errors import ActionRefusedError
from web.text import format_money

pytestmark = pytest.mark.django_db


def played(**details):
    """Ada wins twice, entries 2 and 3 once, and 4 never. Each paid 7.10."""
    event = make_event(players=[make_user("Ada")], walk_ins=3, **{"rounds": 2, "cut": 0} | details, entry_fee="7.10")
    settle_entries(owner_of(event), event, event.entries.all(), "cash")
    finish_round(round_of(event, (1, 3), (2, 4)))
    finish_round(round_of(event, (1, 2), (3, 4)))
    return event, owner_of(event)


def sheet(event):
    return {award.entry.number: (str(award.cash), str(award.credit), award.goods) for award in awards_of(event)}


def test_prizes_by_rank_record_and_share(client):
    event, owner = played()
    add_prize(owner, event, first_rank=1, share=50, goods="A playmat")
    add_prize(owner, event, wins=1, amount=Decimal(1), share=25, is_credit=False)
    assert sheet(event) == {}
    finish_event(owner, event)
    assert sheet(event) == {1: ("0.00", "14.20", "A playmat"), 2: ("4.55", "0.00", ""), 3: ("4.55", "0.00", "")}
    assert "50% of the fees" in client.get(event.get_absolute_url()).text
    with pytest.raises(ActionRefusedError, match="more than 100"):
        add_prize(owner, event, first_rank=2, share=26)
    for terms in ({"amount": 1}, {"first_rank": 1}, {"first_rank": 3, "last_rank": 2, "amount": 1}):
        with pytest.raises(ValidationError):
            add_prize(owner, event, **terms)


def test_a_split_and_a_shared_rank_lose_no_cent():
    event, owner = played(cut=2)
    add_prize(owner, event, first_rank=1, amount=Decimal("10.01"), goods="A playmat")
    make_cut(owner, event)
    finish_event(owner, event)
    assert [(str(each.credit), each.goods) for each in awards_of(event)] == [
        ("5.01", "(A playmat) ÷ 2"),
        ("5.00", "(A playmat) ÷ 2"),
    ]
    split_prizes(owner, event, list(event.entries.all()))
    assert [str(each.credit) for each in awards_of(event)] == ["2.51", "2.50", "2.50", "2.50"]


def test_a_split_in_agreed_amounts_keeps_the_total(client):
    event, owner = played()
    add_prize(owner, event, first_rank=1, amount=Decimal(20))
    add_prize(owner, event, first_rank=2, amount=Decimal(10), is_credit=False)
    finish_event(owner, event)
    pair = [award.entry for award in awards_of(event)]
    for amounts, cause in (
        ([18, 13], "add up to 31"),
        ([30], "each entry"),
        ([31, -1], "An amount"),
        ([0, 0], "An amount"),
    ):
        with pytest.raises(ActionRefusedError, match=cause):
            split_prizes(owner, event, pair, list(map(Decimal, amounts)))
    client.force_login(owner)
    typed = {f"amount_{each.number}": amount for each, amount in zip(pair, ("17,99", "12.01"), strict=True)}
    client.post(reverse("payments:split", args=[event.slug]), {"entries": [each.number for each in pair], **typed})
    assert list(sheet(event).values()) == [("6.00", "11.99", ""), ("4.00", "8.01", "")]
    page = reverse("payments:payouts", args=[event.slug])
    assert "was agreed" not in client.get(page).text
    add_prize(owner, event, wins=2, amount=Decimal(30))
    assert [str(award.cash + award.credit) for award in awards_of(event)] == ["35.98", "24.02"]
    assert "17.99\u00a0€ was agreed" in client.get(page).text


def test_apportioning_loses_no_cent_and_a_part_of_the_total_never_exceeds_its_weight():
    draw = random.Random(1).randint
    for _case in range(500):
        weights = [Decimal(draw(0, 40)) / 100 for _member in range(draw(1, 6))]
        amount = Decimal(draw(0, int(sum(weights) * 100))) / 100
        parts = apportion(amount, weights)
        assert sum(parts) == amount
        assert all(0 <= part <= weight for part, weight in zip(parts, weights, strict=True))


def test_credit_that_is_won_once_pays_the_next_entry():
    event, owner = played()
    add_prize(owner, event, first_rank=1, amount=Decimal(10))
    finish_event(owner, event)
    seen = awards_of(event)[0].version
    add_prize(owner, event, wins=2, goods="A booster")
    with pytest.raises(ActionRefusedError, match="meanwhile"):
        hand_over(owner, entry(event, 1), seen_version=seen)
    hand_over(owner, entry(event, 1))
    with pytest.raises(ActionRefusedError, match="already"):
        hand_over(owner, entry(event, 1))

    ada = entry(event, 1).players.get().user
    weeks = [register(ada, copy_event(owner, event, name="Next", starts_at=event.starts_at)) for _week in range(2)]
    assert [str(pay_with_own_credit(ada, each.players.get()).amount) for each in weeks] == ["7.10", "2.90"]
    with pytest.raises(ActionRefusedError, match="only"):
        record_payment(owner, weeks[1], Decimal("0.01"), "credit")
    with pytest.raises(ActionRefusedError, match="only"):
        take_back_prize(owner, entry(event, 1))
    with pytest.raises(ActionRefusedError, match="At most"):
        record_refund(owner, weeks[0], Decimal(1), "cash")
    record_refund(owner, weeks[0], Decimal(1), "credit")
    assert ada.profiles.get().customers.get().balance == 1

    reopen_event(owner, event)
    assert [each.differs for each in awards_of(event)] == [True]
    delete_account(ada)
    assert list(event.organisation.customers.values_list("profile__name", "balance")) == [(ada.deletion_alias, 1)]


def test_typing_a_name_does_not_spend_its_credit():
    event, owner = played()
    give_credit(entry(event, 2), 20)
    following = copy_event(owner, event, name="Next", starts_at=event.starts_at)
    guest = join_as_guest(following, "p001")
    with pytest.raises(ActionRefusedError, match="no credit"):
        pay_with_own_credit(guest, guest.players.get())
    confirm_everybody(following)
    record_payment(owner, entry(following, 1), Decimal("7.10"), "credit")
    assert event.organisation.customers.get().balance == Decimal("12.90")


def test_the_sheet_says_when_a_prizes_credit_stayed_on_another_site(client):
    laptop, owner = played()
    add_prize(owner, laptop, first_rank=1, amount=Decimal(10))
    finish_event(owner, laptop)
    hand_over(owner, entry(laptop, 1))
    event = bring_in(export_event(owner, laptop))
    client.force_login(owner_of(event))
    page = f"{event.get_absolute_url()}payouts/"
    assert "carries no store credit" in client.get(page).text
    client.post(f"{page}1/", {"undo": ""})
    client.post(f"{page}1/")
    assert "carries no store credit" not in client.get(page).text
    assert event.organisation.customers.get().balance == 10


def test_the_takings_say_what_cash_is_left_once_prizes_are_handed_over(client):
    event, owner = played()
    add_prize(owner, event, first_rank=1, amount=Decimal(12), is_credit=False)
    add_prize(owner, event, first_rank=1, amount=Decimal(3))
    finish_event(owner, event)
    client.force_login(owner)
    page = reverse("payments:takings", args=[event.slug])
    hand_over(owner, entry(event, 1))
    assert f"{format_money(Decimal('16.40'), 'EUR')}</strong>Cash after prizes" in client.get(page).text
    take_back_prize(owner, entry(event, 1))
    assert "Cash after prizes" not in client.get(page).text


def test_control_shows_the_leaders_then_leads_to_the_prizes(client):
    event, owner = played()
    add_prize(owner, event, first_rank=1, share=50)
    client.force_login(owner)
    control = reverse("tournaments:control", args=[event.slug])
    before = client.get(control).text
    finish_event(owner, event)
    after = client.get(control).text
    assert re.search(r'Standings after round 2</h2>.*?<th scope="row">(.*?)<', before, re.DOTALL)[1] == "Ada"
    assert ("Hand over the prizes" in before, "Hand over the prizes" in after) == (False, True)
