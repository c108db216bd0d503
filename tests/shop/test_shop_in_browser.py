from datetime import datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.support.factories import make_event, owner_of

pytestmark = pytest.mark.browser


@pytest.fixture
def own_website(tmp_path):
    """Serves `tmp_path`, from another origin than the site's."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_an_owner_repeats_a_draft_and_their_own_website_frames_its_calendar(visit, site_url, own_website, tmp_path):
    start = datetime(2100, 3, 5, 19, tzinfo=ZoneInfo("Europe/Paris"))
    event = make_event(starts_at=start, time_zone="Europe/Paris", is_draft=True)
    page = visit(event.get_absolute_url(), owner_of(event), phone=True, language="fr")
    page.get_by_role("link", name="Répéter le tournoi").click()
    page.get_by_label("Jusqu’au").fill("2100-03-31")
    page.get_by_role("button", name="Voir les dates").click()
    page.get_by_label("Vendredi 19 mars").uncheck()
    page.get_by_role("button", name="Créer ces dates").click()
    page.get_by_role("button", name="Publier toutes les dates").click()
    expect(page.get_by_role("status").first).to_contain_text("Toutes les dates sont publiées")

    frame = f"{site_url}{event.organisation.get_absolute_url()}embed/calendar/?month=2100-04&language=fr"
    (tmp_path / "index.html").write_text(f'<iframe src="{frame}" width="900" height="700"></iframe>')
    website = visit(own_website)
    calendar = website.frame_locator("iframe")
    calendar.get_by_role("link", name="mars 2100").click()
    expect(calendar.get_by_role("link", name="19 h Friday Night")).to_have_count(3)
    with website.expect_popup() as opened:
        calendar.get_by_role("link", name="19 h Friday Night").first.click()
    expect(opened.value.get_by_role("heading", name="Friday Night")).to_be_visible()
    assert website.evaluate("url => fetch(url).then(reply => reply.json())", f"{site_url}/api/v1/events/")["count"] == 3
