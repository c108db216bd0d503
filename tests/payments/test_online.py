"""Each test ends by holding the ledger against the money that the stand-in kept."""

import gzip
import json
import os
import subprocess
import sys
from datetime import timedelta
from decimal import Decimal
from zipfile import ZipFile, is_zipfile

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone
from stripe import WebhookSignature

from accounts.actions.personal_data import delete_account
from payments.actions import online
from payments.actions.ledger import correct_payment, record_payment, record_refund
from payments.models import Checkout, Hold, OnlineRefund, StripeAccount
from payments.queries.ledger import balance_of, takings_of
from ronde.backups.automatic import take_snapshot
from ronde.backups.restoring import restore_backup
from ronde.backups.writing import write_backup
from tests.support.api import Api, failure
from tests.support.event_file import rows_in
from tests.support.factories import make_event, make_user, owner_of
from tests.support.processes import environment
from tests.support.stripe import KEY, WEBHOOK_SECRET
from tournaments.actions.directory import bar_profile
from tournaments.actions.drops import drop_entry
from tournaments.actions.entries import mark_paid
from tournaments.actions.events import cancel_event
from tournaments.actions.files import export_event
from tournaments.actions.registration import register
from tournaments.models import Event
from web.errors import ActionRefusedError

FEE = Decimal("7.10")


@pytest.fixture
def event(db, stripe):
    """One place is left."""
    event = make_event(walk_ins=1, capacity=2, entry_fee=FEE, requires_prepayment=True)
    online.connect_stripe(owner_of(event), event.organisation, KEY, WEBHOOK_SECRET)
    yield event
    assert sum(line.amount for line in event.payments.filter(method="online")) * 100 == stripe.kept()


def join(event, name="Ada"):
    return register(make_user(name), event)


def checkout(entry):
    player = entry.players.get()
    return online.start_checkout(player.user, player).session_id


def later(*, holds_end=False):
    Checkout.objects.exclude(check_at=None).update(check_at=timezone.now())
    if holds_end:
        Hold.objects.exclude(until=None).update(until=timezone.now() - timedelta(seconds=1))
    online.tend_online_payments()


def state(entry):
    entry.refresh_from_db()
    return entry.status, entry.is_paid


def notify(event, kind, about, secret=WEBHOOK_SECRET):
    body = json.dumps({"id": "evt_1", "object": "event", "type": kind, "data": {"object": about}})
    headers = {"Stripe-Signature": WebhookSignature.generate_signature_header(body, secret)}
    address = f"{event.organisation.get_absolute_url()}money/stripe/webhook/"
    return Client(enforce_csrf_checks=True).post(address, body, "application/json", headers=headers).status_code


def paid_entry(event, stripe):
    ada = join(event)
    stripe.pay(checkout(ada))
    later()
    return ada


def test_of_two_payers_for_the_last_place_only_its_holder_can_pay(event, stripe):
    ada, basile = join(event), join(event, "Basile")
    page = checkout(ada)
    assert checkout(ada) == page
    with pytest.raises(ActionRefusedError, match="nothing to pay"):
        checkout(basile)
    later(holds_end=True)
    assert not stripe.pay(page)
    assert stripe.pay(checkout(basile))
    later(holds_end=True)
    assert (state(ada), state(basile), stripe.kept()) == (("withdrawn", False), ("active", True), 710)


@pytest.mark.parametrize("is_taken", [False, True])
def test_a_payment_after_its_hold_gets_the_place_back_or_is_refunded(event, stripe, client, is_taken):
    ada = join(event)
    stripe.pay(page := checkout(ada), at_once=False)
    later(holds_end=True)
    assert state(ada) == ("withdrawn", False)
    if is_taken:
        join(event, "Basile")
    stripe.clear(page)
    later()
    assert (state(ada), stripe.kept()) == ((("withdrawn", False), 0) if is_taken else (("active", True), 710))
    client.force_login(owner_of(event))
    assert ("Paid, but no place left" in client.get(f"{event.get_absolute_url()}money/").text) == is_taken


