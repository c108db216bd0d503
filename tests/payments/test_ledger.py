import csv
import io
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from payments.actions.ledger import choose_price, correct_payment, record_payment, record_refund
from payments.actions.prices import add_price
from payments.queries.exports import event_ledger_rows, organisation_ledger_rows
from payments.queries.ledger import balance_of, takings_of
from shop.actions.front import update_storefront
from tests.support.api import Api, failure
from tests.support.browser import form_on
from tests.support.event_file import bring_in, repack, rows_in
from tests.support.factories import make_event, make_user, owner_of, start_round
from tests.support.floor import entry
from tournaments.actions.drops import drop_entry
from tournaments.actions.entries import mark_paid, remove_absent
from tournaments.actions.events import cancel_event, copy_event, update_event
from tournaments.actions.files import export_event, import_event
from tournaments.actions.latecomers import undrop_entry
from tournaments.actions.registration import add_walk_ins, import_roster, register
from web.errors import ActionRefusedError

pytestmark = pytest.mark.django_db

FEE = Decimal("7.10")
HOUR = timedelta(hours=1)


def totals(event):
    event.refresh_from_db()
    found = takings_of(event)
    return [str(each) for each in (found.paid, found.due, found.to_refund)]


def pay(event, number, amount=FEE, method="cash"):
    return record_payment(owner_of(event), entry(event, number), Decimal(amount), method)


def test_part_payments_add_up_and_the_paid_field_works_both_ways():
    event = make_event(walk_ins=3, entry_fee=FEE)
    api, base = Api(owner_of(event)), f"events/{event.slug}/"
    for amount, method in (("0.10", "cash"), ("0.20", "cash"), ("6.80", "card")):
        assert api("POST", f"{base}entries/1/payments/", {"amount": amount, "method": method}).status_code == 201
    pay(event, 2, "3")
    assert [each["is_paid"] for each in api.get(f"{base}desk/")["results"]] == [True, False, False]
    assert api("PATCH", f"{base}entries/2/", {"is_paid": True}).json()["is_paid"] is True
    takings = api.get(f"{base}takings/")
    assert [takings[name] for name in ("paid", "due", "to_refund")] == ["14.20", "7.10", "0.00"]
    assert {each["method"]: each["net"] for each in takings["methods"]} == {
        "cash": "3.30",
        "card": "6.80",
        "other": "4.10",
    }
    assert api("PATCH", f"{base}entries/2/", {"is_paid": False}).json()["is_paid"] is False
    assert [str(line.amount) for line in entry(event, 2).payments.all()] == ["3.00", "4.10", "-4.10"]


def test_bad_amounts_change_nothing():
    event = make_event(walk_ins=1, entry_fee=FEE)
    api, path = Api(owner_of(event)), f"events/{event.slug}/entries/1/payments/"
    for amount in ("0", "-1", "1.005", "NaN", "Infinity", "1e30", "seven", "", None, True, [1]):
        assert api("POST", path, {"amount": amount, "method": "cash"}).status_code == 400, amount
    assert api("POST", path, {"amount": "1", "method": "gold"}).status_code == 400
    assert failure(api("POST", path, {"amount": "7.11", "method": "cash"})) == (409, "more_than_owed")
    assert failure(api("POST", path, {"amount": "1", "method": "credit"})) == (409, "not_enough_credit")
    assert (event.payments.count(), event.organisation.customers.count()) == (0, 0)


def test_a_form_sent_twice_is_recorded_once_and_the_seat_follows(client):
    ada = make_user("Ada")
    event = make_event(players=[ada], entry_fee=FEE)
    base, phone = event.get_absolute_url(), type(client)()
    phone.force_login(ada)
    client.force_login(owner_of(event))
    seat = phone.get(f"{base}seat/")
    assert "7.10\u00a0€ to pay" in seat.text
    form = form_on(client.get(f"{base}money/1/"), "amount") | {"amount": "2,50"}
    replies = [client.post(f"{base}money/1/pay/", form, follow=True).text for _click in range(2)]
    assert ["recorded meanwhile" in text for text in replies] == [False, True]
    assert "4.60\u00a0€ to pay" in phone.get(f"{base}seat/").text
    assert "4.60\u00a0€ to pay" in client.get(f"{base}desk/").text
    for _click in range(2):
        client.post(f"{base}money/settle/", {"entries": [1], "method": "card"})
    client.post(f"{base}desk/1/paid/", {"undo": "1"})
    assert list(event.payments.values_list("method", "amount")) == [("cash", Decimal("2.5")), ("card", Decimal("4.6"))]


def test_refunds_are_due_by_the_deadline_and_to_all_if_the_event_is_cancelled():
    event = make_event(walk_ins=5, capacity=3, entry_fee=FEE, refund_deadline=timezone.now() + HOUR)
    owner = owner_of(event)
    for number in (1, 2, 5):
        pay(event, number)
    pay(event, 3, method="waived")
    drop_entry(owner, entry(event, 1))
    assert totals(event) == ["21.30", "7.10", "7.10"]
    event.entries.filter(number=1).update(withdrawn_at=timezone.now() - 2 * HOUR)
    update_event(owner, event, refund_deadline=timezone.now() - HOUR)
    drop_entry(owner, entry(event, 5))
    drop_entry(owner, entry(event, 2))
    assert [balance_of(entry(event, number)).to_refund for number in (1, 2, 5)] == [FEE, 0, FEE]
    record_refund(owner, entry(event, 1), FEE, "cash")
    with pytest.raises(ActionRefusedError, match="At most"):
        record_refund(owner, entry(event, 1), Decimal("0.01"), "cash")
    cancel_event(owner, event)
    assert totals(event) == ["14.20", "0.00", "14.20"]


