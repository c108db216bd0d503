"""An organisation's page, the legal pages, the calendars, framing and CORS."""

from datetime import UTC, datetime

import icalendar
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts.actions.organisations import create_organisation
from accounts.actions.personal_data import delete_account
from shop.actions.front import update_storefront
from shop.models import Storefront
from tests.support.api import Api, failure
from tests.support.browser import form_on
from tests.support.factories import make_event, make_user, play_round
from tests.support.pictures import opened, picture
from tournaments.actions.events import cancel_event, create_event, finish_event, update_event
from tournaments.actions.leagues import save_league

pytestmark = pytest.mark.django_db


@pytest.fixture
def shop(owner):
    return create_organisation(owner, "Dés; & Dragons")


@pytest.fixture
def add(owner, shop):
    def add_event(name, starts_at=datetime(2100, 1, 8, 18, tzinfo=UTC), **details):
        return create_event(
            owner, shop, name=name, game_key="magic", format_key="modern", starts_at=starts_at, **details
        )

    return add_event


def test_the_only_organisations_page_is_the_home_page(owner, shop, add, client):
    event, path = add("Friday"), f"{shop.get_absolute_url()}settings/front/"
    pairings = f"{event.get_absolute_url()}pairings/"
    assert "/colours/" not in Client().get(pairings).text
    client.force_login(owner)
    typed = {"colour": "#8A1C4B", "description": "Games **and** tea", "address": "1 High St\nYork", "website": "a.org"}
    logo = SimpleUploadedFile("logo.png", picture(size=(800, 200), mode="RGBA", colour=(0, 0, 0, 0)))
    assert client.post(path, form_on(client.get(path), "colour") | typed | {"new_logo": logo}).status_code == 302

    home, stored = Client().get("/").text, Storefront.objects.get()
    shown = ("<strong>and</strong>", "1 High St<br>York", "https://a.org", stored.logo_path, "Friday", "8a1c4b.css")
    assert [each for each in shown if each not in home] == []
    assert "/colours/8a1c4b.css" in Client().get(pairings).text
    served = opened(Client().get(stored.logo_path).content)
    assert (served.size, served.getpixel((0, 0))[3]) == ((400, 100), 0)

    create_organisation(owner, "Another")
    home = Client().get("/").text
    assert [each for each in shown if each in home] == ["Friday"]


def test_a_bad_logo_or_colour_changes_nothing(owner, shop, client):
    client.force_login(owner)
    path, api = f"{shop.get_absolute_url()}settings/front/", Api(owner)
    refused = client.post(path, {"address": "York", "new_logo": SimpleUploadedFile("logo.png", b"<svg/>")})
    assert "not a JPEG" in refused.text
    assert client.post(path, {"colour": "red;}"}).context["form"].errors.keys() == {"colour"}
    for body in ({"colour": "}a{b:c"}, {"website": "javascript:alert(1)"}):
        assert failure(api("PATCH", f"organisations/{shop.slug}/front/", body))[0] == 400
    assert not Storefront.objects.exists()
    assert api("PATCH", f"organisations/{shop.slug}/front/", {"colour": "A1C"}).json()["colour"] == "#aa11cc"


def test_a_form_left_open_does_not_undo_anothers_change(owner, shop, client):
    client.force_login(owner)
    path = f"{shop.get_absolute_url()}settings/front/"
    shown = form_on(client.get(path), "colour")
    update_storefront(owner, shop, phone="01 23")
    refused = client.post(path, shown | {"address": "York"})
    assert refused.text.count(" is now ") == 1
    client.post(path, form_on(refused, "colour"))
    assert Storefront.objects.values_list("phone", "address", "colour").get() == ("01 23", "York", "")


def test_the_front_goes_with_the_last_owner(owner, shop):
    update_storefront(owner, shop, address="My home")
    delete_account(owner)
    assert not Storefront.objects.exists()


def test_one_shops_legal_pages_are_the_sites_and_with_several_each_has_its_own(owner, shop, add, client):
    event, visitor = add("Friday"), Client()
    assert visitor.get("/accounts/signup/").text.count('href="/privacy/"') == 2
    client.force_login(owner)
    client.post(f"{shop.get_absolute_url()}settings/legal/", {"legal": "Shop terms", "privacy": "Shop data"})
    client.force_login(make_user(is_administrator=True))
    client.post("/administration/legal/", {"legal": "Host terms"})

    def read(path):
        page = visitor.get(path).text
        return [each for each in ("Shop terms", "Shop data", "Host terms") if each in page]

    assert (read("/legal/"), read("/privacy/")) == (["Shop terms", "Host terms"], ["Shop data"])
    create_organisation(owner, "Another")
    own = f"{shop.get_absolute_url()}legal/"
    assert (read("/legal/"), read("/privacy/"), read(own)) == (["Host terms"], [], ["Shop terms", "Host terms"])
    assert f'href="{own}"' in visitor.get(event.get_absolute_url()).text