def test_a_direct_debit_that_fails_lets_the_player_try_again(event, stripe):
    ada = join(event)
    stripe.pay(page := checkout(ada), at_once=False)
    with pytest.raises(ActionRefusedError, match="under way"):
        checkout(ada)
    stripe.sessions[page]["outcome"] = "requires_payment_method"
    assert checkout(ada) != page


def test_webhooks_may_repeat_and_come_in_any_order_but_must_be_signed(event, stripe):
    ada = join(event)
    session = stripe.sessions[checkout(ada)]
    assert notify(event, "checkout.session.completed", session | {"payment_status": "paid"}) == 200
    stripe.pay(session["id"])
    assert notify(event, "checkout.session.completed", session, "whsec_anothersecret") == 400
    assert state(ada) == ("active", False)
    refund = stripe.refund(session["payment_intent"], 100)
    kinds = ("refund.updated", "checkout.session.expired", "checkout.session.completed", "refund.created")
    for kind in kinds * 2:
        assert notify(event, kind, refund if "refund" in kind else session) == 200
    assert [line.amount for line in event.payments.all()] == [FEE, -1]


def test_while_stripe_is_down_the_place_is_kept_and_a_refund_waits(event, stripe):
    ada = join(event)
    stripe.pay(page := checkout(ada))
    stripe.is_down = True
    later(holds_end=True)
    assert (notify(event, "checkout.session.completed", stripe.sessions[page]), state(ada)) == (503, ("active", False))
    with pytest.raises(ActionRefusedError, match="does not answer"):
        checkout(ada)
    stripe.is_down = False
    later()
    assert state(ada) == ("active", True)
    stripe.is_down = True
    online.send_refund(owner_of(event), ada, Decimal(2))
    stripe.is_down, stripe.loses_answers = False, True
    later()
    stripe.answers.clear()
    later()
    assert (stripe.kept(), OnlineRefund.objects.get().status) == (510, "succeeded")


def test_a_refund_that_fails_is_due_again(event, stripe):
    ada, owner = paid_entry(event, stripe), owner_of(event)
    drop_entry(owner, ada)
    online.send_refund(owner, ada, FEE)
    with pytest.raises(ActionRefusedError, match="At most"):
        online.send_refund(owner, ada, FEE)
    assert takings_of(event).to_refund == 0
    stripe.refunds[0]["status"] = "failed"
    for _again in range(2):
        later()
    assert (takings_of(event).to_refund, event.log.filter(change="payment.refund_failed").count()) == (FEE, 1)
    online.send_refund(owner, ada, FEE)
    assert stripe.kept() == 0


DYING_WORKER = """
import sys, django
from django.conf import settings
from django.db import connection
settings.DATABASES["default"]["NAME"], settings.STRIPE_API_URL, fatal = sys.argv[1:]
django.setup()
from payments.actions.online import tend_online_payments

def wait_to_be_killed(execute, sql, *arguments):
    if sql.startswith(fatal):
        print("about to record", flush=True)
        sys.stdin.read()
    return execute(sql, *arguments)

with connection.execute_wrapper(wait_to_be_killed):
    tend_online_payments()
"""


@pytest.fixture
def kill_a_worker_at(settings, stripe, tmp_path):
    """Starts the periodic task in a process of its own, and kills it just before a statement."""

    def kill_at(statement):
        Checkout.objects.update(check_at=timezone.now())
        own = {"RONDE_SECRET_KEY": settings.SECRET_KEY, "DATABASE_URL": os.environ.get("DATABASE_URL", "")}
        env = environment(tmp_path, DJANGO_SETTINGS_MODULE="ronde.settings", **own)
        command = [sys.executable, "-c", DYING_WORKER, str(connection.settings_dict["NAME"]), stripe.url, statement]
        with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:
            said = worker.stdout.readline()
            worker.kill()
        assert (said, worker.returncode != 0) == ("about to record\n", True)

    return kill_at


