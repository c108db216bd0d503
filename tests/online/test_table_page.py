"""The table's page, beyond the usual course of a match."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from tests.support.factories import owner_of
from tests.support.online import keep_hands, state_of, users_of
from tests.support.table_page import cards, choose, counter, drag, press, zone

pytestmark = [pytest.mark.browser, pytest.mark.once]

KEEP_SOCKET = """
window.WebSocket = class extends WebSocket {
  constructor(address) { super(address); window.lastSocket = this; }
};
"""


@pytest.fixture
def table(visit, dealt):
    """The room, its first player's seat, and `open_table(user)`."""
    room = keep_hands(dealt)

    def open_table(user, **options):
        page = visit(reverse("online:table", args=[room.key]), user, reduced_motion="reduce", **options)
        expect(page.locator(".strip")).to_have_count(2)
        return page

    return room, state_of(room).active, open_table


def test_playing_by_keyboard_and_through_a_lost_connection(table, sit):
    room, seat, open_table = table
    page = open_table(users_of(room)[seat])
    page.add_init_script(KEEP_SOCKET)
    page.reload()
    expect(cards(page, f"hand.{seat}")).to_have_count(7)

    for key in ("ArrowRight", "p", "Enter"):  # The catalogue lacks the card, so a menu asks where it goes.
        page.keyboard.press(key)
    expect(cards(page, "stack")).to_have_count(1)
    assert sit(room, users_of(room)[1 - seat]).hello().act("pass")["type"] == "ack"
    cards(page, f"battlefield.{seat}").focus()
    page.keyboard.press("t")
    expect(page.locator(".piece.tapped")).to_have_count(1)
    expect(page.locator("#zoom")).to_contain_text("Secret of")

    # The first click leaves but its answer is lost; the second is made while the socket is closed.
    click = f"document.querySelector('[data-player=\"{seat}\"] .step').click()"
    page.evaluate(f"{click}; lastSocket.close(); {click}")
    expect(counter(page, seat, "life")).to_have_text("18")
    page.keyboard.press("d")
    expect(cards(page, f"hand.{seat}")).to_have_count(7)
    assert state_of(room).count(seat, "life") == 18

    page.keyboard.press("c")
    page.keyboard.type("<b>d</b>\n")
    expect(page.locator('#log [data-kind="chat"]')).to_contain_text("<b>d</b>")
    assert [violation["id"] for violation in Axe().run(page).response["violations"]] == []


def test_looking_overriding_and_a_judges_tools(table):
    room, seat, open_table = table
    other = 1 - seat
    page, judge = open_table(users_of(room)[other]), open_table(owner_of(room.event), language="fr")
    drag(page, cards(page, f"hand.{other}").first, zone(page, f"lands.{other}"))
    press(page, "A card allows it")
    expect(judge.locator('#log [data-kind="override"]').first).to_contain_text("déroge à une règle")

    zone(page, f"deck.{other}").click()
    choose(page, "Look at the top…")
    press(page, "Confirm")
    expect(page.locator("#tray .piece")).to_have_count(1)
    page.keyboard.press("z")
    expect(page.locator("#question")).to_contain_text("A judge must decide.")
    press(judge, "Accepter")
    expect(page.locator("#tray")).to_be_hidden()

    expect(cards(judge, "hand.0")).to_have_count(0)
    press(judge, "Arbitrage")
    choose(judge, "Voir les zones cachées")
    expect(cards(judge, "hand.0")).to_have_count(7 - (other == 0))
    expect(page.locator("#log")).to_contain_text("looks at the hidden zones")

    judge.get_by_role("link", name="Revoir").click()
    expect(judge.locator("output")).to_have_text(f"0 / {state_of(room).version}")
    press(judge, "Étape suivante")
    expect(cards(judge, "hand.0")).to_have_count(7)
    judge.get_by_role("slider").press("End")
    expect(cards(judge, f"lands.{other}")).to_have_count(1)
