import hmac
import json
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.test import Client
from django.utils import timezone
from py_vapid import Vapid

from notifications.actions import subscribe_to_push
from notifications.models import OutboxMessage, PushSubscription
from notifications.outbox import deliver_due
from notifications.push import accepted_origin
from tests.support.factories import make_event, make_user
from tests.support.floor import at, entry, refused, round_of, win
from tournaments.actions.announcements import announce, remind_outstanding, set_event_mail
from tournaments.actions.repairs import swap_entries
from tournaments.actions.reports import report_result
from tournaments.actions.take_back import take_back_round
from tournaments.scores import Score

pytestmark = pytest.mark.django_db

BROWSER_KEY, SECRET = ec.generate_private_key(ec.SECP256R1()), b"sixteen bytes..."
POINT = BROWSER_KEY.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
KEYS = [urlsafe_b64encode(key).decode().rstrip("=") for key in (POINT, SECRET)]


def decrypt(body, key, secret):
    """A browser's side of RFC 8291."""
    salt, record_size, length, point, record = body[:16], body[16:20], body[20], body[21:86], body[86:]
    assert (length, len(record) <= int.from_bytes(record_size)) == (65, True)
    own = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    shared = key.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point))

    def derive(salt, material, info):
        return hmac.digest(hmac.digest(salt, material, "sha256"), info + b"\1", "sha256")

    material = derive(secret, shared, b"WebPush: info\0" + own + point)
    content_key, nonce = (derive(salt, material, b"Content-Encoding: %b\0" % each) for each in (b"aes128gcm", b"nonce"))
    plain = AESGCM(content_key[:16]).decrypt(nonce[:12], record, None)
    assert plain.endswith(b"\2")
    return plain[:-1]


def test_the_stand_in_browser_reads_the_example_of_rfc_8291():
    private, secret, body = (
        urlsafe_b64decode(each + "==")
        for each in (
            "q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94",
            "BTBZMqHH6r4Tts7J_aSIgg",
            "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK"
            "6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN",
        )
    )
    key = ec.derive_private_key(int.from_bytes(private), ec.SECP256R1())
    assert decrypt(body, key, secret) == b"When I grow up, I want to be a watermelon"