@pytest.mark.django_db(transaction=True)
def test_a_kill_between_a_charge_or_a_refund_and_its_record_loses_nothing(event, stripe, kill_a_worker_at):
    ada = join(event)
    stripe.pay(checkout(ada))
    kill_a_worker_at('UPDATE "payments_checkout"')
    assert (event.payments.count(), stripe.kept()) == (0, 710)
    with pytest.raises(ActionRefusedError, match="nothing to pay"):
        checkout(ada)
    assert (state(ada), len(stripe.sessions)) == (("active", True), 1)

    stripe.is_down = True
    online.send_refund(owner_of(event), ada, Decimal(2))
    stripe.is_down = False
    kill_a_worker_at('UPDATE "payments_onlinerefund"')
    assert (OnlineRefund.objects.get().status, stripe.kept()) == ("pending", 510)
    stripe.answers.clear()
    later()
    assert (OnlineRefund.objects.get().status, stripe.kept()) == ("succeeded", 510)


@pytest.mark.django_db(transaction=True)
def test_a_backup_has_no_key_and_a_payment_under_way_outlives_its_restore(event, stripe, client, tmp_path):
    ada, owner = join(event), owner_of(event)
    page = checkout(ada)
    with connection.cursor() as cursor:
        cursor.execute("SELECT secret_key, webhook_secret FROM payments_stripeaccount")
        stored = [each.encode() for each in cursor.fetchone()]
    # The former values may now lie in free pages.
    online.connect_stripe(owner, event.organisation, KEY, WEBHOOK_SECRET)
    write_backup(backup := tmp_path / "site.zip")
    for path in (backup, take_snapshot("daily")):
        if is_zipfile(path):
            with ZipFile(path) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        else:
            content = gzip.decompress(path.read_bytes())
        assert page.encode() in content
        assert [secret for secret in (*stored, b"fernet:", b"standin") if secret in content] == []

    restore_backup(backup, replace=True)
    stripe.pay(page)
    later(holds_end=True)
    assert state(ada) == ("active", False)
    client.force_login(owner)
    home, shop = event.get_absolute_url(), event.organisation.get_absolute_url()
    pages = (f"{home}control/", f"{home}money/", f"{shop}money/", f"{shop}money/stripe/")
    assert [path for path in pages if "keys are missing" not in client.get(path).text] == []
    online.connect_stripe(owner, event.organisation, KEY)
    online.tend_online_payments()
    assert (state(ada), "keys are missing" in client.get(pages[0]).text) == (("active", True), False)


def test_a_hold_starts_again_once_the_missing_keys_are_back(event, stripe):
    ada = join(event)
    StripeAccount.objects.update(secret_key="")
    later(holds_end=True)
    with pytest.raises(ActionRefusedError, match="paused"):
        checkout(ada)
    online.connect_stripe(owner_of(event), event.organisation, KEY)
    later()
    assert (state(ada), Hold.objects.get().until > timezone.now()) == (("active", False), True)


def test_what_was_also_paid_at_the_till_goes_back(event, stripe):
    ada = join(event)
    page = checkout(ada)
    record_payment(owner_of(event), ada, Decimal(5), "cash")
    stripe.pay(page)
    later()
    assert (balance_of(ada).paid, stripe.kept()) == (FEE, 210)


def test_stripes_lines_are_not_changed_by_hand(event, stripe):
    ada, owner = paid_entry(event, stripe), owner_of(event)
    for attempt in (lambda: mark_paid(owner, ada, paid=False), lambda: record_refund(owner, ada, FEE, "online")):
        with pytest.raises(ActionRefusedError, match="Stripe"):
            attempt()


def test_keys_are_checked_encrypted_and_never_given_back(event, stripe, client):
    owner = owner_of(event)
    api, path = Api(owner), f"organisations/{event.organisation.slug}/stripe/"
    for keys in ({"secret_key": "pk_test_publishable"}, {"secret_key": "sk_test_unknownkey"}, {"webhook_secret": "x"}):
        assert failure(api("PUT", path, keys)) == (409, "bad_key")
    assert StripeAccount.objects.get().secret_key == KEY
    client.force_login(owner)
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM payments_stripeaccount")
        stored = cursor.fetchall()
    page = client.get(f"{event.organisation.get_absolute_url()}money/stripe/").text
    assert "standin" not in repr([stored, page, api.get(path), rows_in(export_event(owner, event))])
    session = checkout(join(event))
    online.disconnect_stripe(owner, event.organisation)
    assert not stripe.pay(session)


