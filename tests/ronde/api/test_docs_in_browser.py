import pytest
from playwright.sync_api import expect

from tests.support.factories import make_event

pytestmark = [pytest.mark.browser, pytest.mark.once]


def test_the_reference_calls_the_api_under_the_strict_policy_without_leaving_the_site(visit, site_url):
    make_event(name="Findable")
    page, asked = visit("/healthz"), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs/#/Events/list_events")
    expect(page.get_by_role("button", name="Authorize", exact=True)).to_be_visible()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Findable")
    assert [url for url in asked if not url.startswith((site_url, "data:"))] == []
