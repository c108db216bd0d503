"""Tokens, errors, limits, languages, paging and filters."""

import os
import re
import subprocess
import sys
from datetime import timedelta

import pytest
from django.core import serializers
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import ApiToken, User
from decklists.actions.lists import submit_list
from judging.actions.penalties import Decision, issue_penalty
from tests.support.api import ENDPOINTS, Api, address, failure
from tests.support.api_world import LIST
from tests.support.factories import make_event, make_user, owner_of, play_round, start_round
from web import throttle

pytestmark = pytest.mark.django_db


def test_a_token_is_made_shown_once_stored_hashed_and_revoked_on_the_account_page(client, owner):
    client.force_login(owner)
    assert "/profile/tokens/" in client.get("/profile/").text
    shown = client.post("/profile/tokens/", {"name": "Bot", "scopes": ["play"], "days": 30}, follow=True)
    secret = re.search(r"ronde_[\w-]+", shown.text)[0]
    assert secret not in client.get("/profile/tokens/").text + serializers.serialize("json", ApiToken.objects.all())
    bearer = {"Authorization": f"Bearer {secret}"}
    assert Api()("GET", "me/", headers=bearer).json()["name"] == "Owner"
    revoke = f"/profile/tokens/{owner.api_tokens.get().pk}/revoke/"
    client.force_login(make_user())
    assert client.post(revoke).status_code == 404
    client.force_login(owner)
    client.post(revoke)
    assert failure(Api()("GET", "me/", headers=bearer)) == (401, "bad_token")


def test_an_expired_token_and_a_closed_account_open_nothing_not_even_as_anonymous(owner):
    expired, closed = Api(owner), Api(leaver := make_user())
    User.objects.filter(pk=leaver.pk).update(is_active=False)
    owner.api_tokens.update(expires_at=timezone.now() - timedelta(seconds=1))
    for api in (expired, closed):
        reply = api("GET", "events/")
        assert (*failure(reply), reply["WWW-Authenticate"]) == (401, "bad_token", "Bearer")


def test_a_scope_binds_the_action_too():
    event = make_event(walk_ins=2, rounds=2)
    match = play_round(event).matches.get()
    start_round(event)
    path, body = f"events/{event.slug}/matches/{match.pk}/result/", {"wins": [1, 2], "reason": "Reversed"}
    assert failure(Api(owner_of(event), ["results"])("PUT", path, body)) == (403, "permission_denied")
    corrected = Api(owner_of(event), ["results", "rounds"])("PUT", path, body).json()
    assert corrected["result"] == {"wins": [1, 2], "draws": 0, "outcomes": ["loss", "win"]}
    assert failure(Api(owner_of(event))("PUT", path, body | {"seen_version": 1})) == (409, "stale")


BAD_BODIES = {
    "cut short": (b'{"name": ', 400, "malformed_json"),
    "not UTF-8": (b'{"name": "\xe9"}', 400, "malformed_json"),
    "not an object": (b"[]", 400, "malformed_json"),
    "NaN": (b'{"name": NaN}', 400, "malformed_json"),
    "huge number": (b'{"name": ' + b"9" * 100_000 + b"}", 400, "malformed_json"),
    "name twice": (b'{"name": "a", "name": "b"}', 400, "malformed_json"),
    "null character": (b'{"name": "a\\u0000"}', 400, "malformed_json"),
    "half a pair": (b'{"\\ud800": 1}', 400, "malformed_json"),
    "deep": (b'{"name":' * 11 + b"1" + b"}" * 11, 400, "too_complex"),
    "bottomless": (b"[" * 1_000_000, 400, "too_complex"),
    "wide": (b'{"name": [' + b"0," * 200_000 + b"0]}", 400, "too_complex"),
    "large": (b" " * (2 * 2**20 + 1), 413, "too_large"),
}


@pytest.mark.parametrize("case", BAD_BODIES)
def test_a_bad_body_is_refused_in_the_one_shape(owner, case):
    body, *expected = BAD_BODIES[case]
    assert list(failure(Api(owner)("POST", "organisations/", body))) == expected


def test_other_failures_have_the_same_shape(owner):
    api = Api(owner)
    assert failure(api("GET", "nothing/")) == failure(api("POST", "events")) == (404, "not_found")
    assert failure(api("GET", "events/none/")) == failure(api("GET", "events/?page=9")) == (404, "not_found")
    refused = api("DELETE", "events/")
    assert (*failure(refused), refused["Allow"]) == (405, "method_not_allowed", "GET, POST, HEAD")
    assert failure(api("POST", "organisations/", b"name=a", kind="text/plain")) == (415, "unsupported_media_type")
    assert failure(api("POST", "organisations/", headers={"Transfer-Encoding": "chunked"})) == (411, "length_required")
    assert failure(Api().client.post("/api/v1/events/", CONTENT_LENGTH=str(2**31))) == (413, "too_large")


def test_a_refusal_names_its_cause(owner):
    event = make_event(owner, walk_ins=2)
    api, base = Api(owner), f"events/{event.slug}/"
    result = f"{base}matches/{start_round(event).matches.get().pk}/"
    new_event = {"organisation": "none", "game": "magic", "format": "modern", "name": "Open"}
    refusals = [
        (api("POST", "events/", new_event), 404, "organisation"),
        (api("POST", f"{base}deck-checks/", {"match": 10**9}), 404, "match"),
        (api("GET", f"{base}decklists/?stage=9"), 404, "stage"),
        (api("POST", "guests/", {"code": "WRONG", "name": "Zoé"}), 404, "code"),
        (api("GET", f"{base}matches/?round=1&round=2"), 400, "round"),
        (api("PUT", f"{result}result/", {"kind": "intentional_draw", "wins": [2, 0]}), 400, "wins"),
        (api("POST", f"{result}duels/", {"duels": [{"position": 0, "score": None}] * 2}), 400, "duels"),
    ]
    for reply, status, field in refusals:
        assert (failure(reply)[0], list(reply.json()["error"]["fields"])) == (status, [field])
    as_curl_sends_it = api("PATCH", base, {"name": "New"}, kind="application/x-www-form-urlencoded")
    assert "Content-Type: application/json" in as_curl_sends_it.json()["error"]["message"]