@pytest.fixture
def service(settings):
    """A push service on loopback, which the operator has allowed."""
    state = SimpleNamespace(status=201, received=[], before_answering=lambda: None)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            shown = json.loads(decrypt(body, BROWSER_KEY, SECRET))
            state.received.append(SimpleNamespace(path=self.path, headers=self.headers, shown=shown))
            state.before_answering()
            self.send_response(state.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        state.origin = f"http://127.0.0.1:{server.server_port}"
        settings.PUSH_ORIGINS = [state.origin]
        yield state
        server.shutdown()


@pytest.fixture
def subscribed(owner, service):
    zoe = make_user("Zoé", language="fr")
    subscribe_to_push(zoe, f"{service.origin}/zoe", *KEYS)
    return make_event(owner, players=[zoe], walk_ins=1)


@pytest.fixture
def mailed(owner, settings, mailoutbox):
    """Five players with accounts, and a function that delivers the mail and returns it by player."""
    settings.MAIL_SERVER = "smtp://mail.example.org"
    users = [make_user(name) for name in "ABCDE"]

    def deliver():
        mailoutbox.clear()
        deliver_due()
        return {user.name: mail.subject for mail in mailoutbox for user in users if mail.to == [user.email]}

    return make_event(owner, players=users, name="Cup"), users, deliver


def test_a_push_is_encrypted_for_the_browser_signed_by_the_site_and_in_the_players_language(
    subscribed, service, client
):
    round_of(subscribed, (1, 2))
    assert deliver_due() == 1
    (push,) = service.received
    assert push.shown == {
        "title": "Ronde 1, table 1",
        "body": "Friday Night · Vous jouez contre P001.",
        "path": f"/events/{subscribed.slug}/seat/",
        "tag": f"{subscribed.slug}:table",
    }
    signature = push.headers["Authorization"]
    client.force_login(make_user())
    assert Vapid.verify(signature)
    assert signature.endswith(f",k={client.get('/push/').json()['key']}")
    assert json.loads(urlsafe_b64decode(signature.split(".")[1] + "=="))["aud"] == service.origin


@pytest.mark.parametrize(
    ("status", "subscriptions", "waiting"),
    [(410, 0, 0), (503, 1, 1), (307, 1, 1), (400, 1, 0), (403, 1, 0), (413, 1, 0)],
)
def test_a_lapsed_subscription_is_forgotten_a_failure_retried_and_no_redirect_followed(
    subscribed, service, status, subscriptions, waiting
):
    service.status = status
    round_of(subscribed, (1, 2))
    deliver_due()
    assert [push.path for push in service.received] == ["/zoe"]
    assert PushSubscription.objects.count() == subscriptions
    assert OutboxMessage.objects.exclude(due_at=None).count() == waiting


def test_a_halls_pushes_go_side_by_side_and_each_once(owner, service):
    players = [make_user() for _ in range(6)]
    for player in players:
        subscribe_to_push(player, f"{service.origin}/{player.pk}", *KEYS)
    announce(owner, make_event(owner, players=players), "Lunch", notify=True)
    fourth_is_in, were_kept_waiting = threading.Event(), []

    def hold_the_second_and_third():
        if len(service.received) >= 4:
            fourth_is_in.set()
        elif len(service.received) > 1 and not fourth_is_in.wait(8):
            were_kept_waiting.append(True)

    service.before_answering = hold_the_second_and_third
    assert (deliver_due(), were_kept_waiting, OutboxMessage.objects.count()) == (len(players), [], 0)
    assert sorted(push.path for push in service.received) == sorted(f"/{player.pk}" for player in players)


def test_a_push_that_failed_is_not_retried_after_a_re_pair_and_one_token_signs_both(owner, service):
    zoe = make_user("Zoé")
    subscribe_to_push(zoe, f"{service.origin}/zoe", *KEYS)
    event, service.status = make_event(owner, players=[zoe], walk_ins=3), 503
    round_ = round_of(event, (1, 2), (3, 4))
    deliver_due()
    swap_entries(owner, round_, entry(event, 1), entry(event, 3), "Asked")
    service.status = 201
    OutboxMessage.objects.update(due_at=timezone.now())
    deliver_due()
    first, last = service.received
    assert (first.shown["title"], last.shown["title"]) == ("Round 1, table 1", "Round 1, table 2")
    assert [first.headers[name] for name in ("Authorization", "Topic")] == [
        last.headers[name] for name in ("Authorization", "Topic")
    ]
    assert len(last.headers["Topic"]) == 32


def test_a_rounds_mail_is_replaced_by_a_re_pair_and_not_sent_after_the_round(owner, mailed, mailoutbox, monkeypatch):
    event, _users, deliver = mailed
    round_ = round_of(event, (1, 2), (3, 4), (5,))
    swap_entries(owner, round_, entry(event, 4), entry(event, 5), "Asked")
    assert (deliver()["D"], len(mailoutbox)) == ("Round 1: bye · Cup", 5)
    remind_outstanding(owner, round_)
    later = time.time() + 60 * round_.stage.round_minutes + 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert (deliver(), set(OutboxMessage.objects.values_list("due_at", "last_error"))) == ({}, {(None, "expired")})


def test_a_mail_program_unsubscribes_in_one_click_without_cookies(mailed, mailoutbox, settings):
    event, _users, deliver = mailed
    settings.PUBLIC_URL = "https://ronde.example.org"
    round_of(event, (1, 2), (3, 4), (5,))
    deliver()
    headers, client = mailoutbox[0].message(), Client(enforce_csrf_checks=True)
    assert headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    path = headers["List-Unsubscribe"].removeprefix("<https://ronde.example.org").removesuffix(">")
    assert (client.get(path).status_code, client.post(path.replace("-", "0-")).status_code) == (200, 404)
    assert not event.players.filter(wants_mail=False).exists()
    assert client.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert [event.players.get(wants_mail=False).user.email] == mailoutbox[0].to


def test_nothing_is_pushed_too_late_or_to_a_service_no_longer_allowed(owner, subscribed, service, settings):
    round_of(subscribed, (1, 2))
    message = OutboxMessage.objects.get()
    OutboxMessage.objects.update(payload=message.payload | {"until": 0})
    deliver_due()
    announce(owner, subscribed, "Lunch", notify=True)
    settings.PUSH_ORIGINS = []
    assert (deliver_due(), service.received) == (1, [])


@pytest.mark.parametrize(
    ("endpoint", "accepted"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/a", True),
        ("https://web.push.apple.com/a", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=a%2b", True),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://fcm.googleapis.com.example.org/a", False),
        ("https://fcm.googleapis.com@example.org/a", False),
        ("https://example.org\\.push.apple.com/a", False),
        ("https://notpush.apple.com/a", False),
        ("https://fcm.googleapis.com/a\n", False),
        ("", False),
    ],
)
def test_only_known_push_services_over_https_are_accepted(endpoint, accepted):
    """A check of the text alone: nothing is sent."""
    assert (accepted_origin(endpoint) is not None) == accepted


def test_a_browser_subscribes_with_usable_keys_and_serves_its_last_user(service, client):
    fields = {"endpoint": f"{service.origin}/a", "p256dh": KEYS[0], "auth": KEYS[1]}
    for user in (make_user(), make_user()):
        client.force_login(user)
        assert client.post("/push/", fields).status_code == 204
        assert PushSubscription.objects.get().user == user
    for fault in ({"p256dh": "é"}, {"p256dh": KEYS[0][:-4]}, {"auth": "AAAA"}):
        assert client.post("/push/", fields | fault).json()["code"] == "bad_push_keys"
    assert client.post("/push/", fields | {"endpoint": "nonsense"}).json()["code"] == "unknown_push_service"
    client.post("/push/", fields | {"remove": ""})
    assert PushSubscription.objects.count() == 0


def test_mail_gives_each_their_table_and_a_repair_tells_only_those_it_moves(owner, mailed):
    event, _users, deliver = mailed
    round_ = round_of(event, (1, 2), (3, 4), (5,))
    first, second, bye = "Round 1, table 1 · Cup", "Round 1, table 2 · Cup", "Round 1: bye · Cup"
    assert deliver() == {"A": first, "B": first, "C": second, "D": second, "E": bye}
    swap_entries(owner, round_, entry(event, 4), entry(event, 5), "Asked")
    assert deliver() == {"C": second, "E": second, "D": bye}
    take_back_round(owner, round_, "Too early")
    assert deliver() == dict.fromkeys("ABCDE", "Round 1 is taken back · Cup")


def test_a_player_or_the_organiser_turns_mail_off(owner, mailed, client):
    event, users, deliver = mailed
    client.force_login(users[0])
    client.post(f"/events/{event.slug}/seat/mail/")
    round_ = round_of(event, (1, 2), (3, 4), (5,))
    assert sorted(deliver()) == ["B", "C", "D", "E"]
    set_event_mail(owner, event, wanted=False)
    remind_outstanding(owner, round_)
    assert deliver() == {}


def test_situation_11_those_who_have_not_reported_are_reminded(owner, mailed, client):
    event, users, deliver = mailed
    round_ = round_of(event, (1, 2), (3, 4), (5,))
    win(round_, 1)
    report_result(users[2], at(round_, 2), Score.of([2, 0]))
    deliver()
    assert (remind_outstanding(owner, round_), deliver()) == (1, {"D": "Round 1 · Cup"})
    with refused("too_soon"):
        remind_outstanding(owner, round_)
    for user in users:
        client.force_login(user)
        assert ("The staff need your result." in client.get(f"/events/{event.slug}/seat/").text) == (user.name == "D")


def test_the_latest_announcements_show_as_text(owner, client):
    event = make_event(owner)
    for number in range(7):
        announce(owner, event, f"<b>Word</b>\n{number}")
    with refused("bad_text"):
        announce(owner, event, "x" * 301)
    assert [each.text[-1] for each in event.announcements.all()] == ["6", "5", "4", "3", "2"]
    assert "<p>&lt;b&gt;Word&lt;/b&gt; 6</p>" in client.get(f"/events/{event.slug}/projector/").text