def test_the_absent_lose_their_fee_after_the_deadline_and_those_left_waiting_do_not():
    event = make_event(walk_ins=4, capacity=2, entry_fee=FEE, check_in="desk", refund_deadline=timezone.now() - HOUR)
    pay(event, 1)
    pay(event, 4)
    event.entries.filter(number=1).update(checked_in_at=None)
    remove_absent(owner_of(event), event)
    assert totals(event) == ["14.20", "14.20", "0.00"]
    # Joining the waiting list afterwards does not win the fee back.
    undrop_entry(owner_of(event), entry(event, 1))
    assert entry(event, 1).status == "waiting"
    start_round(event)
    assert totals(event) == ["14.20", "14.20", "7.10"]


def test_prices_early_chosen_and_kept_once_paid():
    event = make_event(walk_ins=3, entry_fee=Decimal(10))
    owner = owner_of(event)
    add_price(owner, event, "Early", Decimal(8), timezone.now())
    member = add_price(owner, event, "Member", Decimal(5))
    add_walk_ins(owner, event, ["Late", "Later"])
    pay(event, 1, 8)
    pay(event, 4, 10)
    choose_price(owner, entry(event, 1), member)
    choose_price(owner, entry(event, 2), member)
    update_event(owner, event, entry_fee=Decimal(12))
    balances = [balance_of(entry(event, number)) for number in range(1, 6)]
    assert [(each.due, each.to_refund) for each in balances] == [(0, 3), (5, 0), (8, 0), (0, 0), (12, 0)]
    with pytest.raises(ActionRefusedError, match="currency"):
        update_event(owner, event, currency="USD")
    event.refresh_from_db()
    copy = copy_event(owner, event, name="Next", starts_at=event.starts_at + 24 * HOUR)
    assert copy.prices.get(name="Early").until == event.prices.get(name="Early").until + 24 * HOUR


def test_a_line_is_never_changed_and_is_corrected_once():
    event = make_event(walk_ins=1, entry_fee=FEE)
    line = pay(event, 1)
    with pytest.raises(TypeError):
        line.save()
    correct_payment(owner_of(event), line)
    with pytest.raises(ActionRefusedError, match="already cancelled"):
        correct_payment(owner_of(event), line)
    assert (totals(event), takings_of(event).methods, entry(event, 1).is_paid) == (["0.00", "7.10", "0.00"], [], False)


def test_a_rosters_paid_column_is_entered_once():
    event = make_event(entry_fee=FEE)
    for _again in range(2):
        import_roster(owner_of(event), event, "Nom;Payé\nZoé Martin;Oui\nLéo Petit;non\nAda Byron;X\nSam Roux;demain\n")
    assert [each.name for each in event.entries.filter(is_paid=True)] == ["Ada Byron", "Zoé Martin"]
    assert totals(event) == ["14.20", "14.20", "0.00"]


def test_the_ledger_travels_and_an_older_files_marks_become_payments():
    event = make_event(walk_ins=3, entry_fee=FEE)
    owner = owner_of(event)
    mark_paid(owner, entry(event, 1))
    correct_payment(owner, pay(event, 2))
    pay(event, 2, 2)
    data = export_event(owner, event)
    assert totals(bring_in(data)) == totals(event) == ["9.10", "12.20", "0.00"]
    older = bring_in(repack([row for row in rows_in(data) if not row["table"].startswith("payments.")]))
    assert list(older.payments.values_list("entry__number", "amount", "actor_name")) == [(1, FEE, "Owner")]


def test_the_accountants_export_adds_up_to_the_takings(client):
    event = make_event(walk_ins=3, entry_fee=FEE)
    pay(event, 1)
    pay(event, 2, method="waived")
    record_refund(owner_of(event), entry(event, 1), Decimal(2), "cash")
    client.force_login(owner_of(event))
    whole = f"{event.organisation.get_absolute_url()}money/ledger.csv"
    for address in (f"{event.get_absolute_url()}money/ledger.csv", whole):
        rows = csv.DictReader(io.StringIO(client.get(address).content.decode("utf-8-sig")))
        assert [row["Amount"] for row in rows] == ["7.10", "", "-2.00"]
    assert len(client.get(whole, {"last": "2001-01-01"}).content.splitlines()) == 1


def test_an_event_that_comes_back_from_a_laptop_counts_once_for_the_accountant():
    event = make_event(walk_ins=2, entry_fee=FEE)
    pay(event, 1)
    laptop = bring_in(export_event(owner_of(event), event))
    pay(laptop, 2, 3)
    back = import_event(owner_of(event), event.organisation, export_event(owner_of(laptop), laptop))
    for rows in (organisation_ledger_rows(event.organisation), event_ledger_rows(back)):
        assert [row[5] for row in rows[1:]] == [FEE, 3]


def test_a_receipt_has_the_shops_address_and_the_payers_real_name(client):
    event = make_event(entry_fee=FEE)
    update_storefront(owner_of(event), event.organisation, address="3 rue des Lices")
    register(make_user("Ada King"), event, name="Countess")
    client.force_login(owner_of(event))
    receipt = client.get(f"{event.get_absolute_url()}money/1/receipt/").text.partition('<dl class="facts">')[2]
    assert [words in receipt for words in ("3 rue des Lices", "Ada King", "Countess")] == [True, True, False]


def test_what_is_paid_on_the_waiting_list_is_owed_back_even_after_a_late_withdrawal():
    ada = make_user("Ada")
    event = make_event(players=[ada], walk_ins=2, capacity=2, entry_fee=FEE, refund_deadline=timezone.now() - HOUR)
    drop_entry(ada, entry(event, 1))
    assert register(ada, event).status == "waiting"
    pay(event, 1)
    drop_entry(ada, entry(event, 1))
    assert totals(event) == ["7.10", "14.20", "7.10"]