@pytest.mark.parametrize("fate", ["barred", "erased"])
def test_a_late_payment_of_somebody_who_cannot_come_back_is_recorded_and_refunded(event, stripe, fate):
    ada = join(event)
    stripe.pay(page := checkout(ada), at_once=False)
    later(holds_end=True)
    player = ada.players.get()
    bar_profile(owner_of(event), player.profile, "Rude") if fate == "barred" else delete_account(player.user)
    stripe.clear(page)
    later()
    assert (state(ada), [line.amount for line in ada.payments.all()]) == (("withdrawn", False), [FEE, -FEE])


def test_somebody_who_was_refunded_twice_does_not_lower_what_others_are_owed(event, stripe):
    ada, owner = join(event), owner_of(event)
    stripe.pay(page := checkout(ada))
    later()
    record_payment(owner, event.entries.get(number=1), FEE, "cash")
    cancel_event(owner, event)
    record_refund(owner, event.entries.get(pk=ada.pk), FEE, "cash")
    stripe.refund(f"pi_{page}", 710)
    later()
    assert (takings_of(event).paid, takings_of(event).to_refund) == (0, FEE)


def test_a_payment_that_the_key_no_longer_knows_is_not_asked_for_every_minute(event, stripe, monkeypatch):
    stripe.pay(checkout(join(event)))
    later()
    monkeypatch.setattr(stripe, "answer", lambda *_request: (404, {"error": {"type": "invalid_request_error"}}))
    later()
    assert Checkout.objects.get().check_at > timezone.now() + timedelta(hours=1)


def test_a_key_that_could_not_read_a_payment_is_refused(event, stripe, monkeypatch):
    answer, owner = stripe.answer, owner_of(event)
    checkout(join(event))
    for hidden, status, cause in (("payment_intents", 403, "read access"), ("cs_test", 404, "Disconnect Stripe first")):

        def restricted(method, path, given, hidden=hidden, status=status):
            refusal = status, {"error": {"type": "invalid_request_error"}}
            return refusal if hidden in path else answer(method, path, given)

        monkeypatch.setattr(stripe, "answer", restricted)
        with pytest.raises(ActionRefusedError, match=cause):
            online.connect_stripe(owner, event.organisation, KEY)


def test_a_refund_made_at_stripe_while_the_keys_are_missing_counts_once(event, stripe):
    ada, owner = paid_entry(event, stripe), owner_of(event)
    StripeAccount.objects.update(secret_key="")
    stripe.refund(Checkout.objects.get().payment_intent, 710)
    with pytest.raises(ActionRefusedError, match="through Stripe"):
        record_refund(owner, ada, FEE, "online")
    online.connect_stripe(owner, event.organisation, KEY)
    later()
    assert [line.amount for line in ada.payments.all()] == [FEE, -FEE]


def test_the_last_owners_keys_go_with_their_account_once_no_money_is_under_way(event, stripe):
    ada, owner = paid_entry(event, stripe), owner_of(event)
    cancel_event(owner, event)
    stripe.is_down = True
    online.send_refund(owner, ada, FEE)
    with pytest.raises(ActionRefusedError, match="under way"):
        delete_account(owner)
    stripe.is_down = False
    later()
    delete_account(owner)
    assert (StripeAccount.objects.exists(), Checkout.objects.get().check_at, stripe.kept()) == (False, None, 0)


