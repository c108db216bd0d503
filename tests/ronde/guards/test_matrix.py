"""Every role tries every route of the URL map. The API has the same test in tests/ronde/api."""

import re

import pytest

from accounts.models import User
from accounts.permissions import ROLES_ALLOWED, Permission
from tests.support.leaks import Secrets, runs_markup, text_of, watching_writes
from tests.support.routes import all_routes, page_routes
from tests.support.world import PLAYERS, ROLES, STAFF, undone
from web.pages import Audience

pytestmark = pytest.mark.django_db

ALLAUTH_PUBLIC = {
    *("account_login", "account_logout", "account_signup", "account_inactive", "account_confirm_login_code"),
    *("account_email_verification_sent", "account_confirm_email", "mfa_authenticate", "account_reset_password"),
    *("account_reset_password_done", "account_reset_password_from_key", "account_reset_password_from_key_done"),
}
ALLAUTH_SIGNED_IN = {
    *("account_email", "account_change_password", "account_set_password", "account_reauthenticate", "mfa_index"),
    *("mfa_reauthenticate", "mfa_activate_totp", "mfa_deactivate_totp", "mfa_view_recovery_codes"),
    *("mfa_generate_recovery_codes", "mfa_download_recovery_codes"),
    *("account_request_reauthentication_code", "account_confirm_reauthentication_code"),
}
# What somebody with no part in an event may change by posting: their own affairs, or what a secret address opens.
OPEN_TO_OUTSIDERS = {
    *("weekends:invitation", "weekends:join", "weekends:leave"),
    *("accounts:invitation", "tournaments:invitation", "tournaments:register", "tournaments:join"),
    "tournaments:private_link",
    *("tournaments:unsubscribe", "tournaments:stop_news", "tournaments:choose_news"),
}
# Routes that admit a wide audience, and then look at whose thing it is.
AT_THE_TABLE = {"player", "opponent", *STAFF} - {"scorekeeper"}
NARROWED = {
    **dict.fromkeys(("decklists:list", "decklists:sheet", "decklists:export"), frozenset({"player", *STAFF})),
    **dict.fromkeys(("decklists:deck", "decklists:add_card", "decklists:delete_deck"), frozenset({"player"})),
    **dict.fromkeys(("online:room", "online:replay", "online:replay_step"), AT_THE_TABLE),
}


def admitted(route):
    if isinstance(route.access, Permission):
        return set(ROLES_ALLOWED[route.access])
    return {
        Audience.PUBLIC: set(ROLES),
        Audience.SIGNED_IN: set(ROLES) - {"anonymous"},
        Audience.ACCOUNT: set(ROLES) - {"anonymous", "guest"},
        Audience.PLAYER: set(PLAYERS),
        Audience.ADMINISTRATOR: {"administrator"},
    }[route.access]


def asks_to_sign_in(response):
    return response.get("Location", "").startswith("/accounts/login/")


def ask(client, method, address):
    cookies = client.cookies.output()
    with undone(), watching_writes() as written:
        response = client.generic(method, address, content_type="application/x-www-form-urlencoded")
    client.cookies.clear()
    client.cookies.load(cookies.replace("Set-Cookie: ", ""))
    return response, written


def test_every_route_says_who_may_open_it():
    unclassified = {
        route.name
        for route in all_routes()
        if route.access is None and not hasattr(route.view, "endpoints") and route.name != "api:unknown"
    }
    assert unclassified - ALLAUTH_PUBLIC - ALLAUTH_SIGNED_IN == set()


def test_a_permission_is_held_in_an_event_or_an_organisation():
    for route in page_routes():
        if isinstance(route.access, Permission) or route.access is Audience.PLAYER:
            assert {"event", "organisation"} & set(route.parameters), route.name


@pytest.mark.parametrize("role", ROLES)
def test_each_role_gets_what_it_may_and_learns_no_more(world, role):
    client, secrets, faults, seen = world.client(role), Secrets(world), [], set()
    pages = {address for _name, address, reader in world.pages() if reader == role}
    # The first visit draws the site's push key.
    client.get("/push/")
    for route in page_routes():
        for method, address in requests_for(world, route):
            response, written = ask(client, method, address)
            text = text_of(response)
            if (route.name, role) == ("administration:accounts", "administrator"):
                # The one page on which an administrator reads the accounts' addresses.
                text = re.sub("|".join(User.objects.exclude(email=None).values_list("email", flat=True)), "", text)
            found = [*judge(route, role, method, response, written), *secrets.leaked(role, text, address)]
            faults += [f"{method} {route.name} ({response.status_code}): {fault}" for fault in found]
            seen |= secrets.found_in(text) if role == "owner" else set()
            if (method, response.status_code) == ("GET", 200):
                pages.discard(address)
    assert faults == []
    assert pages == set(), "Each kind of page opens to the role that the browser tests read it as."
    if role == "owner":
        # The markers do show to those who may see them, so their absence elsewhere means something.
        hidden = {secret for secret, readers in secrets.readers.items() if role in readers} - seen
        assert hidden == set()


