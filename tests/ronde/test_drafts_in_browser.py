"""What was typed in a form survives until it is saved, and only for whoever typed it."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from decklists.actions.lists import submit_list
from judging.actions.penalties import Decision, issue_penalty
from tests.support.decks import LEGAL, make_list_event
from tests.support.factories import PASSWORD, make_event, make_user, owner_of, start_round
from tournaments.actions.events import update_event

pytestmark = [pytest.mark.browser, pytest.mark.once]

PUT_BACK = "was put back"


def submit_without_network(page, button):
    page.context.set_offline(True)
    with page.expect_event("requestfailed", lambda request: request.is_navigation_request()):
        page.get_by_role("button", name=button).dispatch_event("click")
    page.wait_for_url("chrome-error://**")
    page.context.set_offline(False)


def test_a_list_survives_a_reload_back_and_a_network_cut_until_it_is_saved(visit):
    event = make_list_event(zoe := make_user())
    path = f"/events/{event.slug}/my-list/"
    page = visit(path, zoe, phone=True)
    text = page.get_by_label("Paste or type")
    text.fill(LEGAL)
    expect(page.locator("[data-announcer]")).to_have_text("Verdict Legal")
    page.reload()
    expect(text).to_have_value(LEGAL)
    expect(page.locator("[data-announcer]")).to_have_text("Verdict Legal")
    page.goto("/")
    page.go_back()
    expect(text).to_have_value(LEGAL)
    submit_without_network(page, "Submit the list")
    page.goto(path)
    expect(page.get_by_text(PUT_BACK)).to_be_visible()
    page.get_by_role("button", name="Submit the list").click()
    expect(page.get_by_text("The list is saved")).to_be_visible()

    submit_list(owner_of(event), event.players.get(), "60 Mountain")
    page.reload()
    expect(text).to_have_value("60 Mountain")
    assert page.evaluate("localStorage.getItem('ronde:drafts')") is None


def test_a_penalty_form_survives_a_network_cut_and_is_not_offered_again_once_recorded(visit):
    event = make_event(walk_ins=2, level="competitive")
    start_round(event)
    path = reverse("judging:issue", args=[event.slug, event.players.first().pk]) + "?infraction=4.1"
    page = visit(path, owner_of(event), phone=True)
    page.locator("#more summary").click()
    page.locator("[name=notes]").fill("Said it twice")
    submit_without_network(page, "Record the penalty")
    page.goto(path)
    expect(page.locator("[name=notes]")).to_have_value("Said it twice")
    page.get_by_role("button", name="Record the penalty").click()
    assert event.penalties.get().ruling.notes == "Said it twice"
    page.goto(path)
    expect(page.locator("[name=notes]")).to_have_value("")


def test_an_old_draft_is_refused_once_with_what_changed_and_can_be_discarded(visit):
    event = make_event()
    page = visit(f"/events/{event.slug}/settings/", owner := owner_of(event))
    page.get_by_label("Venue").fill("Attic")
    update_event(owner, event, venue="Cellar")
    page.reload()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("“Venue” is now “Cellar”")
    page.goto(page.url)
    expect(page.get_by_label("Venue")).to_have_value("Attic")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()

    page.get_by_label("Venue").fill("Roof")
    page.reload()
    page.get_by_role("button", name="Discard it").click()
    expect(page.get_by_text(PUT_BACK)).to_have_count(0)
    expect(page.get_by_label("Venue")).to_have_value("Attic")


def test_a_question_to_a_judge_survives_a_live_update(visit):
    event = make_event(players=[ada := make_user()], walk_ins=1, level="competitive")
    start_round(event)
    page = visit(f"/events/{event.slug}/seat/", ada)
    question = page.locator("[data-live] [name=question]")
    question.evaluate("field => field.closest('details')?.setAttribute('open', '')")
    question.fill("Does it trample?")
    question.evaluate("field => { field.blur(); field.dataset.old = 'yes'; }")
    issue_penalty(owner_of(event), event.players.get(user=ada), Decision("3.1", "under_a_minute"))
    expect(question).not_to_have_attribute("data-old", "yes")
    expect(question).to_have_value("Does it trample?")
    expect(page.get_by_text(PUT_BACK)).to_have_count(0)


def test_the_next_person_on_a_shared_device_finds_no_draft_and_no_password_is_kept(visit):
    event = make_list_event(zoe := make_user(), malo := make_user())
    path = f"/events/{event.slug}/my-list/"
    page = visit(path, zoe)
    page.get_by_label("Paste or type").fill("4 Secret Tech")
    page.goto("/profile/")
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_function("() => !JSON.stringify(localStorage).includes('Secret')")
    page.evaluate("history.go(-2)")
    page.wait_for_url("**/accounts/login/**")
    page.get_by_label("Email").fill(malo.email)
    page.get_by_label("Password").fill(PASSWORD)
    assert PASSWORD not in page.evaluate("JSON.stringify([localStorage, sessionStorage, history.state])")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_label("Paste or type")).to_have_value("")


def test_a_visitors_draft_stays_with_that_page_alone(visit):
    page = visit(path := reverse("decklists:check"))
    page.get_by_label("Paste or type").fill("4 Secret Tech")
    page.reload()
    expect(page.get_by_label("Paste or type")).to_have_value("4 Secret Tech")
    page.goto("/")
    page.goto(path)
    expect(page.get_by_label("Paste or type")).to_have_value("")


def test_submit_after_a_refused_file_saves_nothing(visit):
    event = make_list_event(zoe := make_user())
    page = visit(f"/events/{event.slug}/my-list/", zoe)
    page.get_by_label("Paste or type").fill(LEGAL)
    picture = {"name": "list.png", "mimeType": "image/png", "buffer": b"\x89PNG\r\n\x1a\n" + bytes(50)}
    page.get_by_label("Or choose").set_input_files(picture)
    expect(page.locator("[data-announcer]")).to_contain_text("Unreadable")
    page.get_by_role("button", name="Submit the list").click()
    expect(page.get_by_role("alert").first).to_be_visible()
    expect(page.get_by_label("Paste or type")).to_have_value(LEGAL)
    assert not event.decklists.exists()