def test_a_month_shows_each_event_on_its_own_day(owner, shop, add, client):
    add("Late", datetime(2100, 2, 1, 2, tzinfo=UTC), time_zone="America/Toronto")
    add("Early", datetime(2100, 1, 31, 23, 30, tzinfo=UTC), time_zone="Europe/Paris")
    add("Unlisted", is_listed=False)
    add("Draft", is_draft=True)

    def shown(path):
        month = client.get(f"{shop.get_absolute_url()}{path}", {"month": "2100-01"}).context["month"]
        return {day.day: [event.name for event in events] for day, events in month.days if events}

    assert shown("calendar/") == {31: ["Late"]}
    assert "<b>21:00</b> Late" in client.get(f"{shop.get_absolute_url()}calendar/?month=2100-01").text
    client.force_login(owner)
    assert (shown("calendar/"), shown("embed/calendar/")) == ({8: ["Unlisted", "Draft"], 31: ["Late"]}, {31: ["Late"]})
    for month in ("2100-13", "0000-01", "9999-12", "soon"):
        found = client.get(f"{shop.get_absolute_url()}calendar/", {"month": month}).context["month"]
        assert found.first == found.today.replace(day=1)


def test_the_feed_holds_the_public_events_and_follows_their_changes(owner, shop, add, client):
    event, cancelled = add("Friday, late", venue="Hall\r\nB"), add("Off")
    add("Unlisted", is_listed=False)
    add("Draft", is_draft=True)
    cancel_event(owner, cancelled)

    def read(path=f"/organisations/{shop.slug}/calendar.ics"):
        response = client.get(path)
        assert response["Content-Type"] == "text/calendar; charset=utf-8"
        return icalendar.Calendar.from_ical(response.content).walk("VEVENT")

    first, second = read()
    assert (first["summary"], first["dtstart"].dt, second["status"]) == ("Friday, late", event.starts_at, "CANCELLED")
    alone = read(f"{event.get_absolute_url()}calendar.ics")[0]
    assert [first[name] for name in ("uid", "dtend", "sequence")] == [
        alone[name] for name in ("uid", "dtend", "sequence")
    ]
    update_event(owner, event, name="Renamed")
    assert read()[0]["sequence"] > first["sequence"]


def test_only_the_calendar_and_the_league_table_may_be_framed(owner, client):
    event = make_event(owner, walk_ins=2)
    play_round(event)
    finish_event(owner, event)
    league, home = save_league(owner, event.organisation, None, events=[event], name="Cup"), event.organisation
    frames = [f"{home.get_absolute_url()}embed/{path}/" for path in ("calendar", f"series/{league.slug}")]
    client.force_login(owner)

    def refusals(path):
        response = client.get(path)
        return response.get("X-Frame-Options"), "frame-ancestors 'none'" in response["Content-Security-Policy"]

    assert [refusals(path) for path in frames] == [(None, False)] * 2
    others = ("/", f"{home.get_absolute_url()}calendar/", league.get_absolute_url(), f"{frames[1][:-2]}/")
    assert [refusals(path) for path in others] == [("DENY", True)] * 4
    table = client.get(frames[1], {"language": "fr"})
    assert ("P001" in table.text, "Rang" in table.text, "<form" in table.text) == (True, True, False)
    assert f'<abbr title="{event}">' in table.text
    assert all(frame in client.get(f"{home.get_absolute_url()}settings/website/").text for frame in frames)


def test_other_sites_may_read_only_what_the_api_shows_to_anyone(owner, client):
    event = make_event(owner)

    def allowed(method, path, **headers):
        response = client.generic(method, path, headers={"Origin": "https://shop.example", **headers})
        assert "Access-Control-Allow-Credentials" not in response
        assert "authorization" not in response.get("Access-Control-Allow-Headers", "")
        return response.get("Access-Control-Allow-Origin")

    events, asks = "/api/v1/events/", "Access-Control-Request-Method"
    assert allowed("GET", events) == allowed("GET", f"{events}{event.slug}/standings/") == "*"
    assert allowed("OPTIONS", events, **{asks: "GET"}) == "*"
    assert not any(
        [
            allowed("OPTIONS", events, **{asks: "POST"}),
            allowed("POST", events),
            allowed("GET", events, Authorization=f"Bearer {Api(owner).token}"),
            *(allowed("GET", path) for path in (f"{events}{event.slug}/log/", "/api/v1/me/", "/api/v1/x/", "/")),
        ]
    )