def test_one_press_sends_every_refund_that_is_due_and_no_more_than_the_page_showed(event, stripe, client):
    owner, page = owner_of(event), f"{event.get_absolute_url()}money/"
    Event.objects.update(capacity=None)
    ada, basile, chloe = paid_entry(event, stripe), join(event, "Basile"), join(event, "Chloé")
    record_payment(owner, basile, Decimal(5), "cash")
    for entry in (basile, chloe):
        stripe.pay(checkout(entry))
    later()
    online.send_refund(owner, chloe, Decimal(1))
    drop_entry(owner, ada)
    client.force_login(owner)
    assert 'name="seen_amount" value="7.10"' in client.get(page, headers={"Accept-Language": "fr"}).text
    cancel_event(owner, event)

    def press(amount):
        return client.post(f"{page}refund-online/", {"seen_amount": amount}, follow=True, HTTP_REFERER=page).text

    assert "none was sent" in press("7.10")
    assert "3 refunds are on their way" in press("15.30")
    assert "No refund through Stripe is due" in press("15.30")
    assert stripe.kept() == 1530
    later()
    assert (stripe.kept(), takings_of(event).to_refund, "seen_amount" in client.get(page).text) == (0, 5, False)


@pytest.mark.parametrize("key", ["sk_test_revokedkey", ""])
def test_a_lost_account_can_be_given_up_and_what_was_under_way_is_settled_by_hand(event, stripe, client, key):
    Event.objects.update(capacity=None)
    owner, ada, basile = owner_of(event), paid_entry(event, stripe), join(event, "Basile")
    stripe.pay(checkout(basile))
    stripe.is_down = True
    online.send_refund(owner, ada, Decimal(2))
    client.force_login(owner)
    page = f"{event.organisation.get_absolute_url()}money/stripe/"
    assert "Disconnect anyway" not in client.post(page, {"disconnect": ""}, follow=True).text
    assert failure(Api(owner)("POST", f"organisations/{event.organisation.slug}/stripe/abandon/")) == (
        409,
        "stripe_unreachable",
    )

    stripe.is_down = False
    StripeAccount.objects.update(secret_key=key)
    offer = client.post(page, {"disconnect": ""}).text
    assert all(words in offer for words in ("Disconnect anyway", "Ada", "Basile"))
    for _again in range(2):
        assert "Basile" in client.post(page, {"abandon": ""}, follow=True).text
    assert sorted(event.log.filter(change="payment.abandoned").values_list("subject", flat=True)) == ["Ada", "Basile"]
    assert client.get(f"{event.get_absolute_url()}money/").text.count("Check in Stripe’s dashboard") == 2
    receipt = client.get(f"{event.get_absolute_url()}money/{ada.number}/receipt/").text
    assert ("To be checked" in receipt, "dashboard" in receipt, "on its way" in receipt) == (True, False, False)
    assert (StripeAccount.objects.exists(), [line.amount for line in event.payments.all()]) == (False, [FEE, -2])

    online.connect_stripe(owner, event.organisation, KEY)
    for _again in range(2):
        later(holds_end=True)
    assert state(basile) == ("active", False)
    record_payment(owner, basile, FEE, "online")
    assert "Cancel this line" in client.get(f"{event.get_absolute_url()}money/{ada.number}/").text
    correct_payment(owner, OnlineRefund.objects.get().line)
    assert online.try_to_reconcile(Checkout.objects.all())
    assert takings_of(event).paid == 2 * FEE
    cancel_event(owner, event)
    delete_account(owner)


def test_nothing_is_given_up_while_stripe_accepts_the_key(event, stripe):
    ada = join(event)
    stripe.pay(page := checkout(ada), at_once=False)
    with pytest.raises(ActionRefusedError, match="under way"):
        online.abandon_stripe(owner_of(event), event.organisation)
    stripe.clear(page)
    assert (online.abandon_stripe(owner_of(event), event.organisation), state(ada)) == ([], ("active", True))


def test_a_refund_of_what_a_former_account_was_paid_fails_and_is_due_again(event, stripe, monkeypatch):
    ada, owner = paid_entry(event, stripe), owner_of(event)
    drop_entry(owner, ada)
    monkeypatch.setattr(stripe, "answer", lambda *_request: (404, {"error": {"type": "invalid_request_error"}}))
    online.send_due_refunds(owner, event)
    later()
    assert (OnlineRefund.objects.get().status, takings_of(event).to_refund) == ("failed", FEE)
    online.disconnect_stripe(owner, event.organisation)
