from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.support.factories import make_event, owner_of

pytestmark = pytest.mark.browser


def test_an_owner_repeats_a_draft_and_their_own_website_frames_its_calendar(visit, site_url):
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

    website = visit("about:blank")
    frame = f"{site_url}{event.organisation.get_absolute_url()}embed/calendar/?month=2100-04&language=fr"
    website.set_content(f'<iframe src="{frame}" width="900" height="700"></iframe>')
    calendar = website.frame_locator("iframe")
    calendar.get_by_role("link", name="mars 2100").click()
    expect(calendar.get_by_role("link", name="19:00 Friday Night")).to_have_count(3)
    with website.expect_popup() as opened:
        calendar.get_by_role("link", name="19:00 Friday Night").first.click()
    expect(opened.value.get_by_role("heading", name="Friday Night")).to_be_visible()
