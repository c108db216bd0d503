"""A weekend in Chromium. `RONDE_SCREENSHOTS=folder` saves its pages, to look at."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.support.factories import finish_round, make_event, make_user, owner_of, play_round, start_round
from tests.support.weekend import assert_no_clash, line_up
from tournaments.actions.rounds import start_clock
from tournaments.models import Event, Weekend

pytestmark = pytest.mark.browser


def save(page, name):
    if folder := os.environ.get("RONDE_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=True)


def tables_shown(page, event):
    page.goto(f"/events/{event.slug}/pairings/")
    return [int(cell) for cell in page.locator("tbody tr > :first-child").all_inner_texts()]


def test_a_main_event_and_three_on_demand_drafts_share_one_hall_without_a_clash(visit):
    main = make_event(walk_ins=8, name="Main event", rounds=2, cut=0)
    staff = visit(main.organisation.get_absolute_url(), owner_of(main))
    staff.get_by_role("link", name="Group events into a weekend").click()
    staff.get_by_label("Name", exact=True).fill("Winter Open")
    staff.get_by_label("The hall’s tables").fill("1-12")
    staff.get_by_role("button", name="Save").click()
    staff.get_by_label("Event", exact=True).select_option(main.slug)
    staff.get_by_role("button", name="Add").click()
    staff.get_by_role("link", name="Queues").click()
    staff.get_by_role("link", name="New queue").click()
    staff.get_by_label("Name", exact=True).fill("Draft")
    staff.get_by_label("Game and format").select_option("magic:draft")
    staff.get_by_label("Entry fee").fill("15")
    staff.get_by_role("button", name="Save").click()
    weekend = Weekend.objects.get()
    queue, scanned = weekend.queues.get(), staff.get_by_role("link", name="Sign up by phone").get_attribute("href")
    main.refresh_from_db()
    play_round(main)

    # Between two rounds, when the main event's tables are empty, the desk fills two pods.
    for pod in "AB":
        line_up(queue, [f"{pod}{number}" for number in range(7)])
        staff.get_by_label("Name", exact=True).fill(f"{pod}7")
        staff.get_by_role("button", name="Add").click()
        expect(staff.get_by_role("status")).to_contain_text("has started")

    # The third has its eight, one of them from a phone, but no table.
    line_up(queue, [f"C{number}" for number in range(7)])
    phone = visit(scanned, phone=True, language="fr")
    phone.get_by_label("Votre nom").fill("Zoé")
    phone.get_by_role("button", name="Rejoindre la file").click()
    expect(phone.locator("#queues")).to_contain_text("Vous êtes numéro 8.")
    expect(staff.get_by_text("It starts as soon as tables are free.")).to_be_visible()
    save(phone, "waiting")
    save(staff, "desk")

    first, second = Event.objects.filter(pod__isnull=False).order_by("pk")
    last_round = start_round(main)
    for pod in (first, second):
        start_round(pod)
    assert [tables_shown(staff, each) for each in (main, second, first)] == [
        [1, 2, 3, 4],
        [5, 6, 7, 8],
        [9, 10, 11, 12],
    ]
    staff.goto(f"{weekend.get_absolute_url()}hall/")
    expect(staff.locator("#hall")).to_contain_text("Free tables: 0")
    save(staff, "hall")

    finish_round(first.rounds.get())
    for _round in range(2):
        play_round(first)
    expect(phone.locator("#own-pods")).to_contain_text("Rendez-vous aux tables 9–12.")
    expect(staff.locator("#hall")).to_contain_text("Draft 3")
    save(phone, "called")
    phone.get_by_role("link", name="Ma table").click()
    expect(phone.locator("#seat-first")).to_contain_text("tables 9–12")
    save(phone, "seat")
    third = Event.objects.get(name="Draft 3")
    start_round(third)
    expect(phone.locator(".table-number strong")).to_have_text(re.compile("^(9|10|11|12)$"))
    assert [tables_shown(staff, each) for each in (main, second, third)] == [
        [1, 2, 3, 4],
        [5, 6, 7, 8],
        [9, 10, 11, 12],
    ]
    assert last_round.matches.outstanding().count() == 4
    assert_no_clash(weekend)


def test_the_streams_page_is_transparent_and_follows_the_match(visit):
    ada = make_user("Ada")
    event = make_event(players=[ada], walk_ins=1)
    start_clock(owner_of(event), start_round(event))
    stream, phone = visit(f"/events/{event.slug}/stream/"), visit(f"/events/{event.slug}/seat/", ada, phone=True)
    staff = visit(f"/events/{event.slug}/feature/", owner_of(event), phone=True, language="fr")
    staff.get_by_label("Table", exact=True).fill("1")
    staff.get_by_role("button", name="Diffuser cette table").click()
    save(staff, "feature")
    staff.get_by_role("button", name="M’a donné son accord").click()
    phone.get_by_role("button", name="I agree to appear on the stream").click()
    expect(stream.locator(".name")).to_have_count(2)
    staff.get_by_role("button", name="Une partie de plus").first.click()
    expect(stream.locator(".games")).to_have_text(["1", "0"])
    expect(stream.get_by_role("timer")).to_have_text(re.compile(r"^4\d:\d\d$"))
    for element in ("html", "body", "main"):
        expect(stream.locator(element)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    save(stream, "stream")
    phone.get_by_role("button", name="I no longer agree").click()
    expect(stream.locator(".name")).to_have_count(0)
