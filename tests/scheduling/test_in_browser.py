from pathlib import Path

import icalendar
from playwright.sync_api import expect

from tests.support.factories import owner_of, start_round
from tests.support.leagues import make_league, utc


def test_paris_and_toronto_agree_on_a_time_across_a_change_of_daylight_saving(visit, move_to):
    move_to(utc("03-04", 12))
    event, (ada, basile) = make_league(2)
    start_round(event)
    seat = f"/events/{event.slug}/seat/"
    paris = visit(seat, ada, phone=True, language="fr", timezone_id="Europe/Paris")
    toronto = visit(seat, basile, phone=True, timezone_id="America/Toronto")
    paris.get_by_role("link", name="Convenir d’un horaire").click()
    toronto.get_by_role("link", name="Agree on a time").click()
    expect(toronto.get_by_text("Play before Sunday 10 March, 15:00 (America/Toronto)")).to_be_visible()
    expect(paris.locator("[data-adopts-zone]")).to_have_count(0)
    paris.wait_for_load_state()

    # Toronto's clocks go forward in the night between these two evenings, and those of Paris three weeks later.
    paris.fill("[name=time1]", "2030-03-09T18:00")
    paris.fill("[name=time2]", "2030-03-10T18:00")
    paris.get_by_role("button", name="Envoyer mes horaires").click()
    offers = toronto.locator("#offers li")
    expect(offers).to_contain_text(
        ["Saturday 9 March, 12:00 (America/Toronto)", "Sunday 10 March, 13:00 (America/Toronto)"]
    )
    toronto.fill("[name=time1]", "2030-03-10T02:30")
    toronto.get_by_role("button", name="Send my times").click()
    expect(toronto.get_by_text("does not exist in America/Toronto: the clocks go forward")).to_be_visible()
    offers.last.get_by_role("button", name="Accept this time").click()

    expect(toronto.locator("#agreed")).to_have_text("Agreed: Sunday 10 March, 13:00 (America/Toronto)")
    expect(paris.locator("#agreed")).to_contain_text("dimanche 10 mars à 18 h (Europe/Paris)")
    with toronto.expect_download() as download:
        toronto.get_by_role("link", name="Add to my calendar").click()
    assert icalendar.Calendar.from_ical(Path(download.value.path()).read_bytes()).events[0].start == utc("03-10", 17)
    staff = visit(f"/events/{event.slug}/match-times/", owner_of(event), timezone_id="Asia/Tokyo")
    expect(staff.locator("tbody tr")).to_contain_text("Arranged Monday 11 March, 02:00 (Asia/Tokyo)")
