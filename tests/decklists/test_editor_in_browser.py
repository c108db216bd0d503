import re

import pytest
from playwright.sync_api import expect

from decklists.actions.lists import submit_list
from tests.support.decks import LEGAL, make_list_event, player_of
from tests.support.factories import make_user

pytestmark = [pytest.mark.browser, pytest.mark.once]


def test_the_editor_completes_checks_answers_and_reads_a_file_without_leaving_the_page(visit, event, zoe):
    page = visit(f"/events/{event.slug}/my-list/", zoe, phone=True, language="fr")
    text, verdict = page.get_by_label("Collez ou saisissez"), page.locator("#verdict")
    text.fill("56 Mountian\n")
    text.press_sequentially("4 ecl")
    page.locator(".completions").get_by_role("button", name="Éclair d’essai").click()
    expect(verdict.locator(".deck")).to_contain_text("4 Éclair d’essai")
    verdict.get_by_role("link", name="Ligne 1").first.click()
    assert text.evaluate("area => area.value.slice(area.selectionStart, area.selectionEnd)") == "56 Mountian"
    verdict.get_by_role("button", name="Mountain").click()
    expect(text).to_have_value("56 Mountain\n4 Éclair d’essai")
    expect(page.locator("[data-announcer]")).to_have_text("Verdict Légale")

    page.get_by_label("Ou choisissez").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": LEGAL.encode("utf-16")}
    )
    expect(text).to_have_value(LEGAL)
    page.get_by_role("button", name="Déposer la liste").click()
    expect(page.locator("#my-list")).to_contain_text(re.compile("Légale.*Version 1", re.S))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_list_pasted_before_the_script_arrives_is_checked(visit, event, zoe):
    page, held = visit("/", zoe), []
    page.route("**/editor.js*", lambda route: held.append(route))
    with page.expect_request("**/editor.js*"):
        page.goto(f"/events/{event.slug}/my-list/", wait_until="commit")
    page.get_by_label("Paste or type").fill(LEGAL)
    expect(page.locator("[data-announcer]")).to_be_empty()
    held[0].continue_()
    expect(page.locator("[data-announcer]")).to_have_text("Verdict Legal")


def test_a_very_long_list_prints_on_more_pages_and_within_their_width(visit, zoe, player):
    decklist = submit_list(zoe, player, "\n".join(f"1 Card {number} {'Long' * 30}" for number in range(150)))
    page = visit(f"{decklist.get_absolute_url()}sheet/", zoe)
    page.set_viewport_size({"width": 720, "height": 1000})
    page.emulate_media(media="print")
    expect(page.locator(".sheet li")).to_have_count(150)
    assert page.evaluate(
        "[...document.querySelectorAll('html, .sheet ul, .sheet li')].every(box => box.scrollWidth <= box.clientWidth)"
    )
    assert page.pdf(format="A4").count(b"/Type /Page\n") > 1


def test_a_sideboard_plan_is_made_by_tapping_cards(visit):
    user = make_user()
    event = make_list_event(user)
    submit_list(user, player_of(event, user), LEGAL)
    page = visit(f"/events/{event.slug}/my-list/plans/", user, phone=True)
    for name in ["4 Test Bolt"] * 2 + ["3 Test Giant"] * 7:
        page.get_by_role("button", name=name).click()
    expect(page.locator(".plan-total")).to_have_text("Out 2 In 3 Deck 61")
    page.get_by_role("button", name="Keep this plan").click()
    expect(page.get_by_text("Allowed", exact=True)).to_be_visible()
    assert [move[:2] for move in user.sideboard_plans.get().moves] == [["Test Bolt", 2], ["Test Giant", 3]]
