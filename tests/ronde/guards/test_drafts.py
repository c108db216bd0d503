"""A draft exists only for its staff, whichever page or endpoint is asked."""

import pytest

from tests.support.api import ENDPOINTS, Api
from tests.support.leaks import text_of
from tests.support.routes import PARAMETER, page_routes
from tournaments.models import Event
from tournaments.sockets import EventSocket

pytestmark = pytest.mark.django_db

MARK = "Unannounced"


@pytest.fixture
def drafts(world):
    events = world.shop.organisation.events.all()
    events.update(is_draft=True, name=MARK)
    return list(events)


def traces(response, drafts):
    text = text_of(response) + response.get("Location", "")
    # A page repeats its own address in its link to sign in.
    text = text.replace(response.wsgi_request.path, "")
    return [mark for mark in (MARK, *(event.slug for event in drafts)) if mark in text]


@pytest.mark.parametrize("role", ["anonymous", "stranger", "administrator"])
def test_no_page_shows_a_draft(world, drafts, role):
    client, faults = world.client(role), []
    for route in (each for each in page_routes() if "GET" in each.methods):
        response = client.get(world.address(route))
        is_open = "event" in route.parameters and response.status_code not in (302, 403, 404)
        # An invitation to its staff names it.
        if route.name != "tournaments:invitation" and (is_open or traces(response, drafts)):
            faults.append((route.name, response.status_code))
    assert faults == []
    assert MARK in world.client("judge").get(drafts[0].get_absolute_url()).text


def test_no_endpoint_shows_a_draft(world, drafts):
    api, faults = Api(world.users["stranger"]), []
    names = world.site_ids | world.shop.ids | {"event": world.shop.running.slug}
    for name, endpoint in ENDPOINTS.items():
        if endpoint.method == "GET" and name != "get_schema":
            reply = api("GET", PARAMETER.sub(lambda found: str(names.get(found[2], 1)), endpoint.route))
            if traces(reply, drafts) or ("<slug:event>" in endpoint.route and reply.status_code not in (403, 404)):
                faults.append((name, reply.status_code))
    assert faults == []
    assert api.get("events/", organisation=world.shop.organisation.slug)["count"] == 0
    assert Event.objects.public().filter(organisation=world.rival.organisation).exists()


def test_only_staff_hear_a_drafts_socket(world, drafts):
    def groups(role):
        socket = EventSocket()
        socket.scope = {"user": world.users[role], "url_route": {"kwargs": {"event": drafts[0].slug}}}
        return socket._groups_to_join()

    assert (groups("stranger"), groups("player"), len(groups("judge"))) == ([], [], 2)