def test_a_server_error_has_the_same_shape_and_tells_nothing(monkeypatch):
    monkeypatch.setattr("tournaments.api.events.event_games", lambda: 1 / 0)
    api = Api()
    api.client.raise_request_exception = False
    assert api("GET", "games/").json() == {
        "error": {"code": "server_error", "message": "The server failed.", "fields": {}}
    }


def test_field_errors_name_their_path_and_nothing_is_half_done():
    event = make_event(walk_ins=1)
    api, base = Api(owner_of(event)), f"events/{event.slug}/"
    entries = [{"players": [{"name": "Ada"}]}, {"players": [{"name": "Bo", "mail": ""}]}]
    assert api("POST", f"{base}entries/", {"entries": entries}).json()["error"] == {
        "code": "invalid",
        "message": "entries.1.players.0.mail: There is no such field.",
        "fields": {"entries.1.players.0.mail": ["There is no such field."]},
    }
    assert failure(api("PATCH", f"{base}entries/1/", {"is_paid": True, "awarded_byes": 99})) == (409, "too_many_byes")
    assert list(event.entries.values_list("name", "is_paid")) == [("P001", False)]
    assert list(api("PATCH", base, {"starts_at": "2030-05-04T19:00"}).json()["error"]["fields"]) == ["starts_at"]


@pytest.mark.parametrize(
    ("language", "headers", "message"),
    [
        ("fr", {}, "Ce champ n’existe pas."),
        ("en", {"Accept-Language": "fr-CA"}, "Ce champ n’existe pas."),
        ("fr", {"Accept-Language": "en"}, "There is no such field."),
    ],
)
def test_messages_follow_the_header_and_else_the_account(language, headers, message):
    reply = Api(make_user(language=language))("PATCH", "me/", {"nom": "Zoé"}, headers=headers)
    assert reply.json()["error"]["fields"] == {"nom": [message]}


def test_throttles_count_by_account_and_by_address(owner, settings, monkeypatch):
    settings.API_RATE, settings.API_ANONYMOUS_RATE = 3, 2
    monkeypatch.setattr(throttle, "time", lambda: 0)
    forged = [Api()("GET", "", headers={"X-Forwarded-For": f"client-{number}"}) for number in range(3)]
    assert [reply.status_code for reply in forged] == [200, 200, 429]
    assert failure(forged[-1]) == (429, "throttled")
    assert int(forged[-1]["Retry-After"]) > 0
    assert [Api(owner)("GET", "").status_code for _token in range(4)] == [200, 200, 200, 429]
    guesser = Api(token="ronde_guessed").client
    assert [guesser.get("/api/v1/", REMOTE_ADDR="127.0.0.2").status_code for _guess in range(3)] == [401, 401, 429]


def test_pages_and_filters(owner):
    event = make_event(owner, name="Été à Lyon", walk_ins=5)
    make_event(name="Other", game="altered", format_key="standard")
    make_event(owner, name="Private", is_listed=False)
    start_round(event)

    def names(api=None, **query):
        return [each["name"] for each in (api or Api()).get("events/", **query)["results"]]

    assert names() == names(order="latest")[::-1] == ["Été à Lyon", "Other"]
    assert names(q="lyon ETE") == names(game="magic") == names(status="running") == ["Été à Lyon"]
    assert names(Api(owner), mine="staffing") == ["Été à Lyon", "Private"]
    assert names(mine="staffing") == names(since="2199-01-01T00:00Z") == []
    assert Api()("GET", "events/?since=2020-05-04T19:00+02:00&until=2199-05-04T19:00:00.5+0200").json()["count"] == 2
    page = Api().get(f"events/{event.slug}/entries/", page_size=2, page=3)
    assert (page["count"], page["next"], [each["name"] for each in page["results"]]) == (5, None, ["P005"])
    assert Api().get(f"events/{event.slug}/matches/", outstanding="true")["count"] == 2
    assert Api().get(f"events/{event.slug}/matches/", q="p003")["count"] == 1


def test_a_longer_page_costs_no_more_queries(world):
    for player in world.event.players.all():
        submit_list(world.owner, player, LIST)
        issue_penalty(world.owner, player, Decision(world.names["code"]))
    make_event()
    compared = 0
    for endpoint in (each for each in ENDPOINTS.values() if each.paged):
        path, counts = address(endpoint, world.names), []
        if world.as_owner("GET", path).json().get("count", 0) > 1:
            for size in (1, 100):
                with CaptureQueriesContext(connection) as queries:
                    world.as_owner.get(path, page_size=size)
                counts.append(len(queries))
            assert counts[0] == counts[1] <= 20, path
            compared += 1
    assert compared >= 15


def test_without_the_online_table_its_endpoints_are_gone(tmp_path):
    script = "import django; django.setup(); from ronde.api_urls import urlpatterns as all; print(all)"
    environment = os.environ | {"RONDE_ONLINE": "0", "DJANGO_SETTINGS_MODULE": "tests.settings"}
    routes = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True).stdout
    assert [word in routes for word in (b"standings/", b"room", b"practice", b"remote")] == [True, False, False, False]