def requests_for(world, route):
    """What anyone may open, and the log, are also tried on the event with a draft and on the finished one."""
    requests = [(method, world.address(route)) for method in route.methods if method != "HEAD"]
    if (route.access is Audience.PUBLIC and "event" in route.parameters) or route.name == "tournaments:log":
        requests += [("GET", world.address(route, event)) for event in (world.shop.drafting, world.shop.finished)]
    return dict.fromkeys(requests)


def judge(route, role, method, response, written):
    status = response.status_code
    if status >= 500:
        yield f"server error: {response.exc_info and response.exc_info[1]!r}"
    if runs_markup(response):
        yield "markup is not escaped"
    if role not in admitted(route):
        if written or not (asks_to_sign_in(response) if role == "anonymous" else status == 403):
            yield "not refused"
    elif route.name in NARROWED:
        if role not in NARROWED[route.name] and (status == 200 or written):
            yield "not refused"
    elif isinstance(route.access, Permission) and method == "GET" and status in (403, 404):
        yield "refused"
    if written and method == "GET" and not route.name.startswith("online:replay"):
        yield f"a GET wrote to {written}"
    if written and role in ("anonymous", "stranger", "guest") and route.name not in OPEN_TO_OUTSIDERS:
        own = role == "guest" and route.name in ("tournaments:own_mail", "tournaments:own_details", "online:again")
        if not own:
            yield f"an outsider wrote to {written}"


def test_other_methods_are_refused(world):
    client = world.client("owner")
    for route in page_routes():
        address = world.address(route)
        for method in sorted({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"} - set(route.methods)):
            assert client.generic(method, address).status_code == 405, (method, route.name)


def test_a_post_without_its_csrf_token_is_refused():
    exempt = [route.name for route in page_routes() if getattr(route.view, "csrf_exempt", False)]
    # Mail programs post to it without cookies, and its address is signed. Stripe signs what it posts.
    assert exempt == ["tournaments:stop_news", "tournaments:unsubscribe", "payments:stripe_webhook"]


@pytest.mark.parametrize("role", ["anonymous", "guest", "player"])
def test_sign_in_pages(world, role):
    client, secrets = world.client(role), Secrets(world)
    addresses = {
        "account_confirm_email": "confirm-email/x/",
        "account_reset_password_from_key": "password/reset/key/1-x/",
    }
    for route in (each for each in all_routes() if each.name in ALLAUTH_PUBLIC | ALLAUTH_SIGNED_IN):
        address = f"/accounts/{addresses[route.name]}" if route.name in addresses else route.fill({})
        for method in ("GET", "POST"):
            response, _written = ask(client, method, address)
            assert response.status_code < 500, (method, route.name, response.exc_info)
            assert (secrets.leaked(role, text_of(response)), runs_markup(response)) == (set(), False), route.name
            if role == "anonymous" and route.name in ALLAUTH_SIGNED_IN:
                assert asks_to_sign_in(response), (method, route.name)


@pytest.mark.parametrize("role", ["owner", "player"])
def test_an_id_is_of_no_use_under_another_address(world, role):
    """The rival's rows, under our own event or organisation, by people who hold every right there."""
    client, faults = world.client(role), []
    foreign = {name: value for name, value in world.rival.ids.items() if name not in ("organisation", "code")}
    for route in page_routes():
        names = foreign.keys() & route.parameters
        scoped = {"event", "organisation", "token_id"} & set(route.parameters)
        if not names or not scoped or role not in admitted(route):
            continue
        values = {name: foreign[name] for name in names}
        if route.name == "tournaments:remove_staff":
            values["grant"] = foreign["event_grant"]
        for method in sorted(set(route.methods) - {"HEAD"}):
            response, written = ask(client, method, world.address(route, **values))
            # A table that a repair has just replaced gets a message rather than a 404.
            is_refused = response.status_code in (302, 404, 409) and "rival" not in text_of(response).lower()
            if written or not is_refused:
                faults.append((method, route.name, response.status_code, written))
    assert faults == []
