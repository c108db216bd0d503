import pytest
from playwright.sync_api import expect

from tests.support.browser import choose_score
from tests.support.factories import make_event, make_user, owner_of
from tests.support.floor import at, entry, round_of
from tournaments.actions.repairs import swap_entries
from tournaments.actions.rounds import start_clock

pytestmark = [pytest.mark.browser, pytest.mark.once]


@pytest.fixture
def zoe(site_url):
    return make_user("Zoé")


def report(page, words):
    choose_score(page, page.get_by_label(words))
    page.get_by_role("button", name="Send", exact=True).click()


def test_the_last_table_shows_offline_until_the_player_signs_out(visit, zoe):
    event = make_event(players=[zoe], walk_ins=1)
    round_of(event, (1, 2))
    seat = f"/events/{event.slug}/seat/"
    page = visit(seat, zoe, phone=True, language="fr")
    expect(page.get_by_role("button", name="Me notifier sur cet appareil")).to_be_visible()
    devtools = page.context.new_cdp_session(page)
    assert devtools.send("Page.getAppManifest")["errors"] == []
    faults = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {fault["errorId"] for fault in faults} <= {"in-incognito"}

    page.context.set_offline(True)
    expect(page.get_by_text("Pas de connexion")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Copie hors connexion")).to_be_visible()
    expect(page.locator("#copy")).to_contain_text("Ronde 1 Table 1 contre P001", use_inner_text=False)
    page.context.set_offline(False)
    page.goto("/accounts/logout/")
    page.locator("main form button").click()
    page.wait_for_url("/")
    page.context.set_offline(True)
    page.goto(seat)
    expect(page.get_by_text("Le site est injoignable")).to_be_visible()
    assert "P001" not in page.content()


def test_a_report_waits_for_the_network_and_never_lands_on_another_pairing(visit, zoe):
    event = make_event(players=[zoe], walk_ins=3)
    round_ = round_of(event, (1, 2), (3, 4))
    page = visit(f"/events/{event.slug}/seat/", zoe, phone=True)
    page.context.set_offline(True)
    report(page, "Zoé wins 2–0")
    expect(page.get_by_text("Not sent yet")).to_be_visible()
    swap_entries(owner_of(event), round_, entry(event, 2), entry(event, 3), "Asked")
    page.context.set_offline(False)
    expect(page.get_by_text("Not saved: the pairings have changed")).to_be_visible()
    expect(page.locator("#seat .name")).to_have_text("P002")
    assert not entry(event, 1).reports.exists()


def test_over_plain_http_the_browser_s_cache_opens_the_copy(visit, zoe):
    event = make_event(players=[zoe], walk_ins=1)
    round_ = round_of(event, (1, 2))
    start_clock(owner_of(event), round_)
    seat = f"/events/{event.slug}/seat/"
    page = visit("/join/", zoe, phone=True, service_workers="block")
    # Browsers trust loopback as they do HTTPS.
    page.context.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
    page.goto(seat)
    expect(page.locator("html")).to_have_attribute("data-stand-in", "cached")

    page.context.set_offline(True)
    page.goto("/")
    expect(page.get_by_text("Offline copy")).to_be_visible()
    expect(page.locator("#copy")).to_contain_text("P001")
    clock = page.locator("#copy .clock")
    expect(clock).not_to_have_text(clock.text_content())
    report(page, "Zoé wins 2–1")
    page.context.set_offline(False)
    expect(page.get_by_text("You reported “Zoé wins 2–1”")).to_be_visible()
    assert at(round_, 1).reports.get().wins == [2, 1]
